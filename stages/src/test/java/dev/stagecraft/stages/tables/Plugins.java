package dev.stagecraft.stages.tables;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AggregateFunction;
import dev.stagecraft.api.Aggregator;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.BatchEventProcessor;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.PendingEvent;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.StageFunction;
import dev.stagecraft.api.ValueState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Stages that know nothing of tables, and aggregate functions. */
public final class Plugins {

    /** How often {@link #counted} was called. */
    public static final ThreadLocal<AtomicInteger> COUNTED = ThreadLocal.withInitial(AtomicInteger::new);

    private Plugins() {}

    @StageFunction
    public static boolean counted(long any) {
        return COUNTED.get().incrementAndGet() > 0;
    }

    /** Gives a new number for each event. */
    @Stage(name = "numbered", outputSpec = "*, number:int")
    public static final class Numbered implements EventProcessor {
        private ProcessorContext context;

        @Override
        public void init(ProcessorContext context, Map<String, String> config) {
            this.context = context;
        }

        @Override
        public Event processEvent(Event event) {
            return context.newEvent()
                    .set("number", COUNTED.get().incrementAndGet())
                    .build();
        }
    }

    /** Gives {@code v % 3} events, and has not declared that. */
    @Stage(name = "repeat")
    public static final class Repeat implements EventProcessor {
        private ProcessorContext context;

        @Override
        public void init(ProcessorContext context, Map<String, String> config) {
            this.context = context;
        }

        @Override
        public @Nullable Event processEvent(Event event) {
            for (int n = 1; n <= requireNonNullElse(event.getLong("v"), 0L) % 3; n++) {
                context.emit(context.newEvent()
                        .set("id", event.getString("id") + "*" + n)
                        .build());
            }
            return null;
        }
    }

    /** Passes what has a {@code v} other than 2, through state under a key that rows can leave. */
    @Stage(name = "counts-by-group")
    public static final class CountsByGroup implements EventProcessor {
        private ValueState<Long> seen;

        @Override
        public void plan(PlanContext plan) {
            plan.partitionBy(List.of(plan.compile("g")));
            plan.valueState("seen", DataType.LONG);
        }

        @Override
        public void init(ProcessorContext context, Map<String, String> config) {
            seen = context.valueState("seen", Long.class);
        }

        @Override
        public @Nullable Event processEvent(Event event) {
            seen.set(requireNonNullElse(seen.get(), 0L) + 1);
            return Objects.equals(event.getLong("v"), 2L) ? null : event;
        }
    }

    /** Drops a {@code v} of 3, and rejects one of 4. */
    @Stage(name = "in-batches")
    public static final class InBatches implements BatchEventProcessor {
        @Override
        public void plan(PlanContext plan) {
            plan.batches(5, Duration.ofMillis(1));
        }

        @Override
        public void processBatch(List<PendingEvent> batch) {
            for (PendingEvent pending : batch) {
                Long v = pending.getEvent().getLong("v");
                if (Objects.equals(v, 4L)) {
                    pending.reject("four");
                } else {
                    pending.answer(Objects.equals(v, 3L) ? null : pending.getEvent());
                }
            }
        }
    }

    /** Fails on an odd {@code v} until it is mended. */
    @Stage(name = "flaky")
    public static final class Flaky implements EventProcessor {
        static final ThreadLocal<Boolean> MENDED = ThreadLocal.withInitial(() -> false);

        @Override
        public Event processEvent(Event event) {
            if (!MENDED.get() && requireNonNullElse(event.getLong("v"), 0L) % 2 == 1) {
                throw new BadValueException("v", "odd");
            }
            return event;
        }
    }

    @Aggregator(name = "squares", argument = "long", total = "long", alwaysRemoves = true)
    public static final class Squares implements AggregateFunction {
        @Override
        public Object add(@Nullable Object total, Object value) {
            return (total == null ? 0 : (long) total) + (long) value * (long) value;
        }

        @Override
        public Object remove(Object total, Object value) {
            return (long) total - (long) value * (long) value;
        }
    }

    /** Cannot take a value back. */
    @Aggregator(name = "highest", argument = "long", total = "long")
    public static final class Highest implements AggregateFunction {
        @Override
        public Object add(@Nullable Object total, Object value) {
            return total == null ? value : (Object) Math.max((long) total, (long) value);
        }
    }
}
