package dev.stagecraft.internal.core.tables;

import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.Entrance;
import dev.stagecraft.internal.core.operators.KeyedStep;
import dev.stagecraft.internal.core.operators.Operator;
import dev.stagecraft.internal.core.operators.RecordRunner;
import dev.stagecraft.internal.core.operators.ShuffleWriter;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TableRole;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the ways by which changes enter the steps of one instance of a chain. */
public record TableEntrances(ChainContext chain, List<RowKeeper> keepers) {
    /**
     * For the changes of an edge in this chain, or of the chain's shuffle.
     *
     * @param operator the step's, or the writer of its shuffle
     * @param keyed null for a writer, and for a step without a partition key
     */
    public ChangeEntrance into(PlannedStep step, Operator operator, @Nullable KeyedStep keyed) {
        CurrentRows current = new CurrentRows(step, keepers, chain);
        boolean isToRoute = step.placesRows() && !step.id().equals(chain.origin());
        if (step.role().keepsRows()) {
            KeeperEntrance entrance = new KeeperEntrance(operator, chain);
            if (mayMerge(step)) {
                return new MergedChanges(entrance, chain.runtime().clock());
            }
            return isToRoute ? new RowRouter(step, entrance, change -> true, current, chain) : entrance;
        }
        if (operator instanceof ShuffleWriter writer) {
            Entrance shuffle = (change, arrival, records) -> records.run(
                    chain.recordOf(change, step.id()),
                    step.id(),
                    arrival,
                    RecordRunner.OnFailure.STOP,
                    () -> writer.inbox().add(change));
            return new RowRouter(step, shuffle, writer::fits, current, chain);
        }
        List<RunEnd> runEnds = keepers.stream()
                .flatMap(keeper ->
                        keeper instanceof RunEnd end && end.step.role().root().equals(step.id())
                                ? Stream.of(end)
                                : Stream.empty())
                .toList();
        StageEntrance entrance = new StageEntrance(
                step,
                operator,
                runEnds,
                keyed == null ? null : new RejectedRows(step, keyed.store(), chain),
                current,
                chain);
        return isToRoute ? new RowRouter(step, entrance, change -> true, current, chain) : entrance;
    }

    /** A stream that is made of a table, or joined to it, would show that changes are missing or come later. */
    private boolean mayMerge(PlannedStep step) {
        return chain.host().mergesChanges()
                && step.role().kind() == TableRole.Kind.SETTLED_ROWS
                && !chain.time().follows(step.id())
                && chain.plan().stepsAfter(step).stream()
                        .map(later -> later.role().kind())
                        .noneMatch(kind -> kind == TableRole.Kind.NONE || kind == TableRole.Kind.GIVES_STREAM);
    }
}
