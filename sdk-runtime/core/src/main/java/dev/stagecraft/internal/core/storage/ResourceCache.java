package dev.stagecraft.internal.core.storage;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.OutputFolder;
import dev.stagecraft.api.Resources;
import dev.stagecraft.api.RowFormat;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TextStyle;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.files.CsvStyle;
import dev.stagecraft.internal.formats.files.EmptyCells;
import dev.stagecraft.internal.formats.files.RecordEncoder;
import dev.stagecraft.internal.formats.files.RecordEncoders;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads each of a pipeline's resources once, however many steps and threads ask. */
public final class ResourceCache {
    /** Lies beside a pipeline file whose folder goes when the run ends, with anything that was written there. */
    public static final String TEMPORARY_MARK = ".stagecraft-temporary";

    private static final String CLASS_PATH = "classpath";

    /** Two plugins can each hold a different file under one class path name. */
    private record Address(URI uri, @Nullable ClassLoader plugin) {}

    private final Storage storage;
    private final URI base;
    private final EmptyCells emptyCells;
    private final Checksums checksums = new Checksums();
    private final LoadingCache<Address, byte[]> contents = Caffeine.newBuilder().build(this::read);

    /** For files whose empty cells are text. */
    public ResourceCache(Storage storage, URI base) {
        this(storage, base, EmptyCells.TEXT);
    }

    /** @param base what relative URIs are resolved against */
    public ResourceCache(Storage storage, URI base, EmptyCells emptyCells) {
        this.emptyCells = emptyCells;
        this.storage = storage;
        this.base = base;
    }

    /** The resources as the code of one class loader sees them. */
    public Resources seenBy(ClassLoader plugin) {
        return new PluginView(plugin);
    }

    public URI base() {
        return base;
    }

    public Checksums checksums() {
        return checksums;
    }

    private byte[] read(Address address) {
        try (InputStream in = open(address)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw Uris.brokenRead(address.uri(), e);
        }
    }

    private InputStream open(Address address) {
        return checksums.reading(Uris.show(address.uri()), find(address));
    }

    private InputStream find(Address address) {
        ClassLoader plugin = address.plugin();
        if (plugin == null) {
            return storage.open(address.uri());
        }
        String name = address.uri().getSchemeSpecificPart().replaceFirst("^/+", "");
        return Stream.of(plugin, ResourceCache.class.getClassLoader())
                .flatMap(loader -> Stream.ofNullable(loader.getResourceAsStream(name)))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException("the class path has no file " + name));
    }

    private final class PluginView implements Resources {
        private final ClassLoader plugin;

        PluginView(ClassLoader plugin) {
            this.plugin = plugin;
        }

        @Override
        public byte[] bytes(URI uri) {
            return contents.get(addressOf(uri)).clone();
        }

        @Override
        public String text(URI uri) {
            Address address = addressOf(uri);
            return TextFiles.decode(address.uri(), contents.get(address));
        }

        @Override
        public Map<String, String> properties(URI uri) {
            return TextFiles.properties(addressOf(uri).uri(), text(uri));
        }

        @Override
        public List<Struct> rows(URI uri, EventSpec spec) {
            List<Struct> rows = new ArrayList<>();
            forEachRow(uri, spec, TextStyle.PLAIN, rows::add);
            return Collections.unmodifiableList(rows);
        }

        @Override
        public void forEachRow(URI uri, EventSpec spec, TextStyle style, Consumer<Struct> receiver) {
            Address address = addressOf(uri);
            TableFiles.read(address.uri(), () -> open(address), spec, style, emptyCells, receiver);
        }

        @Override
        public OutputFolder outputFolder(
                String location, RowFormat format, EventSpec spec, @Nullable URI schema, WhenAbsent whenAbsent) {
            URI given = OptionScalars.toUri(location);
            if (!given.isAbsolute()
                    && !location.startsWith("/")
                    && storage.find(base.resolve(TEMPORARY_MARK)).isPresent()) {
                throw new ConfigurationException("a bundle has no lasting folder for " + location
                        + " to be relative to; give an absolute path or a URI");
            }
            RecordEncoder encoder = switch (format) {
                case JSON_LINES -> RecordEncoders.jsonLines(whenAbsent);
                case CSV -> RecordEncoders.csv(spec, whenAbsent);
                case RAW_CSV -> RecordEncoders.csv(Attributes.names(spec), new CsvStyle(',', false), whenAbsent);
                case AVRO ->
                    RecordEncoders.avro(
                            spec,
                            schema == null
                                    ? AvroSchemas.derive(DataType.struct(spec).withNullable(false), "Row")
                                    : AvroSchemas.parse(text(schema)),
                            whenAbsent,
                            new UndeclaredFields(ExtraFields.WARN, "the files in " + Uris.show(base.resolve(given))));
            };
            return new DraftFolder(storage, base.resolve(given).normalize(), format, encoder);
        }

        private Address addressOf(URI uri) {
            URI absolute = base.resolve(uri).normalize();
            return new Address(absolute, CLASS_PATH.equals(absolute.getScheme()) ? plugin : null);
        }
    }
}
