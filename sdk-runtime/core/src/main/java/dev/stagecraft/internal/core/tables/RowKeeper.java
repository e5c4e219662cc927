package dev.stagecraft.internal.core.tables;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.metrics.StepTimer;
import dev.stagecraft.internal.core.operators.Arrival;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.Operator;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TableRole;
import dev.stagecraft.internal.core.state.PendingWrites;
import dev.stagecraft.internal.core.state.StateAddress;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredEvents;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One of the host's own steps. It knows each row, and so gives exact changes: each knows the row as it was, and none is idle. */
public abstract class RowKeeper implements Operator {
    final PlannedStep step;
    final StoredEvents form;
    final PendingWrites writes;

    private final ChainContext chain;
    private final List<RuntimeEvent> inbox = new ArrayList<>();
    private final List<Consumer<RuntimeEvent>> readers;
    private final StepMetrics metrics;
    private final StepTimer timer;
    private final boolean isKeyedByRow;

    private int given;
    private int lastLength;

    RowKeeper(PlannedStep step, ChainContext chain) {
        this.step = step;
        this.chain = chain;
        this.form = new StoredEvents(step.input().upstream(), chain.plan()::keysOf);
        this.writes = new PendingWrites(chain.openStore(step));

        this.readers = chain.wiring().readersOf(step.main());
        this.metrics = chain.runtime().metricsOf(step.id());
        this.timer = new StepTimer(metrics);
        this.isKeyedByRow = requireNonNull(step.input().upstream().table()).inEventKey()
                && step.role().kind() != TableRole.Kind.REKEYED_ROWS;
    }

    /** @param operators gives those of the earlier steps, by id */
    public static RowKeeper of(PlannedStep step, ChainContext chain, Function<String, Operator> operators) {
        return switch (step.role().kind()) {
            case SOURCE_ROWS -> new SourceRows(step, chain);
            case RUN_ROWS -> new RunRows(step, chain);
            case RECOMPUTED_ROWS -> new RecomputedRows(step, chain, operators);
            default -> new SettledRows(step, chain);
        };
    }

    /** The row as this step's readers were last given it; null if there is none. */
    abstract @Nullable RuntimeEvent rowOf(byte[] id);

    abstract void take(List<RuntimeEvent> events);

    boolean hasWork() {
        return !inbox.isEmpty();
    }

    @Override
    public final String id() {
        return step.id();
    }

    @Override
    public final List<RuntimeEvent> inbox() {
        return inbox;
    }

    @Override
    public final void run(Arrival arrival) {
        if (hasWork()) {
            timer.start();
            try {
                take(inbox);
            } finally {
                timer.stop();
            }
        }
    }

    @Override
    public final void recordPassed(Arrival arrival) {
        if (hasWork()) {
            metrics.done(inbox.size(), given, 0, Math.max(0, inbox.size() - given));
            writes.commit();
            clear();
        }
    }

    @Override
    public final void recordFailed() {
        writes.discard();
        clear();
    }

    void clear() {
        inbox.clear();
        given = 0;
    }

    final @Nullable Unpacker read(byte[] id) {
        byte[] stored = writes.get(StateAddress.ofHost(PlannedStep.ROWS, id));
        return stored == null ? null : Unpacker.versioned(StoredForm.ROW, stored);
    }

    /** @param content null to forget the row */
    final void write(byte[] id, @Nullable UnaryOperator<Packer> content) {
        byte[] stored = content == null
                ? null
                : content.apply(Packer.versioned(StoredForm.ROW, lastLength)).toBytes();
        lastLength = stored == null ? lastLength : stored.length;
        writes.put(StateAddress.ofHost(PlannedStep.ROWS, id), stored);
    }

    final Packer pack(Packer out, @Nullable RuntimeEvent row) {
        return row == null ? out.flag(false) : form.pack(out.flag(true), row);
    }

    final @Nullable RuntimeEvent unpack(Unpacker in) {
        return in.flag() ? form.unpack(in) : null;
    }

    /** Tells the readers what has become of a row, if anything, and gives the row that they now have. */
    final @Nullable RuntimeEvent change(
            RowMark row, @Nullable RuntimeEvent old, @Nullable RuntimeEvent now, RuntimeEvent cause) {
        if (old != null && now != null && old.isSameRowAs(now)) {
            return old;
        }
        RuntimeEvent before = old == null ? null : old.marked(row);
        // A sink would leave the row under its old key, should a stage have changed that unannounced.
        if (before != null && (now == null || (isKeyedByRow && !Values.equal(before.getKey(), now.getKey())))) {
            give(before.deletedBy(cause, row.after(before)));
            before = null;
        }
        if (now != null) {
            give(now.marked(row.after(before)));
        }
        return now;
    }

    private void give(RuntimeEvent change) {
        given++;
        chain.report(step.main(), change);
        readers.forEach(reader -> reader.accept(change));
    }
}
