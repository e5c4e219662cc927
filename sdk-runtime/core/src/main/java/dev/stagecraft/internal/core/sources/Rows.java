package dev.stagecraft.internal.core.sources;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Header;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.formats.Row;
import java.util.ArrayList;
import java.util.List;

/** Turns a record's decoded rows into events. */
final class Rows {
    private Rows() {}

    static List<RuntimeEvent> toEvents(
            EventSpec spec, List<Row> rows, MessageKey key, List<Header> headers, RecordPosition position) {
        List<RuntimeEvent> events = new ArrayList<>(rows.size());
        for (Row row : rows) {
            RuntimeEvent event =
                    new RuntimeEvent(spec, row.values(), Envelope.of(key, headers, position, row.delete()));
            events.add(
                    switch (row.origin()) {
                        case SAME_ROW -> event;
                        case NEW_ROW -> event.marked(RowMark.unnamed(RowMark.Signal.INSERTED));
                        case OLD_KEY -> event.marked(RowMark.unnamed(RowMark.Signal.REKEYED));
                    });
        }
        return events;
    }
}
