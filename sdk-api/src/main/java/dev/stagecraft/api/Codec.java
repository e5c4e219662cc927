package dev.stagecraft.api;

import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the keys or values of messages in a {@linkplain FormatPlugin plugin's format}. Null keys and
 * tombstones never reach it.
 *
 * <p>These three methods are called before the run, where a {@link ConfigurationException} is reported with its line, and
 * again as the run needs them. What a reader or a writer throws makes a bad record, unless it is a {@link
 * ConfigurationException} or a {@link TransientException}.
 */
public interface Codec {
    /** The type of the topic's messages, for a source that declares none; null if the format cannot tell. */
    default @Nullable DataType type(FormatContext context) {
        return null;
    }

    /**
     * A reader for one topic. Several threads use it at once.
     *
     * @param type what the host will convert its values to
     */
    default Reader reader(FormatContext context, DataType type) {
        throw new ConfigurationException("this format can only be written");
    }

    /**
     * A writer for one topic. One thread at a time uses it.
     *
     * @param type of what the step sends
     */
    default Writer writer(FormatContext context, DataType type) {
        throw new ConfigurationException("this format can only be read");
    }

    /** Turns bytes into a value. */
    interface Reader {
        /**
         * The host converts the value to the source's spec by its common rules, so it may be made of maps, lists and the
         * classes of {@link DataType.Kind}, or be JSON text. A list of objects gives an event for each, and null none.
         */
        @Nullable
        Object read(byte[] bytes) throws Exception;
    }

    /** Turns a value into bytes. */
    interface Writer {
        /**
         * The type that {@link #write} takes. The host checks the step's input against it before the run, converts each
         * value to it, and applies the step's {@code extraFields} and {@code whenAbsent}.
         */
        default DataType type() {
            return DataType.JSON;
        }

        /** The message's bytes. */
        byte[] write(Object value) throws Exception;
    }
}
