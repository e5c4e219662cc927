package dev.stagecraft.internal.formats.values;

import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.values.JsonObject;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Converts values: what loses nothing is accepted, and what loses something is an error that names the path. */
public final class Converters {
    private Converters() {}

    /** A converter that leaves out the fields that a struct does not declare. */
    public static Converter to(DataType type) {
        return to(type, UndeclaredFields.IGNORED);
    }

    public static Converter to(DataType type, UndeclaredFields undeclared) {
        return to(type, ConversionRules.of(undeclared), FieldPath.ROOT);
    }

    /** A converter for a value inside a larger one, whose warnings name its place. */
    public static Converter to(DataType type, ConversionRules rules, FieldPath path) {
        Function<Object, Object> plain = conversion(type, rules, path);
        Function<Object, Object> conversion = rules.notation()
                .placingFor(type, path)
                .map(placing -> placing.andThen(plain))
                .orElse(plain);
        boolean keepsText = keepsEmptyText(type.getKind());
        boolean container = TypeRules.isContainer(type.getKind());
        UnaryOperator<String> respelling = rules.notation().respellingFor(type).orElse(UnaryOperator.identity());
        return given -> {
            Object value = given;
            if (!keepsText && given instanceof String text) {
                value = text.isBlank() ? null : container ? Json.parse(text) : respelling.apply(text);
            }
            if (value != null) {
                return conversion.apply(value);
            }
            if (!type.isNullable()) {
                throw Mismatch.of(Mismatch.nameOf(type) + " not null", given);
            }
            return null;
        };
    }

    /** Whether some values of one type convert to the other. */
    public static boolean canConvert(DataType from, DataType to) {
        return TypeRules.canConvert(from, to);
    }

    /** Whether every value but null converts without loss, to the same kind, a wider one or json. */
    public static boolean isAssignable(DataType from, DataType to) {
        return TypeRules.isAssignable(from, to);
    }

    private static boolean keepsEmptyText(Kind kind) {
        return kind == Kind.STRING || kind == Kind.BYTES || kind == Kind.JSON;
    }

    private static Function<Object, Object> conversion(DataType type, ConversionRules rules, FieldPath path) {
        return switch (type.getKind()) {
            case BOOLEAN -> Texts::toBoolean;
            case INT -> Numbers::toInt;
            case LONG -> Numbers::toLong;
            case FLOAT -> Numbers::toFloat;
            case DOUBLE -> Numbers::toDouble;
            case DECIMAL -> value -> ValueCheck.decimal(type, Numbers.toDecimal(value));
            case STRING -> Texts::toText;
            case BYTES -> Texts::toBytes;
            case TIMESTAMP -> value -> Times.toInstant(value, TimeScale.MILLIS);
            case LOCAL_TIMESTAMP -> value -> Times.toLocalTimestamp(value, TimeScale.MILLIS);
            case DATE -> Times::toDate;
            case TIME -> value -> Times.toTime(value, TimeScale.MILLIS);
            case ARRAY -> {
                Converter element = to(type.getElement(), rules, path.element());
                yield value -> Containers.toList(value, element);
            }
            case MAP -> {
                Converter element = to(type.getElement(), rules, path.element());
                yield value -> Containers.toMap(value, element);
            }
            case STRUCT -> new StructPlan(type.getFields(), rules, path)::convert;
            case JSON -> value -> toJson(value, 0);
        };
    }

    private static Object toJson(Object value, int depth) {
        if (value instanceof Boolean || Numbers.isFinite(value) || (depth == 0 && value instanceof JsonObject)) {
            return value;
        }
        if (value instanceof String || (!(value instanceof List) && !Containers.isObject(value))) {
            return Texts.toText(value);
        }
        Limit.checkNesting(depth + 1);
        Converter element = item -> item == null ? null : toJson(item, depth + 1);
        return value instanceof List ? Containers.toList(value, element) : Containers.toMap(value, element);
    }
}
