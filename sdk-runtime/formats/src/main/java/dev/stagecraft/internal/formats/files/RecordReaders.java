package dev.stagecraft.internal.formats.files;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.avro.ContainerFile;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.values.ConversionRules;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Opens the readers of each file format. */
public final class RecordReaders {
    private RecordReaders() {}

    /** Reads nothing until the first record is asked for, apart from an Avro file's header. */
    public static RecordReader open(FileFormat format, InputStream input, EventSpec spec, ReadOptions options)
            throws IOException {
        RecordSplitter splitter = splitter(format, input, spec, options);
        return new RecordReader() {
            @Override
            public @Nullable FileRecord next() throws IOException {
                return splitter.next();
            }

            @Override
            public void close() throws IOException {
                input.close();
            }
        };
    }

    private static RecordSplitter splitter(FileFormat format, InputStream input, EventSpec spec, ReadOptions options)
            throws IOException {
        ConversionRules rules = options.rules();
        ByteWindow window = new ByteWindow(input, options.encoding());
        return switch (format) {
            case JSON -> new JsonSplitter(window, RowDecoders.json(spec, rules));
            case GOLDENGATE_JSON, DEBEZIUM_JSON ->
                new JsonSplitter(
                        window,
                        ChangeFeed.json(requireNonNull(format.product())).decoder(spec, rules, options.changes()));
            case GOLDENGATE_AVRO, DEBEZIUM_AVRO -> {
                ContainerFile file = new ContainerFile(input);
                ChangeFeed feed = ChangeFeed.avro(requireNonNull(format.product()), file.schema());
                yield RecordSplitter.records(file, feed.decoder(spec, rules, options.changes()));
            }
            case JSON_LINES -> new JsonLinesSplitter(window, RowDecoders.json(spec, rules));
            case TEXT -> RecordSplitter.lines(window, RowDecoders.single(spec, ValueDecoders.text(), rules));
            case CSV ->
                new CsvSplitter(
                        window,
                        new DeclaredHeader(spec, options.syntax()),
                        header -> new CsvRowDecoder(header, spec, options));
            case AVRO -> {
                ContainerFile file = new ContainerFile(input);
                yield RecordSplitter.records(file, RowDecoders.avro(spec, file.schema(), rules));
            }
        };
    }
}
