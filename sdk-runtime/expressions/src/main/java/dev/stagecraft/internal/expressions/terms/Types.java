package dev.stagecraft.internal.expressions.terms;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.names.Attributes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Classifies types, and finds the one that holds the values of several. */
public final class Types {
    private static final int INT_DIGITS = 10;
    private static final int LONG_DIGITS = 19;

    private Types() {}

    public static boolean isWhole(Kind kind) {
        return kind == Kind.INT || kind == Kind.LONG;
    }

    public static boolean isFloating(Kind kind) {
        return kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    public static boolean isNumber(Kind kind) {
        return isWhole(kind) || isFloating(kind) || kind == Kind.DECIMAL;
    }

    public static boolean isTemporal(Kind kind) {
        return kind == Kind.TIMESTAMP || kind == Kind.LOCAL_TIMESTAMP || kind == Kind.DATE || kind == Kind.TIME;
    }

    public static boolean isContainer(Kind kind) {
        return kind == Kind.ARRAY || kind == Kind.MAP || kind == Kind.STRUCT;
    }

    /** A decimal with room for these digits before and after the point, as far as a decimal can have it. */
    public static DataType decimal(int wholeDigits, int scale) {
        return DataType.decimal(Math.max(1, Math.min(DataType.MAX_PRECISION, wholeDigits + scale)), scale);
    }

    /** The digits before the point of an int, a long or a decimal. */
    public static int wholeDigits(DataType type) {
        return switch (type.getKind()) {
            case INT -> INT_DIGITS;
            case LONG -> LONG_DIGITS;
            default -> type.getPrecision() - type.getScale();
        };
    }

    /** The nullable type that holds the values of both; null if there is none. */
    public static @Nullable DataType common(DataType a, DataType b) {
        if (isNumber(a.getKind()) && isNumber(b.getKind())) {
            return commonNumber(a, b);
        }
        if (a.getKind() != b.getKind()) {
            return a.getKind() == Kind.JSON || b.getKind() == Kind.JSON ? DataType.JSON : null;
        }
        if (a.getKind() == Kind.STRUCT) {
            return commonStruct(a.getFields(), b.getFields());
        }
        if (!isContainer(a.getKind())) {
            return a.withNullable(true);
        }
        DataType element = common(a.getElement(), b.getElement());
        return element == null ? null : a.getKind() == Kind.ARRAY ? DataType.array(element) : DataType.map(element);
    }

    /** The type with null allowed at every level. */
    public static DataType lenient(DataType type) {
        return requireNonNull(common(type, type));
    }

    static DataType commonNumber(DataType a, DataType b) {
        Kind left = a.getKind();
        Kind right = b.getKind();
        if (isFloating(left) || isFloating(right)) {
            return left == Kind.FLOAT && right == Kind.FLOAT ? DataType.FLOAT : DataType.DOUBLE;
        }
        if (isWhole(left) && isWhole(right)) {
            return left == Kind.INT && right == Kind.INT ? DataType.INT : DataType.LONG;
        }
        if (a.isBigDecimal() || b.isBigDecimal()) {
            return DataType.BIG_DECIMAL;
        }
        return decimal(Math.max(wholeDigits(a), wholeDigits(b)), Math.max(a.getScale(), b.getScale()));
    }

    private static @Nullable DataType commonStruct(EventSpec a, EventSpec b) {
        if (!Attributes.names(a).equals(Attributes.names(b))) {
            return null;
        }
        List<AttrSpec> fields = new ArrayList<>();
        for (AttrSpec field : a.getAttrs()) {
            AttrSpec other = b.getAttr(fields.size());
            DataType type = common(field.getType(), other.getType());
            if (type == null || field.isRest() != other.isRest()) {
                return null;
            }
            fields.add(field.isRest() ? field : AttrSpec.of(field.getName(), type));
        }
        return DataType.struct(EventSpec.of(fields));
    }
}
