package dev.stagecraft.stages.internal.aggregate;

import dev.stagecraft.api.Event;
import java.time.Instant;

/** Keeps the totals of each group of a stream, for ever or by windows, and emits them. */
interface Grouping {
    void add(Event event);

    void onTimer(Instant time);
}
