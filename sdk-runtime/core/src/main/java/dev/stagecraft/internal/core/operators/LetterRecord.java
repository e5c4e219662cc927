package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.List;
import java.util.function.Supplier;

/** A record whose content is a dead letter's, should it need one: a timer, or a letter that is replayed. */
public record LetterRecord(
        RecordPosition position, String form, Supplier<Message> content, Supplier<List<RuntimeEvent>> decoder)
        implements SourceRecord {
    @Override
    public Message original() {
        return content.get();
    }

    @Override
    public List<RuntimeEvent> events() {
        return decoder.get();
    }
}
