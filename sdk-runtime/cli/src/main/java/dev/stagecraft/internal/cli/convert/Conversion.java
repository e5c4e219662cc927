package dev.stagecraft.internal.cli.convert;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.formats.avro.AvroNames;
import dev.stagecraft.internal.formats.avro.DatumDecoder;
import dev.stagecraft.internal.formats.avro.DatumEncoder;
import dev.stagecraft.internal.formats.files.Cell;
import dev.stagecraft.internal.formats.files.CsvStyle;
import dev.stagecraft.internal.formats.files.FileRecord;
import dev.stagecraft.internal.formats.files.RecordAppender;
import dev.stagecraft.internal.formats.files.RecordEncoder;
import dev.stagecraft.internal.formats.files.RecordEncoders;
import dev.stagecraft.internal.formats.files.ValueReader;
import dev.stagecraft.internal.formats.inference.Inference;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.jspecify.annotations.Nullable;

/** Turns one file of records into another. Where the output's header depends on all the records, they are read twice. */
public final class Conversion {
    /** As many as a spreadsheet has. */
    private static final int MOST_COLUMNS = 16_384;

    private final Input input;
    private final Output output;
    private final Settings settings;

    /** @param schema what every record is converted to, whatever the output's format */
    public record Settings(
            @Nullable Schema schema, ConversionRules rules, CodecFactory codec, boolean guardsFormulas) {}

    public Conversion(Input input, Output output, Settings settings) {
        this.input = input;
        this.output = output;
        this.settings = settings;
    }

    public void run() {
        Schema schema = settings.schema();
        if (schema != null) {
            through(schema);
        } else if (input.format() == DataFormat.AVRO) {
            fromAvro();
        } else if (input.format().isTable()) {
            fromTable();
        } else {
            fromJson();
        }
    }

    private void through(Schema schema) {
        DatumEncoder datums = new DatumEncoder(schema, WhenAbsent.FAIL, settings.rules());
        DatumDecoder decoder = DatumDecoder.plain(schema);
        UnaryOperator<@Nullable Object> conformed = value -> decoder.decode(datums.encode(value));
        if (output.format() == DataFormat.AVRO) {
            toAvro(schema, datums);
        } else if (output.format().isTable() && schema.getType() == Schema.Type.RECORD) {
            copy(table(schema.getFields().stream().map(Schema.Field::name).toList()), conformed);
        } else {
            copy(text(conformed), conformed);
        }
    }

    private void fromJson() {
        if (output.format() == DataFormat.AVRO) {
            Schema schema = schemaOf(infer());
            toAvro(schema, strictly(schema));
        } else {
            copy(text(value -> value), value -> value);
        }
    }

    private void toAvro(Schema schema, DatumEncoder datums) {
        RecordEncoder encoder = RecordEncoders.avro(schema, datums, settings.codec());
        if (input.format() == DataFormat.AVRO || input.format().isTable()) {
            copy(encoder, value -> value);
            return;
        }
        try (Input.Pass pass = input.open(settings.schema(), datums::encodeJson)) {
            append(pass, encoder, record -> (byte[]) requireNonNull(ValueReader.valueOf(record)));
        }
    }

    private void fromTable() {
        if (output.format().isTable()) {
            try (Input.Pass pass = input.open(null)) {
                write(pass, table(pass.columns()), this::textsOf);
            }
        } else {
            Inference inference = infer();
            copy(
                    output.format() == DataFormat.AVRO ? avro(schemaOf(inference)) : json(),
                    row -> inference.valuesOf((Map<?, ?>) requireNonNull(row)));
        }
    }

    private void fromAvro() {
        if (output.format().isTable()) {
            copy(text(value -> value), value -> value);
            return;
        }
        try (Input.Pass pass = input.open(null)) {
            if (output.format() == DataFormat.AVRO) {
                // The bytes are copied, since a value could fit another branch of its union as well.
                append(pass, avro(pass.schema().orElseThrow()), FileRecord::bytes);
            } else {
                write(pass, json(), value -> value);
            }
        }
    }

    private Inference infer() {
        Inference inference = new Inference();
        input.keep();
        try (Input.Pass pass = input.open(null)) {
            Samples.add(pass, inference);
        }
        return inference;
    }

    /** Every key of any record, in the order in which they first come. */
    private List<String> findColumns(UnaryOperator<@Nullable Object> shaping) {
        Set<String> columns = new LinkedHashSet<>();
        input.keep();
        try (Input.Pass pass = input.open(settings.schema())) {
            Optional<Schema> record = pass.schema().filter(schema -> schema.getType() == Schema.Type.RECORD);
            if (record.isPresent() && settings.schema() == null) {
                return AvroNames.keysOf(record.get());
            }
            pass.forEachValue(value -> {
                if (!(shaping.apply(value) instanceof Map<?, ?> object)) {
                    throw Mismatch.of("an object, for a row of a table", value);
                }
                object.keySet().forEach(key -> columns.add((String) key));
                if (columns.size() > MOST_COLUMNS) {
                    throw new BadValueException("the table would have more than " + MOST_COLUMNS + " columns");
                }
            });
        }
        return List.copyOf(columns);
    }

    private Map<Object, String> textsOf(@Nullable Object row) {
        Map<Object, String> texts = new HashMap<>();
        ((Map<?, ?>) requireNonNull(row)).forEach((column, value) -> {
            if (value instanceof Cell cell
                    && (input.marksNulls() || !cell.text().isEmpty())) {
                texts.put(column, cell.text());
            }
        });
        return texts;
    }

    private RecordEncoder text(UnaryOperator<@Nullable Object> shaping) {
        return output.format().isTable() ? table(findColumns(shaping)) : json();
    }

    private RecordEncoder json() {
        return output.format() == DataFormat.JSON
                ? RecordEncoders.json(WhenAbsent.FAIL)
                : RecordEncoders.jsonLines(WhenAbsent.FAIL);
    }

    private RecordEncoder table(List<String> columns) {
        CsvStyle style = new CsvStyle(output.format() == DataFormat.TSV ? '\t' : ',', settings.guardsFormulas());
        return RecordEncoders.csv(columns, style, WhenAbsent.FAIL);
    }

    private Schema schemaOf(Inference inference) {
        try {
            return inference.schema(Samples.DEFAULT_NAME);
        } catch (BadValueException e) {
            throw new BadValueException(input.name() + ": " + e.getMessage() + "; give a schema with --schema");
        }
    }

    private RecordEncoder avro(Schema schema) {
        return RecordEncoders.avro(schema, strictly(schema), settings.codec());
    }

    /** A field that the schema lacks can only be one that the file got between the two readings. */
    private DatumEncoder strictly(Schema schema) {
        ConversionRules strict = ConversionRules.of(new UndeclaredFields(ExtraFields.FAIL, input.name()));
        return new DatumEncoder(schema, WhenAbsent.FAIL, strict);
    }

    private void copy(RecordEncoder encoder, UnaryOperator<@Nullable Object> shaping) {
        try (Input.Pass pass = input.open(settings.schema())) {
            write(pass, encoder, shaping);
        }
    }

    private void write(Input.Pass pass, RecordEncoder encoder, UnaryOperator<@Nullable Object> shaping) {
        append(pass, encoder, record -> encoder.encode(shaping.apply(ValueReader.valueOf(record))));
    }

    private void append(Input.Pass pass, RecordEncoder encoder, Function<FileRecord, byte[]> encoding) {
        output.write(stream -> {
            RecordAppender file = encoder.open(stream);
            pass.forEach(record -> {
                try {
                    file.append(encoding.apply(record));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            // Not after a failure, which must not leave standard output looking whole.
            file.close();
        });
    }
}
