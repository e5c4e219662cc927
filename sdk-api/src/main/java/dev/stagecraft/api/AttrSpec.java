package dev.stagecraft.api;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.internal.names.Names;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The immutable name and type of one attribute. */
public final class AttrSpec {
    private final String name;
    private final DataType type;
    private final boolean rest;

    private AttrSpec(String name, DataType type, boolean rest) {
        if (name.isEmpty()) {
            throw new ConfigurationException("an attribute's name cannot be empty");
        }
        this.name = name;
        this.type = requireNonNull(type, "type");
        this.rest = rest;
    }

    /** {@code name:type}. */
    public static AttrSpec of(String name, DataType type) {
        return new AttrSpec(name, type, false);
    }

    /** {@code ...name}: a {@code json} object of the fields that nobody declared, which JSON output spreads back. */
    public static AttrSpec rest(String name) {
        return new AttrSpec(name, DataType.JSON, true);
    }

    /** The name. */
    public String getName() {
        return name;
    }

    /** The type. */
    public DataType getType() {
        return type;
    }

    /** Whether it {@linkplain #rest holds the undeclared fields}. */
    public boolean isRest() {
        return rest;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AttrSpec attr && name.equals(attr.name) && type.equals(attr.type) && rest == attr.rest;
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, type, rest);
    }

    /** The attribute as a spec spells it. */
    @Override
    public String toString() {
        return rest ? "..." + Names.quote(name) : Names.quote(name) + ":" + type;
    }
}
