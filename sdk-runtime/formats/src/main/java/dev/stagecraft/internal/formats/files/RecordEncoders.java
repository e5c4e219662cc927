package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.AvroWriter;
import dev.stagecraft.internal.formats.avro.DatumEncoder;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;

/** Makes the writers of each file format. */
public final class RecordEncoders {
    private RecordEncoders() {}

    /** One array, with a record on each line. */
    public static RecordEncoder json(WhenAbsent whenAbsent) {
        return new TextEncoder(
                value -> Json.writeBytes(value, whenAbsent), new TextEncoder.Layout("[\n", ",\n", "", "\n]\n"));
    }

    public static RecordEncoder jsonLines(WhenAbsent whenAbsent) {
        return new TextEncoder(value -> Json.writeBytes(value, whenAbsent), TextEncoder.Layout.linesUnder(""));
    }

    /** A column for each attribute, also for the one that holds undeclared fields. */
    public static RecordEncoder csv(EventSpec spec, WhenAbsent whenAbsent) {
        return csv(Attributes.names(spec), CsvStyle.DEFAULT, whenAbsent);
    }

    /** For objects that have no other fields than these columns. */
    public static RecordEncoder csv(List<String> columns, CsvStyle style, WhenAbsent whenAbsent) {
        CsvRowEncoder rows = new CsvRowEncoder(columns, style, whenAbsent);
        return new TextEncoder(rows::encode, TextEncoder.Layout.linesUnder(rows.header()));
    }

    /**
     * Deflated Avro container files, for events of a spec. {@link AvroSchemas#derive} makes a schema where there is none.
     *
     * @throws ConfigurationException if there are {@linkplain AvroWriter#problems problems}
     */
    public static RecordEncoder avro(
            EventSpec spec, Schema schema, WhenAbsent whenAbsent, UndeclaredFields undeclared) {
        AvroWriter.requireWritable(DataType.struct(spec), schema, undeclared.choice());
        return avro(
                schema,
                new DatumEncoder(schema, whenAbsent, ConversionRules.of(undeclared)),
                CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL));
    }

    /** Avro container files, for values of any shape. */
    public static RecordEncoder avro(Schema schema, DatumEncoder datums, CodecFactory codec) {
        return new ContainerEncoder(schema, datums, codec);
    }
}
