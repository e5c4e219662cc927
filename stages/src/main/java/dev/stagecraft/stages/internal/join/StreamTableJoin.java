package dev.stagecraft.stages.internal.join;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.stages.internal.tables.TableRow;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Joins each event of a stream to a table, once. Where the host does not read the table first, an event waits until the
 * watermark of both has passed it, so that it meets every row that was there at its time.
 */
final class StreamTableJoin implements Joiner {
    private static final String WAITING = "the left events that wait";

    private final JoinPlan join;
    private final JoinOutput output;
    private final ProcessorContext context;
    private final @Nullable TimedEvents waiting;

    StreamTableJoin(JoinPlan join, JoinOutput output, ProcessorContext context) {
        this.join = join;
        this.output = output;
        this.context = context;
        this.waiting = join.right.input.isReadFirst() ? null : new TimedEvents(join.left, WAITING, context);
        join.right.rows.open(context);
    }

    static void declare(JoinPlan join, PlanContext plan) {
        join.right.rows.declare(plan);
        if (!join.right.input.isReadFirst()) {
            TimedEvents.declare(join.left, WAITING, plan);
            plan.timers(TimeDomain.EVENT_TIME);
            plan.keepsTime(StreamJoin.TICK);
            plan.warning(
                    "",
                    "the table cannot be read ahead of the stream here, so each event waits until the event time of both has passed it");
        }
    }

    @Override
    public void apply(Event event, TableRow row) {
        if (event.getInputName().equals(JoinPlan.RIGHT)) {
            if (join.right.canMatch(event)) {
                join.right.rows.apply(event, row);
            }
        } else if (waiting == null) {
            output.giveMatchesOf(row);
        } else {
            TimedEvents.Held held = waiting.hold(event, row);
            waiting.add(held, false);
            context.timers().set(TimeDomain.EVENT_TIME, held.time().plus(StreamJoin.TICK));
        }
    }

    @Override
    public void onTimer(Instant due) {
        Instant time = due.minus(StreamJoin.TICK);
        TimedEvents events = requireNonNull(waiting);
        events.read(time, time, held -> {
            output.speakFor(time, held.headers());
            output.giveMatchesOf(held.row());
            events.remove(held);
            return true;
        });
    }
}
