package dev.stagecraft.api.internal.syntax;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.names.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The one parser of specs and types, for the compiler checks and the runtime alike. */
public final class SpecParser {
    private static final int MAX_DEPTH = 100;
    private static final List<String> TYPE_NAMES = Stream.concat(
                    Arrays.stream(DataType.Kind.values())
                            .map(kind -> kind.name().toLowerCase(Locale.ROOT)),
                    Stream.of("bigdecimal"))
            .toList();

    /** Known only in a spec with a label, as GGSA writes it, so that a CAST to INTERVAL does not pass for a number. */
    private static final Map<String, DataType> GGSA_TYPES = Map.of("interval", DataType.LONG, "object", DataType.JSON);

    /** The parts of a spec; {@code starPosition} counts the attributes before {@code *}. */
    public record Parsed(String name, List<AttrSpec> attrs, OptionalInt starPosition) {}

    private final TextCursor cursor;
    private String label = "";
    private int depth;

    private SpecParser(String text) {
        this.cursor = new TextCursor(text);
    }

    public static Parsed parseSpec(String text) {
        return new SpecParser(text).spec();
    }

    public static DataType parseType(String text) {
        SpecParser parser = new SpecParser(text);
        DataType type = parser.type();
        if (!parser.cursor.atEnd()) {
            throw parser.cursor.expected("the end of the type");
        }
        return type;
    }

    private Parsed spec() {
        List<AttrSpec> attrs = new ArrayList<>();
        OptionalInt star = OptionalInt.empty();
        for (boolean first = true; !cursor.atEnd(); first = false) {
            if (star.isEmpty() && cursor.take("*")) {
                star = OptionalInt.of(attrs.size());
            } else if (first && !cursor.sees("...")) {
                String name = cursor.name("an attribute's name");
                if (cursor.sees(",")) {
                    label = name;
                } else {
                    attrs.add(typed(name));
                }
            } else {
                attrs.add(attribute());
            }
            if (!cursor.atEnd()) {
                cursor.expect(",");
            }
        }
        return new Parsed(label, attrs, star);
    }

    private AttrSpec attribute() {
        return cursor.take("...")
                ? AttrSpec.rest(cursor.name("a name for the undeclared fields"))
                : typed(cursor.name("an attribute's name"));
    }

    private AttrSpec typed(String name) {
        if (!cursor.take(":")) {
            throw cursor.expected("\":\" and a type after \"" + name + "\" (odd names go in backticks)");
        }
        return AttrSpec.of(name, type());
    }

    private DataType type() {
        if (++depth > MAX_DEPTH) {
            throw new ConfigurationException("types are nested more than " + MAX_DEPTH + " deep");
        }
        DataType type = namedType(cursor.name("a type"));
        depth--;
        if (!cursor.takeWord("not")) {
            return type;
        }
        if (!cursor.takeWord("null")) {
            throw cursor.expected("\"null\" after \"not\"");
        }
        return type.withNullable(false);
    }

    private DataType namedType(String name) {
        String word = name.toLowerCase(Locale.ROOT);
        DataType ported = label.isEmpty() ? null : GGSA_TYPES.get(word);
        if (ported != null) {
            return ported;
        }
        return switch (word) {
            case "boolean" -> DataType.BOOLEAN;
            case "int", "integer" -> DataType.INT;
            case "long", "bigint" -> DataType.LONG;
            case "float" -> DataType.FLOAT;
            case "double" -> DataType.DOUBLE;
            case "string" -> DataType.STRING;
            case "bytes" -> DataType.BYTES;
            case "timestamp" -> DataType.TIMESTAMP;
            case "local_timestamp" -> DataType.LOCAL_TIMESTAMP;
            case "date" -> DataType.DATE;
            case "time" -> DataType.TIME;
            case "json" -> DataType.JSON;
            case "decimal" -> decimal();
            case "bigdecimal" -> cursor.sees("(") ? decimal() : DataType.BIG_DECIMAL;
            case "array" -> DataType.array(element());
            case "map" -> DataType.map(element());
            case "struct" -> struct();
            default ->
                throw new ConfigurationException(Names.unknown("type", name, TYPE_NAMES) + " (the types are "
                        + String.join(", ", TYPE_NAMES) + ")");
        };
    }

    private DataType decimal() {
        if (!cursor.take("(")) {
            throw cursor.expected("a precision and a scale, as in decimal(12,2),");
        }
        int precision = cursor.number();
        int scale = cursor.take(",") ? cursor.number() : 0;
        cursor.expect(")");
        return DataType.decimal(precision, scale);
    }

    private DataType element() {
        cursor.expect("<");
        DataType element = type();
        cursor.expect(">");
        return element;
    }

    private DataType struct() {
        cursor.expect("<");
        List<AttrSpec> fields = new ArrayList<>();
        if (!cursor.sees(">")) {
            do {
                fields.add(attribute());
            } while (cursor.take(","));
        }
        cursor.expect(">");
        return DataType.struct(EventSpec.of(fields));
    }
}
