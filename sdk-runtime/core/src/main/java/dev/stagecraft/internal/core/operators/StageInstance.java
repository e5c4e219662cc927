package dev.stagecraft.internal.core.operators;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.internal.core.failures.Closing;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.planning.DryRunRole;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.plugins.StageClass;
import dev.stagecraft.internal.core.runtime.Activity;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The life of one instance of a stage. */
public final class StageInstance implements AutoCloseable {

    private final PlannedStep step;
    private final StageClass stage;
    private final StepContext context;
    private final Activity activity;
    private final StepMetrics metrics;
    private @Nullable EventProcessor processor;

    public StageInstance(PlannedStep step, ChainContext chain, @Nullable KeyedStep keyed) {
        this.step = step;
        this.stage = step.input().stage();
        this.context = new StepContext(step, chain, keyed);
        this.activity = chain.activity();
        this.metrics = chain.runtime().metricsOf(step.id());
    }

    public StepContext context() {
        return context;
    }

    EventProcessor processor() {
        return requireNonNull(processor);
    }

    public void init() {
        watched(
                "start",
                () -> call("could not start", () -> {
                    processor = step.inDryRun() == DryRunRole.REPLACED
                            ? new StandIn(passesEventsOn(step))
                            : stage.instantiate();
                    processor.init(context, step.input().definition().with().flatten());
                }));
    }

    void abortRecord() {
        call("could not drop a failed record", () -> processor().onRecordAbort());
    }

    public void flush() {
        long startedAt = System.nanoTime();
        try {
            watched("flush", () -> call("could not flush", () -> processor().flush()));
        } finally {
            metrics.spent(System.nanoTime() - startedAt);
        }
    }

    @Override
    public void close() {
        EventProcessor started = processor;
        processor = null;
        if (started != null) {
            watched(
                    "close",
                    () -> Closing.all(
                            Stream.<AutoCloseable>concat(Stream.of(started::close), context.leases())
                                    .map(part -> () -> stage.run(part::close)),
                            "step \"" + step.id() + "\" could not close"));
        }
    }

    /** Whether a step's output is its input, so that it can be left out. */
    public static boolean passesEventsOn(PlannedStep step) {
        return step.input().stage().declaration().outputSpec().strip().equals("*");
    }

    /** Takes the place of a sink in a dry run. */
    private record StandIn(boolean passesOn) implements EventProcessor {
        @Override
        public @Nullable Event processEvent(Event event) {
            return passesOn ? event : null;
        }
    }

    private void watched(String purpose, Runnable call) {
        activity.begin(step.id(), purpose);
        try {
            call.run();
        } finally {
            activity.end();
        }
    }

    private void call(String failure, StageClass.Call call) {
        try {
            stage.run(call);
        } catch (Exception e) {
            throw RunFailedException.of("step \"" + step.id() + "\" " + failure, e);
        }
    }
}
