package dev.stagecraft.stages.internal.join;

import dev.stagecraft.api.Event;
import dev.stagecraft.stages.internal.tables.TableRow;
import java.time.Instant;

/** Joins the events of the partition key in hand, in the way that suits its kinds of input. */
interface Joiner {
    void apply(Event event, TableRow row);

    void onTimer(Instant time);
}
