package dev.stagecraft.api;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.internal.syntax.SpecParser;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The immutable type of an attribute or a key. It allows null unless it says {@code not null}. */
public final class DataType {
    /** The kinds of type, with the Java class of their values. More may be added. */
    public enum Kind {
        /** {@link Boolean}. */
        BOOLEAN,
        /** {@link Integer}. */
        INT,
        /** {@link Long}; also spelt {@code bigint}. */
        LONG,
        /** {@link Float}. */
        FLOAT,
        /** {@link Double}. */
        DOUBLE,
        /** {@link BigDecimal}, at the scale of {@code decimal(precision,scale)}, or as {@link #BIG_DECIMAL} says. */
        DECIMAL,
        /** {@link String}. */
        STRING,
        /** {@code byte[]}. */
        BYTES,
        /** {@link Instant}. */
        TIMESTAMP,
        /** {@link LocalDateTime}. */
        LOCAL_TIMESTAMP,
        /** {@link LocalDate}. */
        DATE,
        /** {@link LocalTime}. */
        TIME,
        /** {@link List}, for {@code array<T>}. */
        ARRAY,
        /** {@link Map} with string keys, for {@code map<T>}. */
        MAP,
        /** {@link Struct}, for {@code struct<a:T, b:U>}. */
        STRUCT,
        /** Any JSON, as {@link Map}, {@link List}, {@link String}, {@link Boolean} and {@link Number}. */
        JSON
    }

    /** The most digits that a decimal can have. */
    public static final int MAX_PRECISION = 1000;

    /** {@code boolean}. */
    public static final DataType BOOLEAN = simple(Kind.BOOLEAN);
    /** {@code int}. */
    public static final DataType INT = simple(Kind.INT);
    /** {@code long}. */
    public static final DataType LONG = simple(Kind.LONG);
    /** {@code float}. */
    public static final DataType FLOAT = simple(Kind.FLOAT);
    /** {@code double}. */
    public static final DataType DOUBLE = simple(Kind.DOUBLE);
    /**
     * {@code bigdecimal}: a decimal of no declared size. Each value has as many places as it needs and no more, so 1.50 is
     * 1.5. Its precision and scale are only limits: 500 digits on each side of the point.
     */
    public static final DataType BIG_DECIMAL =
            new DataType(Kind.DECIMAL, true, MAX_PRECISION, MAX_PRECISION / 2, true, null, null);

    /** {@code string}. */
    public static final DataType STRING = simple(Kind.STRING);
    /** {@code bytes}. */
    public static final DataType BYTES = simple(Kind.BYTES);
    /** {@code timestamp}. */
    public static final DataType TIMESTAMP = simple(Kind.TIMESTAMP);
    /** {@code local_timestamp}. */
    public static final DataType LOCAL_TIMESTAMP = simple(Kind.LOCAL_TIMESTAMP);
    /** {@code date}. */
    public static final DataType DATE = simple(Kind.DATE);
    /** {@code time}. */
    public static final DataType TIME = simple(Kind.TIME);
    /** {@code json}. */
    public static final DataType JSON = simple(Kind.JSON);

    private final Kind kind;
    private final boolean nullable;
    private final int precision;
    private final int scale;
    private final boolean bigDecimal;
    private final @Nullable DataType element;
    private final @Nullable EventSpec fields;

    private DataType(
            Kind kind,
            boolean nullable,
            int precision,
            int scale,
            boolean bigDecimal,
            @Nullable DataType element,
            @Nullable EventSpec fields) {
        this.kind = kind;
        this.nullable = nullable;
        this.precision = precision;
        this.scale = scale;
        this.bigDecimal = bigDecimal;
        this.element = element;
        this.fields = fields;
    }

    private static DataType simple(Kind kind) {
        return new DataType(kind, true, 0, 0, false, null, null);
    }

    /**
     * Reads a type as specs spell it, such as {@code array<struct<id:int not null, tags:map<string>>>}.
     *
     * @throws ConfigurationException if it is malformed
     */
    public static DataType parse(String text) {
        return SpecParser.parseType(text);
    }

    /**
     * {@code decimal(precision,scale)}.
     *
     * @throws ConfigurationException unless the precision is 1 to {@link #MAX_PRECISION} and the scale 0 to the precision
     */
    public static DataType decimal(int precision, int scale) {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw new ConfigurationException(
                    "decimal(%s,%s) needs a precision from 1 to %s and a scale from 0 to the precision"
                            .formatted(precision, scale, MAX_PRECISION));
        }
        return new DataType(Kind.DECIMAL, true, precision, scale, false, null, null);
    }

    /** {@code array<element>}. */
    public static DataType array(DataType element) {
        return new DataType(Kind.ARRAY, true, 0, 0, false, requireNonNull(element), null);
    }

    /** {@code map<value>}. */
    public static DataType map(DataType value) {
        return new DataType(Kind.MAP, true, 0, 0, false, requireNonNull(value), null);
    }

    /**
     * {@code struct<fields>}.
     *
     * @throws ConfigurationException if the spec holds {@code *}
     */
    public static DataType struct(EventSpec fields) {
        if (fields.carriesUpstream()) {
            throw new ConfigurationException("a struct cannot hold *");
        }
        return new DataType(Kind.STRUCT, true, 0, 0, false, null, fields);
    }

    /** The kind. */
    public Kind getKind() {
        return kind;
    }

    /** Whether null is allowed. */
    public boolean isNullable() {
        return nullable;
    }

    /** This type, allowing null or not. */
    public DataType withNullable(boolean allowed) {
        return allowed == nullable ? this : new DataType(kind, allowed, precision, scale, bigDecimal, element, fields);
    }

    /** A decimal's number of digits; 0 for other kinds. */
    public int getPrecision() {
        return precision;
    }

    /** A decimal's number of digits after the point; 0 for other kinds. */
    public int getScale() {
        return scale;
    }

    /** Whether this is {@link #BIG_DECIMAL}, with or without null. */
    public boolean isBigDecimal() {
        return bigDecimal;
    }

    /**
     * The type of an array's elements or a map's values.
     *
     * @throws IllegalStateException for other kinds
     */
    public DataType getElement() {
        if (element == null) {
            throw new IllegalStateException(this + " has no elements");
        }
        return element;
    }

    /**
     * A struct's fields.
     *
     * @throws IllegalStateException for other kinds
     */
    public EventSpec getFields() {
        if (fields == null) {
            throw new IllegalStateException(this + " has no fields");
        }
        return fields;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DataType type
                && kind == type.kind
                && nullable == type.nullable
                && precision == type.precision
                && scale == type.scale
                && bigDecimal == type.bigDecimal
                && Objects.equals(element, type.element)
                && Objects.equals(fields, type.fields);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind.name(), nullable, precision, scale, element, fields);
    }

    /** The type as {@link #parse} reads it. */
    @Override
    public String toString() {
        String parameters = switch (kind) {
            case DECIMAL -> "(" + precision + "," + scale + ")";
            case ARRAY, MAP -> "<" + element + ">";
            case STRUCT -> "<" + fields + ">";
            default -> "";
        };
        return (bigDecimal ? "bigdecimal" : kind.name().toLowerCase(Locale.ROOT) + parameters)
                + (nullable ? "" : " not null");
    }
}
