package dev.stagecraft.internal.flink;

import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.state.StepStore;
import java.time.Duration;
import java.util.Set;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** The chain after a shuffle, whose first step has Flink's keyed state and timers. */
@SuppressWarnings("NullAway.Init") // Flink opens an operator before it calls it.
final class ShuffledOperator extends ChainOperator<Tuple2<String, byte[]>> implements Triggerable<String, String> {
    private static final long serialVersionUID = 1;

    private transient StepSnapshot snapshot;
    private transient Alarms alarms;
    private transient FlinkStepStore store;
    private transient boolean isKeyed;
    private transient Duration delay;

    ShuffledOperator(Blueprint blueprint, String step) {
        super(blueprint, step);
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        snapshot = new StepSnapshot(origin, context.getOperatorStateStore());
    }

    @Override
    void prepare(Plan plan) {
        snapshot.takeOver(plan);
        isKeyed = plan.stepsIn(origin).get(0).state().key() != null;
        delay = plan.stepsIn(origin).get(0).timeEffect().delay();
        alarms = new Alarms(getInternalTimerService("timers", StringSerializer.INSTANCE, this), this);
    }

    @Override
    public void open() throws Exception {
        super.open();
        chain().advanceTo(snapshot.eventTime());
    }

    @Override
    StepStore openStore(String step, Set<String> states) {
        if (isKeyed && !step.equals(origin) && states.contains(PlannedStep.ROWS)) {
            // Its rows stay under the key that their chain was shuffled by.
            return new FlinkStepStore(step + " ", states, getKeyedStateStore(), this, alarms, snapshot::eventTime);
        }
        if (!isKeyed || !step.equals(origin)) {
            return super.openStore(step, states);
        }
        store = new FlinkStepStore("state ", states, getKeyedStateStore(), this, alarms, snapshot::eventTime);
        return store;
    }

    private void ring(Alarm alarm, byte[] key) {
        store.ring(alarm, key);
        chain().tick();
    }

    @Override
    void take(StreamRecord<Tuple2<String, byte[]>> element) {
        chain().receive(element.getValue().f1);
    }

    @Override
    void advanceTo(Watermark watermark) throws Exception {
        if (watermark.getTimestamp() == Long.MAX_VALUE) {
            if (!alarms.ringAll(this::ring, delay) && delay.isZero()) {
                LOG.warn("Step \"{}\" set timers beyond the end of the input, and those do not fire", origin);
            }
            return;
        }
        getTimeServiceManager().orElseThrow().advanceWatermark(watermark);
        snapshot.reach(Alarms.eventTimeAt(watermark));
        chain().advanceTo(snapshot.eventTime());
    }

    @Override
    public void onEventTime(InternalTimer<String, String> timer) {
        ring(Alarms.alarmOf(timer.getNamespace()), ByteText.toBytes(timer.getKey()));
    }

    @Override
    public void onProcessingTime(InternalTimer<String, String> timer) {
        onEventTime(timer);
        wakeUpForBatches();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        snapshot.save(subtask() == 0);
    }
}
