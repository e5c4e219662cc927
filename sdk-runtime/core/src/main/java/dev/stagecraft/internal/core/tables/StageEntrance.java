package dev.stagecraft.internal.core.tables;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.core.events.RowIds;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.operators.Arrival;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.Operator;
import dev.stagecraft.internal.core.operators.RecordRunner;
import dev.stagecraft.internal.core.operators.RecordRunner.OnFailure;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TableRole;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The way into a stage, and into the run that it may head. A change that fails comes again as a delete of the row that was. */
final class StageEntrance implements ChangeEntrance {
    private final PlannedStep step;
    private final Operator operator;
    private final ChainContext chain;
    private final List<RunEnd> runEnds;
    private final @Nullable RejectedRows rejected;
    private final CurrentRows current;

    /** Whether the stage keeps state that would be wrong without a delete. */
    private final boolean needsDeletes;

    StageEntrance(
            PlannedStep step,
            Operator operator,
            List<RunEnd> runEnds,
            @Nullable RejectedRows rejected,
            CurrentRows current,
            ChainContext chain) {
        this.step = step;
        this.operator = operator;
        this.chain = chain;
        this.runEnds = runEnds;
        this.rejected = rejected;
        this.current = current;
        this.needsDeletes = rejected != null && step.role().isAware();
    }

    @Override
    public void enter(RuntimeEvent change, Arrival arrival, RecordRunner records) {
        boolean moves = change.row().peer() != null;
        if (moves && change.isDelete()) {
            tellOfMove(change, RowMark.Signal.LEAVES, arrival, records);
        }
        if (rejected == null || rejected.lastOf(change) == null) {
            offer(change, arrival, records);
        } else {
            rejected.remove(change);
            if (!change.isDelete()) {
                offer(change.marked(change.row().after(null)), arrival, records);
            }
        }
        if (moves && !change.isDelete()) {
            tellOfMove(change, RowMark.Signal.ARRIVED, arrival, records);
        }
    }

    @Override
    public void replay(RuntimeEvent change, Letter letter, RecordRunner records) {
        RuntimeEvent latest = rejected == null ? current.latestOf(change, letter) : rejected.lastOf(change);
        if (latest != null
                && latest.envelope()
                        .position()
                        .address()
                        .equals(letter.position().address())) {
            if (rejected != null) {
                rejected.remove(latest);
            }
            records.enter(this, latest, Arrival.NO_CHANNEL);
        }
    }

    private void offer(RuntimeEvent change, Arrival arrival, RecordRunner records) {
        if (run(
                change,
                true,
                change.isDelete() && needsDeletes ? OnFailure.STOP : OnFailure.POLICY_OR_SKIP,
                arrival,
                records)) {
            return;
        }
        if (rejected != null) {
            rejected.add(change);
        }
        RuntimeEvent before = change.row().before();
        RuntimeEvent delete = change.isDelete() || before == null
                ? change
                : before.deletedBy(change, change.row().at(change.row().location(), null));
        boolean isTakenBack = !change.isDelete()
                && (before == null
                        || run(delete, true, needsDeletes ? OnFailure.STOP : OnFailure.IGNORE, arrival, records));
        if (!isTakenBack && !runEnds.isEmpty()) {
            run(delete, false, OnFailure.STOP, arrival, records);
        }
    }

    /** @param showsStage false to tell only the ends of the run */
    private boolean run(
            RuntimeEvent change, boolean showsStage, OnFailure onFailure, Arrival arrival, RecordRunner records) {
        return records.run(chain.recordOf(change, step.id()), step.id(), arrival, onFailure, () -> {
            runEnds.forEach(end -> end.expect(change));
            if (showsStage && !(change.isDelete() && step.role().kind() == TableRole.Kind.IN_RUN)) {
                operator.inbox().add(change);
            }
        });
    }

    /** Tells the {@link SettledRows} after the step about the row that is named after this one alone. */
    private void tellOfMove(RuntimeEvent change, RowMark.Signal signal, Arrival arrival, RecordRunner records) {
        String input = step.input().view().inputOf(change);
        List<String> namers = step.role().rowInputs();
        if (!namers.contains(input)) {
            return;
        }
        List<byte @Nullable []> ids = new ArrayList<>();
        namers.forEach(namer -> ids.add(namer.equals(input) ? change.row().id() : null));
        RowMark move = new RowMark(
                RowIds.of(ids), null, change.row().location(), change.row().peer(), signal);
        for (PlannedStep giver :
                step.role().isInRun() ? runEnds.stream().map(end -> end.step).toList() : List.of(step)) {
            EventSpec spec = requireNonNull(giver.shapes().get(Edge.MAIN)).spec();
            records.passOn(step.id(), giver.main(), RuntimeEvent.bareDelete(spec, change, move), arrival);
        }
    }
}
