package dev.stagecraft.api;

import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.NamedValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One immutable item of a stream: attributes, and the key, time, headers and origin that travel with them. Stages make
 * events with {@link ProcessorContext#newEvent()}. The host implements this interface, and it may grow.
 */
public interface Event extends Struct {
    /** The key, of the type {@link StageContext#inputKeyType}, or null for none. */
    @Nullable
    Object getKey();

    /** The event's time, in nanoseconds since 1970-01-01T00:00Z. */
    long getTime();

    /** The headers, in order. A name may repeat. */
    List<Header> getHeaders();

    /** Where the record that gave this event was read. */
    SourcePosition getPosition();

    /**
     * Whether the event says that its row is gone. It then holds the old row as far as that is known, and {@code not
     * null} does not apply to it.
     */
    boolean isDelete();

    /** Whether the value at a position in the spec is {@linkplain #isAbsent(String) absent}. */
    boolean isAbsent(int index);

    /** Whether a change did not capture this attribute. It reads as null, but its real value is unknown. */
    default boolean isAbsent(String name) {
        return isAbsent(Attributes.indexOf(getSpec(), name));
    }

    /** The attribute at a position in the spec, from 0. */
    default Attr getAttr(int index) {
        return new NamedValue(getSpec().getAttr(index).getName(), get(index));
    }

    /**
     * The attribute of this name.
     *
     * @throws IllegalArgumentException if the spec has none
     */
    default Attr getAttr(String name) {
        return new NamedValue(name, get(name));
    }

    /** The number of attributes. */
    default int getNoAttributes() {
        return getSpec().getNoAttrs();
    }

    /** In a table, the row as it was: null for a new row, and for a delete what the delete itself holds. Null in a stream. */
    default @Nullable Event getBefore() {
        return null;
    }

    /** In a table, what tells the row from every other: bytes that sort as its key does, and must not be changed. Null in a stream. */
    default byte @Nullable [] getRowId() {
        return null;
    }

    /** The name of the {@linkplain StageContext#input(String) input} that it came by; empty where inputs have no names. */
    default String getInputName() {
        return "";
    }
}
