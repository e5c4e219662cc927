package dev.stagecraft.internal.formats.codecs;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.avro.AvroMessageDecoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.DatumDecoder;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.json.JsonRowDecoder;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.Json;
import java.util.List;
import org.apache.avro.Schema;

/** The formats in which a message holds rows. */
public final class RowDecoders {
    private RowDecoders() {}

    /** One JSON object, or an array of them. */
    public static RowDecoder json(EventSpec spec, ConversionRules rules) {
        return new JsonRowDecoder(spec, rules);
    }

    /** One JSON object a line. One bad line makes the whole message bad. */
    public static RowDecoder jsonLines(EventSpec spec, ConversionRules rules) {
        return new JsonRowDecoder(spec, rules)::decodeLines;
    }

    /** Avro in Confluent's wire format, written with any schema that the registry holds. */
    public static RowDecoder avro(EventSpec spec, SchemaRegistry registry, String subject, ConversionRules rules) {
        return ofStructs(
                new AvroMessageDecoder(DataType.struct(spec).withNullable(false), null, registry, subject, rules));
    }

    /** The same, into the fields of a record schema, whose aliases and defaults count. */
    public static RowDecoder avro(Schema reader, SchemaRegistry registry, String subject, ConversionRules rules) {
        return ofStructs(new AvroMessageDecoder(
                AvroSchemas.typeOf(reader).withNullable(false), reader, registry, subject, rules));
    }

    /** Binary Avro of one schema, and nothing else. Under a schema of single values, it is the spec's only attribute. */
    public static RowDecoder avro(EventSpec spec, Schema schema, ConversionRules rules) {
        if (AvroSchemas.typeOf(schema).getKind() != DataType.Kind.STRUCT && spec.getNoAttrs() == 1) {
            return single(spec, DatumDecoder.plain(schema).whole(), rules);
        }
        return ofStructs(DatumDecoder.to(DataType.struct(spec).withNullable(false), schema, rules)
                .whole());
    }

    /** A decoder's object, or each of its list of objects, or nothing for null. */
    public static RowDecoder objects(EventSpec spec, ValueDecoder decoder, ConversionRules rules) {
        Converter converter = Converters.to(DataType.struct(spec).withNullable(false), rules, FieldPath.ROOT);
        return message -> {
            Object decoded = decoder.decode(message);
            Object value = decoded instanceof String text ? Json.parse(text) : decoded;
            List<?> objects = value instanceof List<?> list ? list : value == null ? List.of() : List.of(value);
            Limit.checkFanOut(objects.size());
            return objects.stream()
                    .map(object -> new Row(
                            ((ArrayStruct) requireNonNull(converter.convert(object)))
                                    .values()
                                    .clone(),
                            false))
                    .toList();
        };
    }

    private static RowDecoder ofStructs(ValueDecoder decoder) {
        return message -> List.of(new Row(((ArrayStruct) requireNonNull(decoder.decode(message))).values(), false));
    }

    /**
     * A message that is the value of the spec's only attribute.
     *
     * @throws ConfigurationException unless the spec has exactly one
     */
    public static RowDecoder single(EventSpec spec, ValueDecoder decoder, ConversionRules rules) {
        if (spec.getNoAttrs() != 1) {
            throw new ConfigurationException(
                    "this format gives one value, so the spec needs exactly one attribute; it has "
                            + spec.getNoAttrs());
        }
        AttrSpec attr = spec.getAttr(0);
        Converter converter = Converters.to(attr.getType(), rules, FieldPath.ROOT);
        return message -> {
            try {
                return List.of(new Row(new Object[] {converter.convert(decoder.decode(message))}, false));
            } catch (BadValueException e) {
                throw e.inField(attr.getName());
            }
        };
    }
}
