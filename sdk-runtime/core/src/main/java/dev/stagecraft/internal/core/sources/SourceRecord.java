package dev.stagecraft.internal.core.sources;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.List;

/** One unit of input. */
public interface SourceRecord {
    RecordPosition position();

    /** The record as it was read, for a dead letter. */
    Message original();

    /** Its message's key, which can be read also where its value cannot. */
    default MessageKey key() {
        return MessageKey.NONE;
    }

    /** What {@link #original} holds, as a dead letter says it. */
    default String form() {
        return "record";
    }

    /**
     * Decodes the record, anew at each call.
     *
     * @throws BadValueException if it is malformed or does not fit the spec
     */
    List<RuntimeEvent> events();
}
