package dev.stagecraft.api;

import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.syntax.ValuePath;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An immutable row of named, typed values: an {@link Event}'s attributes, or the value of a {@code struct} type. {@link
 * DataType} lists the Java class of each type. Lists, maps and byte arrays that come from it must not be changed.
 *
 * <p>Getters return null for a null value. They throw {@link IllegalArgumentException} for a name that is not in the
 * spec, letter case included, and for a value of another type. The host implements this interface, and it may grow.
 */
public interface Struct {
    /**
     * Makes a struct from one value for each attribute, in order.
     *
     * @throws BadValueException if a value does not fit its attribute
     */
    static Struct of(EventSpec spec, @Nullable Object... values) {
        return ValueCheck.struct(spec, values);
    }

    /** The names and types of the values. */
    EventSpec getSpec();

    /** The value at a position in the spec, from 0. */
    @Nullable
    Object get(int index);

    /** The value of an attribute. Dots in the name are part of it; see {@link #getPath}. */
    default @Nullable Object get(String name) {
        return get(Attributes.indexOf(getSpec(), name));
    }

    /**
     * The value at a path through structs, maps and arrays, such as {@code items[0].price}. Positions count from 0, and
     * backticks go around odd names. A null, a missing map key or a position past the end gives null.
     */
    default @Nullable Object getPath(String path) {
        return ValuePath.follow(this, path);
    }

    /** The value of a {@code boolean} attribute. */
    default @Nullable Boolean getBoolean(String name) {
        return Attributes.read(this, name, Boolean.class);
    }

    /** The value of an {@code int} attribute. */
    default @Nullable Integer getInt(String name) {
        return Attributes.read(this, name, Integer.class);
    }

    /** The value of a {@code long} or {@code int} attribute. */
    default @Nullable Long getLong(String name) {
        return get(name) instanceof Integer number ? Long.valueOf(number) : Attributes.read(this, name, Long.class);
    }

    /** The value of a {@code float} attribute. */
    default @Nullable Float getFloat(String name) {
        return Attributes.read(this, name, Float.class);
    }

    /** The value of a {@code double}, {@code float} or {@code int} attribute. */
    default @Nullable Double getDouble(String name) {
        Object value = get(name);
        return value instanceof Float || value instanceof Integer
                ? Double.valueOf(((Number) value).doubleValue())
                : Attributes.read(this, name, Double.class);
    }

    /** The value of a {@code decimal} attribute, at the type's scale. */
    default @Nullable BigDecimal getDecimal(String name) {
        return Attributes.read(this, name, BigDecimal.class);
    }

    /** The value of a {@code string} attribute. */
    default @Nullable String getString(String name) {
        return Attributes.read(this, name, String.class);
    }

    /** A copy of the value of a {@code bytes} attribute. */
    default byte @Nullable [] getBytes(String name) {
        byte[] bytes = Attributes.read(this, name, byte[].class);
        return bytes == null ? null : bytes.clone();
    }

    /** The value of a {@code timestamp} attribute. */
    default @Nullable Instant getInstant(String name) {
        return Attributes.read(this, name, Instant.class);
    }

    /** The value of a {@code local_timestamp} attribute. */
    default @Nullable LocalDateTime getLocalDateTime(String name) {
        return Attributes.read(this, name, LocalDateTime.class);
    }

    /** The value of a {@code date} attribute. */
    default @Nullable LocalDate getLocalDate(String name) {
        return Attributes.read(this, name, LocalDate.class);
    }

    /** The value of a {@code time} attribute. */
    default @Nullable LocalTime getLocalTime(String name) {
        return Attributes.read(this, name, LocalTime.class);
    }

    /** The value of a {@code struct} attribute. */
    default @Nullable Struct getStruct(String name) {
        return Attributes.read(this, name, Struct.class);
    }

    /**
     * The value of an {@code array} attribute.
     *
     * @param elementClass the class of its elements, such as {@code Struct.class}
     */
    default <T> @Nullable List<T> getList(String name, Class<T> elementClass) {
        return Attributes.readList(this, name, elementClass);
    }

    /**
     * The value of a {@code map} attribute.
     *
     * @param valueClass the class of its values
     */
    default <T> @Nullable Map<String, T> getMap(String name, Class<T> valueClass) {
        return Attributes.readMap(this, name, valueClass);
    }
}
