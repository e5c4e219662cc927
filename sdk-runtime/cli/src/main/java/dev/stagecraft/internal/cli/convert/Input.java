package dev.stagecraft.internal.cli.convert;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.storage.LocalStorage;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.files.CsvLayout;
import dev.stagecraft.internal.formats.files.FileRecord;
import dev.stagecraft.internal.formats.files.Gzip;
import dev.stagecraft.internal.formats.files.ReadOptions;
import dev.stagecraft.internal.formats.files.ValueReader;
import dev.stagecraft.internal.formats.values.JsonInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file of records, or standard input. Whatever is wrong with its content is a {@link BadValueException} with the place. */
public final class Input implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Input.class);

    private final String name;
    private final DataFormat format;
    private final CsvLayout layout;
    private final ReadOptions options;
    private final Supplier<InputStream> source;
    private final boolean repeatable;
    private @Nullable Path copy;
    private final AtomicInteger passes = new AtomicInteger();
    private final AtomicLong recordsRead = new AtomicLong();

    private Input(
            String name,
            DataFormat format,
            InputArguments arguments,
            Supplier<InputStream> source,
            boolean repeatable) {
        this.name = name;
        this.format = format;
        this.layout = arguments.layout();
        this.options = arguments.options(name);
        this.source = source;
        this.repeatable = repeatable;
    }

    public static Input of(URI file, Storage storage, InputArguments arguments) {
        String name = Uris.show(file);
        return new Input(name, arguments.formatOf(name), arguments, () -> storage.open(file), !FileSource.isPipe(file));
    }

    public static Input standard(InputArguments arguments) {
        return new Input(
                "standard input", arguments.formatOf(DataFormat.STANDARD_STREAM), arguments, () -> System.in, false);
    }

    public String name() {
        return name;
    }

    /** How many readings have begun. Safe for any thread. */
    public int passes() {
        return passes.get();
    }

    /** In the latest reading. Safe for any thread. */
    public long recordsRead() {
        return recordsRead.get();
    }

    public DataFormat format() {
        return format;
    }

    /** Whether a table tells null from empty text. */
    boolean marksNulls() {
        return options.syntax().marksNulls();
    }

    /** Lets the input be read twice. A pipe is copied to a temporary file for that. */
    void keep() {
        if (repeatable) {
            return;
        }
        try (InputStream content = source.get()) {
            copy = Files.createTempFile("stagecraft-input", null);
            copy.toFile().deleteOnExit();
            try (OutputStream file = Files.newOutputStream(copy)) {
                content.transferTo(file);
            }
        } catch (IOException e) {
            throw new TransientException("cannot keep " + name + " in a temporary file, to read it twice: " + e, e);
        }
    }

    /** Starts to read. The target is the schema that the values are meant for, if any. */
    Pass open(@Nullable Schema target) {
        return open(target, JsonInput::readValue);
    }

    /** @param documents makes the value of each JSON record */
    Pass open(@Nullable Schema target, ValueDecoder documents) {
        InputStream file = copy == null ? source.get() : new LocalStorage().open(copy.toUri());
        return new Pass(Gzip.contentOf(name, file), target, documents);
    }

    @Override
    public void close() {
        if (copy != null && !copy.toFile().delete()) {
            LOG.warn("Could not delete {}", copy);
        }
    }

    private interface Step<T> {
        T take() throws IOException;
    }

    /** One reading, from the start. */
    final class Pass implements AutoCloseable {
        private final InputStream content;
        private final ValueReader reader;
        private @Nullable FileRecord record;

        /** Looks at the first record, since the header comes with it. */
        private Pass(InputStream content, @Nullable Schema target, ValueDecoder documents) {
            this.content = content;
            this.reader =
                    reading(() -> new ValueReader(format.fileFormat(), content, target, layout, options, documents));
            this.record = next();
            if (reader.headerLine() > 1 && layout.headerLine() == null && passes.get() == 0) {
                LOG.warn("{}: the header is on line {}; what stands above it is left out", name, reader.headerLine());
            }
            passes.incrementAndGet();
            recordsRead.set(0);
        }

        /** An Avro file's schema. */
        Optional<Schema> schema() {
            return reader.schema();
        }

        /** A table's columns. */
        List<String> columns() {
            return reader.columns();
        }

        void warn(String message) {
            LOG.warn("{}: {}", name, message);
        }

        void forEachValue(Consumer<@Nullable Object> consumer) {
            forEach(each -> consumer.accept(ValueReader.valueOf(each)));
        }

        void forEach(Consumer<FileRecord> consumer) {
            while (record != null) {
                try {
                    consumer.accept(record);
                } catch (BadValueException e) {
                    throw at(record, e.getMessage());
                } catch (OutOfMemoryError e) {
                    throw at(record, "out of memory; give Java more, such as with STAGECRAFT_OPTS=-Xmx4g");
                }
                recordsRead.lazySet(recordsRead.get() + 1);
                record = next();
            }
        }

        private @Nullable FileRecord next() {
            return reading(() -> Optional.ofNullable(reader.next())).orElse(null);
        }

        private BadValueException at(FileRecord bad, @Nullable String problem) {
            return new BadValueException("%s, %s %s: %s"
                    .formatted(name, format == DataFormat.AVRO ? "record" : "line", bad.line(), problem));
        }

        @Override
        public void close() {
            try {
                content.close();
            } catch (IOException e) {
                throw unreadable(e);
            }
        }
    }

    private <T> T reading(Step<T> step) {
        try {
            return step.take();
        } catch (ConfigurationException broken) {
            throw new BadValueException(name + ": " + broken.getMessage());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private TransientException unreadable(IOException cause) {
        return new TransientException("reading " + name + " failed: " + cause.getMessage(), cause);
    }
}
