package dev.stagecraft.api;

import org.jspecify.annotations.Nullable;

/** One attribute of an event, with its value. The host implements this interface, and it may grow. */
public interface Attr {
    /** The attribute's name. */
    String getName();

    /** Whether the value is null or absent. */
    boolean isNull();

    /** The value, of the class that {@link DataType} lists for its type, but for {@link Stage#timestampsAsNanos}. */
    @Nullable
    Object getObjectValue();
}
