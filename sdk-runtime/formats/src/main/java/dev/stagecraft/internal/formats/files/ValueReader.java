package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.ContainerFile;
import dev.stagecraft.internal.formats.avro.DatumDecoder;
import dev.stagecraft.internal.formats.values.JsonInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Streams a file's records without a spec: JSON as {@code json} values, Avro as its values with records as maps, and CSV as
 * maps by column. The caller closes the stream.
 */
public final class ValueReader {

    private final RecordSplitter splitter;
    private @Nullable Schema schema;
    private List<String> columns = List.of();
    private long headerLine;

    /**
     * Reads nothing until the first record is asked for, apart from an Avro file's header.
     *
     * @param target the schema that the values are meant for. Without one, a table's values are {@link Cell}s or null, and an Avro
     *     field goes by the key that its name stands for.
     */
    public ValueReader(
            FileFormat format, InputStream input, @Nullable Schema target, CsvLayout layout, ReadOptions options)
            throws IOException {
        this(format, input, target, layout, options, JsonInput::readValue);
    }

    /** @param documents makes the value of each JSON record */
    public ValueReader(
            FileFormat format,
            InputStream input,
            @Nullable Schema target,
            CsvLayout layout,
            ReadOptions options,
            ValueDecoder documents)
            throws IOException {
        ByteWindow window = new ByteWindow(input, options.encoding());
        RowDecoder json = asRows(documents);
        boolean arrays = target != null && AvroSchemas.typeOf(target).getKind() == DataType.Kind.ARRAY;
        this.splitter = switch (format) {
            case JSON -> new JsonSplitter(window, json, start -> true);
            case JSON_LINES -> new JsonSplitter(window, json, start -> !arrays && JsonSplitter.opensObjects(start));
            case CSV -> table(window, target, layout, options);
            case AVRO -> {
                ContainerFile file = new ContainerFile(input);
                schema = file.schema();
                yield RecordSplitter.records(
                        file, asRows(target == null ? DatumDecoder.withKeys(schema) : DatumDecoder.plain(schema)));
            }
            case GOLDENGATE_JSON, DEBEZIUM_JSON, GOLDENGATE_AVRO, DEBEZIUM_AVRO, TEXT ->
                throw new IllegalArgumentException(format + " needs a spec");
        };
    }

    /**
     * The next record, or null at the end.
     *
     * @throws ConfigurationException if the file is too broken to find one; it names the line
     */
    public @Nullable FileRecord next() throws IOException {
        return splitter.next();
    }

    /**
     * The value of one of this class's records.
     *
     * @throws BadValueException if the record is bad
     */
    public static @Nullable Object valueOf(FileRecord record) {
        return record.decode().get(0).values()[0];
    }

    /** An Avro file's schema. */
    public Optional<Schema> schema() {
        return Optional.ofNullable(schema);
    }

    /** A table's columns, once a record has been asked for. */
    public List<String> columns() {
        return columns;
    }

    /** The line of a table's header, once a record has been asked for, or else 0. */
    public long headerLine() {
        return headerLine;
    }

    private RecordSplitter table(ByteWindow window, @Nullable Schema target, CsvLayout layout, ReadOptions options) {
        Function<String, @Nullable DataType> typeOf = target == null ? null : AvroSchemas.typesByName(target);
        boolean named = target != null && AvroSchemas.typeOf(target).getKind() == DataType.Kind.STRUCT;
        CsvHeader.Finder finder =
                new OpenHeader(layout, options.syntax(), name -> named && typeOf != null && typeOf.apply(name) != null);
        return new CsvSplitter(window, finder, header -> {
            CsvValueDecoder decoder = new CsvValueDecoder(header, options, typeOf);
            columns = decoder.columns();
            headerLine = header.line();
            return asRows(decoder);
        });
    }

    private static RowDecoder asRows(ValueDecoder decoder) {
        return bytes -> List.of(new Row(new Object[] {decoder.decode(bytes)}, false));
    }
}
