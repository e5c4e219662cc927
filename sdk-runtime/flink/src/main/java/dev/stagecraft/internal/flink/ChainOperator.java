package dev.stagecraft.internal.flink;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.chain.Chain;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.HangWatch;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.state.MemoryStore;
import dev.stagecraft.internal.core.state.SortedStepStore;
import dev.stagecraft.internal.core.state.StepStore;
import dev.stagecraft.internal.core.surroundings.SharedObjects;
import dev.stagecraft.internal.core.time.Watermarks;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** One chain as an operator: its life, its metrics, and what must happen before a watermark or a barrier passes. */
abstract class ChainOperator<T> extends AbstractStreamOperator<Row> implements OneInputStreamOperator<T, Row> {
    private static final long serialVersionUID = 1;

    final String origin;
    private final Blueprint blueprint;
    private transient SharedObjects.@Nullable Lease<SharedPipeline> lease;
    private transient @Nullable HangWatch watch;
    private transient @Nullable Chain chain;
    private transient boolean wakeUpIsSet;
    private transient long wakeUpAt;

    /** How far the chain's outputs may lie behind its input's watermark, in milliseconds. */
    private transient long delay;

    private transient volatile long watermark;

    ChainOperator(Blueprint blueprint, String origin) {
        this.blueprint = blueprint;
        this.origin = origin;
    }

    /** Called before the chain opens. */
    abstract void prepare(Plan plan) throws Exception;

    /** For a batch step, whose waiting events are run before each snapshot, and so need no state of Flink's. */
    StepStore openStore(String step, Set<String> states) {
        return new SortedStepStore(new MemoryStore());
    }

    abstract void take(StreamRecord<T> element);

    /** Fires what a watermark makes due. */
    void advanceTo(Watermark watermark) throws Exception {}

    final Chain chain() {
        return requireNonNull(chain);
    }

    final int subtask() {
        return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    }

    @Override
    public void open() throws Exception {
        SharedObjects.Lease<SharedPipeline> shared =
                SharedPipeline.acquire(getRuntimeContext().getJobInfo().getJobId(), blueprint);
        lease = shared;
        PipelineRuntime runtime = shared.value().runtime().withOwnMetrics();
        watermark = Long.MIN_VALUE;
        publishMetrics(runtime);
        prepare(runtime.plan());
        delay = runtime.plan().stepsIn(origin).stream()
                .mapToLong(step -> step.timeEffect().delay().plusNanos(999_999).toMillis())
                .sum();
        watch = new HangWatch(runtime);
        chain = Chain.open(runtime, origin, new OperatorHost(shared.value(), output, subtask(), this::openStore));
    }

    /** Also those of the shuffled steps that it feeds, since an event whose key fails is counted here. */
    private void publishMetrics(PipelineRuntime runtime) {
        Plan plan = runtime.plan();
        Set<String> own = new HashSet<>(Set.of(origin));
        Stream.concat(plan.stepsIn(origin).stream(), plan.shufflesAfter(origin).stream())
                .forEach(step -> own.add(step.id()));
        MetricGroup ours = getMetricGroup().addGroup("stagecraft");
        runtime.metrics().forEach((step, counts) -> {
            if (own.contains(step)) {
                MetricGroup group = ours.addGroup("step", step);
                counts.publishTo((name, count) -> group.counter(name.replace('.', '_'), new CountView(count)));
                if (runtime.plan().time().isUsed()) {
                    group.gauge("watermark", () -> watermark);
                }
            }
        });
    }

    @Override
    public final void processElement(StreamRecord<T> element) {
        take(element);
        wakeUpForBatches();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if the callback throws.
    final void wakeUpForBatches() {
        long due = chain().nextDue();
        if (due != Long.MAX_VALUE && (!wakeUpIsSet || due < wakeUpAt)) {
            wakeUpIsSet = true;
            wakeUpAt = due;
            getProcessingTimeService().registerTimer(due, time -> {
                wakeUpIsSet &= time != wakeUpAt;
                chain().tick();
                wakeUpForBatches();
            });
        }
    }

    @Override
    public final void processWatermark(Watermark input) throws Exception {
        watermark = input.getTimestamp();
        advanceTo(input);
        // Events that stayed behind would be late for whatever comes next.
        chain().emptyBatches();

        if (watermark == Long.MAX_VALUE) {
            super.processWatermark(input);
        } else {
            output.emitWatermark(new Watermark(Watermarks.plus(watermark, -delay)));
        }
    }

    @Override
    public final void prepareSnapshotPreBarrier(long checkpoint) {
        settle();
    }

    @Override
    public final void finish() {
        settle();
    }

    void settle() {
        chain().emptyBatches();
        chain().flush();
    }

    @Override
    public final void close() throws Exception {
        try {
            Optional.ofNullable(chain).ifPresent(Chain::close);
        } finally {
            Optional.ofNullable(watch).ifPresent(HangWatch::close);
            super.close();
            if (lease != null) {
                lease.release();
            }
        }
    }

    /** Flink's reporters only read it. */
    private record CountView(LongSupplier count) implements Counter {
        @Override
        public long getCount() {
            return count.getAsLong();
        }

        @Override
        public void inc() {
            inc(1);
        }

        @Override
        public void dec() {
            inc(-1);
        }

        @Override
        public void dec(long amount) {
            inc(-amount);
        }

        @Override
        public void inc(long amount) {
            throw new UnsupportedOperationException("only the step counts");
        }
    }
}
