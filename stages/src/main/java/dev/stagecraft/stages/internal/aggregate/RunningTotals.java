package dev.stagecraft.stages.internal.aggregate;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.StateOptions;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.ValueState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Totals without windows, which are emitted with each event. */
final class RunningTotals implements Grouping {

    private final ProcessorContext context;
    private final Totals totals;
    private final boolean expires;
    private final ValueState<Struct> running;

    RunningTotals(ProcessorContext context, Totals totals, boolean expires, boolean givesTable) {
        this.context = context;
        this.totals = totals;
        this.expires = expires;
        this.running = context.valueState(stateOf(givesTable), Struct.class);
    }

    /** A table would lack the rows of totals that were kept before it. */
    private static String stateOf(boolean givesTable) {
        return givesTable ? "totals of a table" : "totals";
    }

    static void declare(PlanContext plan, Totals totals, @Nullable Duration expiry, boolean givesTable) {
        if (givesTable) {
            plan.givesTable(List.of(), List.of());
        }
        StateOptions state = plan.valueState(stateOf(givesTable), totals.storedType());
        if (expiry != null) {
            state.expireAfter(expiry);
        }
    }

    @Override
    public void add(Event event) {
        Struct before = running.get();
        if (expires) {
            if (before == null) {
                totals.clearValues(Totals.FOR_EVER);
            }
            totals.keepValuesAlive();
        }
        Struct updated = totals.add(before, totals.samplesOf(event), null, Totals.FOR_EVER);
        running.set(updated);
        context.emit(totals.write(updated, Totals.FOR_EVER, context.newEvent().delete(false)));
    }

    @Override
    public void onTimer(Instant time) {
        throw new IllegalStateException("running totals set no timers");
    }
}
