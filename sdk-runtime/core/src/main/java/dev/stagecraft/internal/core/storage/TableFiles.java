package dev.stagecraft.internal.core.storage;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TextStyle;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.files.CsvSyntax;
import dev.stagecraft.internal.formats.files.EmptyCells;
import dev.stagecraft.internal.formats.files.FileFormat;
import dev.stagecraft.internal.formats.files.FileRecord;
import dev.stagecraft.internal.formats.files.FileWarnings;
import dev.stagecraft.internal.formats.files.Gzip;
import dev.stagecraft.internal.formats.files.ReadOptions;
import dev.stagecraft.internal.formats.files.RecordReader;
import dev.stagecraft.internal.formats.files.RecordReaders;
import dev.stagecraft.internal.formats.files.TextEncoding;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a whole file of reference data, where one bad row makes the file unusable. */
final class TableFiles {
    private static final Logger LOG = LoggerFactory.getLogger(TableFiles.class);

    private interface Step<T> {
        T take() throws IOException;
    }

    private TableFiles() {}

    static void read(
            URI file,
            Supplier<InputStream> content,
            EventSpec spec,
            TextStyle style,
            EmptyCells emptyCells,
            Consumer<Struct> receiver) {
        String name = Uris.show(file);
        FileFormat format = FileFormat.ofFileName(Uris.fileName(file))
                .orElseThrow(() -> new ConfigurationException("cannot tell the format of " + name
                        + "; expected a name that ends in .json, .jsonl, .csv or .avro"));
        ReadOptions options = new ReadOptions(
                new ConversionRules(
                        new UndeclaredFields(ExtraFields.WARN, name),
                        new Notation(style.getDateOrder(), style.getDecimalMark(), false)),
                TextEncoding.named(style.getEncoding()),
                ChangeOptions.NONE,
                emptyCells,
                CsvSyntax.of(style.getQuote(), style.getEscape(), style.getNullMarker()),
                new FileWarnings(name));
        try (InputStream in = Gzip.contentOf(Uris.fileName(file), content.get());
                RecordReader reader = named(name, () -> RecordReaders.open(format, in, spec, options))) {
            FileRecord record = next(reader, name);
            if (record == null) {
                LOG.warn("{} has no rows", name);
            }
            for (; record != null; record = next(reader, name)) {
                for (Row row : rowsOf(record, name, format)) {
                    receiver.accept(new ArrayStruct(spec, row.values()));
                }
            }
        } catch (IOException e) {
            throw Uris.brokenRead(file, e);
        }
    }

    private static List<Row> rowsOf(FileRecord record, String name, FileFormat format) {
        try {
            return record.decode();
        } catch (BadValueException e) {
            throw new ConfigurationException(
                    "%s, %s %s: %s"
                            .formatted(
                                    name, format == FileFormat.AVRO ? "record" : "line", record.line(), e.getMessage()),
                    e);
        }
    }

    private static <T> T named(String name, Step<T> step) throws IOException {
        try {
            return step.take();
        } catch (ConfigurationException e) {
            throw new ConfigurationException(name + ": " + e.getMessage(), e);
        }
    }

    private static @Nullable FileRecord next(RecordReader reader, String name) throws IOException {
        return named(name, () -> Optional.ofNullable(reader.next())).orElse(null);
    }
}
