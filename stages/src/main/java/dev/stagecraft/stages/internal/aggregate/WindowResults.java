package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Struct;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Emits what windows give: a result when each closes, or else every update; and the events that come too late. */
final class WindowResults {
    private static final Logger LOG = LoggerFactory.getLogger(WindowResults.class);
    private static final String LATE = "late";

    /**
     * What is needed to give every update.
     *
     * @param key of the results: the attributes of {@code by}, and the window's start
     */
    record Updates(
            List<Expression> by, EventSpec key, @Nullable Function<Struct, @Nullable Object> having) {}

    private final ProcessorContext context;
    private final Totals totals;
    private final @Nullable Updates updates;
    private boolean warned;

    WindowResults(ProcessorContext context, Totals totals, @Nullable Updates updates) {
        this.context = context;
        this.totals = totals;
        this.updates = updates;
    }

    static void declare(PlanContext plan, @Nullable Updates updates) {
        EventSpec unchanged = EventSpec.upstreamAnd(List.of());
        if (updates == null) {
            plan.output(LATE, unchanged);
        } else {
            plan.partitionBy(updates.by());
            plan.keyType(DataType.struct(updates.key()));
            plan.givesDeletes();
            plan.output(LATE, unchanged, plan.inputKeyType());
        }
    }

    boolean givesUpdates() {
        return updates != null;
    }

    void closed(Window window) {
        if (updates == null) {
            context.emit(totals.write(
                    window.totals(),
                    window.id(),
                    start(window).time(window.end().minusMillis(1))));
        }
    }

    /** Whether later steps hold a result of this window now. Ask before its values change. */
    boolean isShown(Window window, Event cause) {
        return updates != null && (updates.having() == null || meetsCondition(update(window, cause)));
    }

    void changed(Window window, boolean wasShown, Event cause) {
        if (updates == null) {
            return;
        }
        Event update = update(window, cause);
        if (meetsCondition(update)) {
            context.emit(update);
        } else if (wasShown) {
            withdraw(window, cause);
        }
    }

    /** Only for one that is shown. */
    void withdraw(Window window, Event cause) {
        context.emit(start(window).key(keyOf(window, cause)).delete(true).build());
    }

    void late(Event event) {
        context.emit(
                LATE,
                updates == null
                        ? event
                        : context.newEvent(LATE).key(event.getKey()).build());
        context.afterRecord(context.counter(LATE)::increment);
        if (!warned) {
            warned = true;
            LOG.warn(
                    "Step \"{}\" got the event at {} after its window had closed; such events go to its output \"late\"",
                    context.stepId(),
                    event.getPosition());
        }
    }

    private Event update(Window window, Event cause) {
        return totals.write(
                window.totals(),
                window.id(),
                start(window).key(keyOf(window, cause)).delete(false));
    }

    private boolean meetsCondition(Event update) {
        Function<Struct, @Nullable Object> having = requireNonNull(updates).having();
        return having == null || Objects.equals(having.apply(update), true);
    }

    private Struct keyOf(Window window, Event cause) {
        List<Expression> by = requireNonNull(updates).by();
        @Nullable Object[] parts = new Object[by.size() + 1];
        Arrays.setAll(parts, i -> i < by.size() ? by.get(i).evaluate(cause) : window.start());
        return Struct.of(updates.key(), parts);
    }

    private EventBuilder start(Window window) {
        return context.newEvent().set(Windowing.START, window.start()).set(Windowing.END, window.end());
    }
}
