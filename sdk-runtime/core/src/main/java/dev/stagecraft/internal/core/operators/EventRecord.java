package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.letters.LetterBody;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.List;

/** One event as a record of its own, as after a shuffle, a batch or a timer. */
public record EventRecord(RuntimeEvent event, Place place) implements SourceRecord {
    @Override
    public RecordPosition position() {
        return event.envelope().position();
    }

    @Override
    public Message original() {
        return LetterBody.write(event, place);
    }

    @Override
    public String form() {
        return Letter.EVENT;
    }

    @Override
    public List<RuntimeEvent> events() {
        return List.of(event);
    }
}
