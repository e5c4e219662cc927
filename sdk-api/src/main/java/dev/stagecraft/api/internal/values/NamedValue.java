package dev.stagecraft.api.internal.values;

import dev.stagecraft.api.Attr;
import org.jspecify.annotations.Nullable;

/** An attribute as {@code Event.getAttr} hands it out. */
public record NamedValue(String name, @Nullable Object value) implements Attr {
    @Override
    public String getName() {
        return name;
    }

    @Override
    public boolean isNull() {
        return value == null;
    }

    @Override
    public @Nullable Object getObjectValue() {
        return value;
    }
}
