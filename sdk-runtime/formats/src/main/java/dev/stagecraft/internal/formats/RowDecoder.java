package dev.stagecraft.internal.formats;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one message. It is thread-safe. */
public interface RowDecoder {
    List<Row> decode(byte[] message);

    /** For a message of a topic, whose key may say which columns are the row's. */
    default List<Row> decode(byte[] message, byte @Nullable [] key) {
        return decode(message);
    }
}
