package dev.stagecraft.internal.core.sources;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.storage.FileFinder;
import dev.stagecraft.internal.core.storage.LocalStorage;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.formats.avro.AvroPayloads;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.ContainerFile;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.changes.ChangeSchema;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.files.CsvSyntax;
import dev.stagecraft.internal.formats.files.FileFormat;
import dev.stagecraft.internal.formats.files.FileRecord;
import dev.stagecraft.internal.formats.files.FileWarnings;
import dev.stagecraft.internal.formats.files.Gzip;
import dev.stagecraft.internal.formats.files.ReadOptions;
import dev.stagecraft.internal.formats.files.RecordReader;
import dev.stagecraft.internal.formats.files.RecordReaders;
import dev.stagecraft.internal.formats.files.TextEncoding;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A source that reads files, each with its format. */
public record FileSource(
        StepDefinition definition, Shape shape, Map<URI, FileFormat> files, ReadOptions reading, RowKeys rowKeys)
        implements PlannedSource {
    /** The source, or null where its problems leave its spec unknown. */
    public static @Nullable FileSource plan(
            StepDefinition step, FileSourceOptions options, PipelineServices services, Problems problems) {
        Storage storage = services.surroundings().storage();
        Map<URI, FileFormat> files = requireNonNullElse(
                problems.attempt(
                        step.locate("path"), () -> withFormats(new FileFinder(storage).find(options.path()), options)),
                Map.of());
        if (files.isEmpty()
                && options.spec() == null
                && (options.format() == null || options.format().isContainer())) {
            // They may be text or Avro, which need no spec, and a problem too many would hide an outage's status.
            return null;
        }

        CsvSyntax syntax = problems.attempt(
                step.locate(options.escape() == null ? "quote" : "escape"),
                () -> CsvSyntax.of(options.quote(), options.escape(), options.nullMarker()));
        if (syntax == null) {
            return null;
        }
        ChangeOptions changes = problems.attempt(step.locate("format"), () -> changesOf(files, options, storage));
        if (changes == null) {
            return null;
        }
        ReadOptions reading = problems.attempt(
                step.locate("encoding"),
                () -> new ReadOptions(
                        options.rules(step),
                        TextEncoding.named(options.encoding()),
                        changes,
                        services.settings().emptyCells(),
                        syntax,
                        new FileWarnings(Uris.show(options.path()))));
        if (reading == null) {
            return null;
        }
        EventSpec spec = problems.attempt(step.locate("spec"), () -> specOf(files, options, changes, storage));
        if (spec == null) {
            return null;
        }
        problems.attempt(step.locate("format"), () -> options.check(spec));
        Shape shape = new Shape(spec, DataType.STRING, false, options.isChangeData(), Map.of());
        FileSource source = new FileSource(step, shape, files, reading, rowKeysOf(files, options, changes));
        // A wrong header leaves the spec known, so the later steps are still checked.
        return requireNonNullElse(problems.attempt(step.locate("spec"), () -> source.checkHeaders(storage)), source);
    }

    /** The last file is taken for the newest. */
    private static ChangeOptions changesOf(Map<URI, FileFormat> files, FileSourceOptions options, Storage storage) {
        ChangeFeed.Product product = options.product();
        Optional<URI> last = files.keySet().stream()
                .filter(file -> requireNonNull(files.get(file)).isContainer() && !isPipe(file))
                .reduce((earlier, later) -> later);
        if (product == null || last.isEmpty()) {
            return options.changes(ConnectType.UNKNOWN, List.of());
        }
        ChangeSchema schema = new ChangeSchema(product, AvroPayloads.typeOf(schemaOf(last.get(), storage)));
        // The last file may be another table's.
        return options.table() != null
                ? options.changes(ConnectType.UNKNOWN, List.of())
                : options.changes(schema.type(), schema.markedKey());
    }

    /** The bytes of a container's record do not tell its schema. */
    private static RowKeys rowKeysOf(Map<URI, FileFormat> files, FileSourceOptions options, ChangeOptions changes) {
        ChangeFeed.Product product = options.product();
        return switch (files.values().stream().findFirst().orElse(FileFormat.TEXT)) {
            case JSON, JSON_LINES, GOLDENGATE_JSON, DEBEZIUM_JSON ->
                RowKeys.of(changes, product == null ? null : ChangeFeed.json(product), options.notation());
            default -> RowKeys.of(changes.primaryKey());
        };
    }

    private static EventSpec specOf(
            Map<URI, FileFormat> files, FileSourceOptions options, ChangeOptions changes, Storage storage) {
        ChangeFeed.Product product = options.product();
        if (product != null) {
            return options.specOf(new ChangeSchema(product, changes.latest()));
        }
        if (options.format() == FileFormat.TEXT || files.containsValue(FileFormat.TEXT)) {
            return SourceSpecs.single(options.spec(), DataType.STRING);
        }
        Optional<URI> avro = files.keySet().stream()
                .filter(file -> files.get(file) == FileFormat.AVRO && !isPipe(file))
                .findFirst();
        if (options.spec() != null || avro.isEmpty()) {
            return SourceSpecs.declared(options.spec());
        }
        return AvroSchemas.specOf(schemaOf(avro.get(), storage));
    }

    private static Schema schemaOf(URI file, Storage storage) {
        try (InputStream in = open(file, storage)) {
            return new ContainerFile(in).schema();
        } catch (ConfigurationException e) {
            throw new ConfigurationException(Uris.show(file) + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw Uris.brokenRead(file, e);
        }
    }

    private static InputStream open(URI file, Storage storage) {
        return Gzip.contentOf(Uris.fileName(file), storage.open(file));
    }

    /** Stops at the first wrong file, since a folder's files tend to be wrong alike. */
    private FileSource checkHeaders(Storage storage) {
        files.forEach((file, format) -> {
            if ((format == FileFormat.CSV || format.isContainer()) && !isPipe(file)) {
                try {
                    read(file, storage, Clock.systemUTC(), first -> false);
                } catch (ConfigurationException e) {
                    throw new ConfigurationException(Uris.show(file) + ": " + e.getMessage(), e);
                }
            }
        });
        return this;
    }

    /** A pipe can be read only once, so what a check read would be lost to the run. */
    public static boolean isPipe(URI file) {
        return "file".equals(file.getScheme())
                && Files.exists(LocalStorage.pathOf(file))
                && !Files.isRegularFile(LocalStorage.pathOf(file));
    }

    private static Map<URI, FileFormat> withFormats(List<URI> files, FileSourceOptions options) {
        Map<URI, FileFormat> formats = new LinkedHashMap<>();
        for (URI file : files) {
            formats.put(
                    file,
                    Optional.ofNullable(options.format())
                            .or(() -> FileFormat.ofFileName(Uris.fileName(file)))
                            .orElseThrow(
                                    () -> new ConfigurationException(
                                            "cannot tell the format of " + Uris.show(file)
                                                    + " from its name; give the option \"format\", or leave the file out with a glob")));
        }
        return formats;
    }

    /** Hands over the records of one of the files, until they end or the consumer answers false. */
    public void read(URI file, Storage storage, Clock clock, Predicate<SourceRecord> consumer) {
        String name = Uris.show(file);
        RecordPosition.Counted counted = requireNonNull(files.get(file)).isContainer()
                ? RecordPosition.Counted.RECORDS
                : RecordPosition.Counted.LINES;
        try (InputStream in = open(file, storage);
                RecordReader reader = RecordReaders.open(requireNonNull(files.get(file)), in, shape.spec(), reading)) {
            for (FileRecord record = reader.next(); record != null; record = reader.next()) {
                RecordPosition position = new RecordPosition(name, 0, record.line(), clock.millis(), counted);
                if (!consumer.test(new Read(shape.spec(), record, position))) {
                    return;
                }
            }
        } catch (IOException e) {
            throw Uris.brokenRead(file, e);
        }
    }

    private record Read(EventSpec spec, FileRecord record, RecordPosition position) implements SourceRecord {
        @Override
        public Message original() {
            return new Message(position.topic(), null, record.bytes(), List.of(), position.timestamp());
        }

        @Override
        public List<RuntimeEvent> events() {
            return Rows.toEvents(spec, record.decode(), MessageKey.NONE, List.of(), position);
        }
    }
}
