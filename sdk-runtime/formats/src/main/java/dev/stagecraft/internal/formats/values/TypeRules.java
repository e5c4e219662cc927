package dev.stagecraft.internal.formats.values;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.names.Attributes;
import java.util.EnumSet;
import java.util.Set;

/** What two types alone say about converting from one to the other. */
final class TypeRules {
    private static final Set<Kind> NUMBERS = EnumSet.of(Kind.INT, Kind.LONG, Kind.FLOAT, Kind.DOUBLE, Kind.DECIMAL);
    private static final Set<Kind> DATED = EnumSet.of(Kind.TIMESTAMP, Kind.LOCAL_TIMESTAMP, Kind.DATE);
    private static final int INT_DIGITS = 10;
    private static final int LONG_DIGITS = 19;

    private TypeRules() {}

    static boolean isContainer(Kind kind) {
        return kind == Kind.ARRAY || kind == Kind.MAP || kind == Kind.STRUCT;
    }

    static boolean isNumber(Kind kind) {
        return NUMBERS.contains(kind);
    }

    static boolean isDated(Kind kind) {
        return DATED.contains(kind);
    }

    static boolean canConvert(DataType from, DataType to) {
        Kind source = from.getKind();
        if (source == Kind.STRING || source == Kind.JSON) {
            return true;
        }
        return switch (to.getKind()) {
            case STRING, JSON -> true;
            case BOOLEAN, BYTES -> source == to.getKind();
            case INT, FLOAT, DOUBLE, DECIMAL -> NUMBERS.contains(source);
            case LONG -> NUMBERS.contains(source) || source == Kind.TIMESTAMP;
            case TIMESTAMP, LOCAL_TIMESTAMP, DATE -> NUMBERS.contains(source) || DATED.contains(source);
            case TIME -> NUMBERS.contains(source) || source == Kind.TIME;
            case ARRAY -> source == Kind.ARRAY && canConvert(from.getElement(), to.getElement());
            case MAP ->
                source == Kind.STRUCT
                        ? from.getFields().getAttrs().stream()
                                .allMatch(field -> canConvert(field.getType(), to.getElement()))
                        : source == Kind.MAP && canConvert(from.getElement(), to.getElement());
            case STRUCT ->
                source == Kind.MAP || (source == Kind.STRUCT && canConvertFields(from.getFields(), to.getFields()));
        };
    }

    private static boolean canConvertFields(EventSpec from, EventSpec to) {
        FieldMatcher matcher = FieldMatcher.of(to);
        int[] sources;
        try {
            sources = matcher.sourcesAmong(Attributes.names(from));
        } catch (BadValueException ambiguous) {
            return false;
        }
        boolean open = Containers.restOf(from) >= 0;
        for (int i = 0; i < sources.length; i++) {
            DataType wanted = to.getAttr(i).getType();
            boolean possible = sources[i] < 0
                    ? open || wanted.isNullable()
                    : canConvert(from.getAttr(sources[i]).getType(), wanted);
            if (!possible) {
                return false;
            }
        }
        return true;
    }

    static boolean isAssignable(DataType from, DataType to) {
        Kind source = from.getKind();
        return switch (to.getKind()) {
            case JSON -> true;
            case LONG -> source == Kind.LONG || source == Kind.INT;
            case DOUBLE -> source == Kind.DOUBLE || source == Kind.FLOAT || source == Kind.INT;
            case DECIMAL -> to.getScale() >= from.getScale() && wholeDigits(to) >= wholeDigits(from);
            case ARRAY, MAP -> source == to.getKind() && isAssignable(from.getElement(), to.getElement());
            case STRUCT -> source == Kind.STRUCT && areFieldsAssignable(from.getFields(), to.getFields());
            default -> source == to.getKind();
        };
    }

    private static int wholeDigits(DataType type) {
        return switch (type.getKind()) {
            case INT -> INT_DIGITS;
            case LONG -> LONG_DIGITS;
            case DECIMAL -> type.getPrecision() - type.getScale();
            default -> Integer.MAX_VALUE;
        };
    }

    /** Every field has a place of the same name, and any other place may stay null. */
    private static boolean areFieldsAssignable(EventSpec from, EventSpec to) {
        for (AttrSpec field : from.getAttrs()) {
            int place = to.indexOf(field.getName());
            if (place < 0
                    || field.isRest() != to.getAttr(place).isRest()
                    || !isAssignable(field.getType(), to.getAttr(place).getType())) {
                return false;
            }
        }
        return to.getAttrs().stream()
                .allMatch(place -> place.getType().isNullable() || from.indexOf(place.getName()) >= 0);
    }
}
