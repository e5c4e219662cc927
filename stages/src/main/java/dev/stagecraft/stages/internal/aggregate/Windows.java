package dev.stagecraft.stages.internal.aggregate;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.TimeDomain;
import java.util.List;
import java.util.stream.Stream;

/** Chooses how windows are kept, and declares what that needs. */
final class Windows {
    private Windows() {}

    /** Whether windows are put together from parts, rather than each being told of each event. */
    static boolean mergeParts(Windowing options, boolean givesUpdates) {
        return options.gap() != null || (options.overlaps() && !givesUpdates);
    }

    static List<AttrSpec> attributes() {
        return Stream.of(Windowing.START, Windowing.END)
                .map(name -> AttrSpec.of(name, DataType.TIMESTAMP.withNullable(false)))
                .toList();
    }

    static void declare(PlanContext plan, Windowing options, boolean givesUpdates, Totals totals) {
        String state = stateName(options, givesUpdates);
        plan.timers(TimeDomain.EVENT_TIME);
        // A session's end may be finer than the millisecond to which the host rounds the watermark down.
        plan.keepsTime(
                options.gap() == null ? options.grace() : options.grace().plus(SessionWindows.TICK.multipliedBy(2)));
        if (options.gap() != null) {
            SessionWindows.declare(plan, state, totals);
        } else if (mergeParts(options, givesUpdates)) {
            SlidingWindows.declare(plan, state, totals);
        } else {
            plan.mapState(state, DataType.TIMESTAMP, totals.storedType());
        }
    }

    static Grouping open(ProcessorContext context, Windowing options, Totals totals, WindowResults results) {
        String state = stateName(options, results.givesUpdates());
        if (options.gap() != null) {
            return new SessionWindows(context, state, options, totals, results);
        }
        return mergeParts(options, results.givesUpdates())
                ? new SlidingWindows(context, state, new WindowGrid(options), totals, results)
                : new SeparateWindows(context, state, new WindowGrid(options), totals, results);
    }

    private static String stateName(Windowing options, boolean givesUpdates) {
        return options.stateName() + (givesUpdates ? ", with updates" : "");
    }
}
