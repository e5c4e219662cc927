package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.PlanContext;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.expressions.ExpressionCompiler;
import java.util.List;
import java.util.stream.Stream;

/**
 * Spares a run its store where what a row gave can be worked out again from the row as it was. Each step of such a run must never
 * change while the table has rows. So only those of queries, and of steps in several parts, qualify: the user can edit any other
 * with {@code --keep-rows}.
 */
final class RecomputedRuns {
    private RecomputedRuns() {}

    static boolean isRepeatable(StepInput input, StepDeclarations declared) {
        StepDefinition step = input.definition();
        TableUse use = declared.tableUse();
        boolean isFixed = step.partOf() != null
                || declared.next() != null
                || !Edge.parse(step.id()).output().isEmpty();
        return isFixed
                && step.map() == null
                && use.dependencies != null
                && use.outputs == PlanContext.Outputs.AT_MOST_ONE
                && declared.timeEffect().kind() == TimeEffect.Kind.KEEPS
                && Stream.concat(use.dependencies.stream(), declared.outputs().expressions())
                        .allMatch(ExpressionCompiler::isRepeatable);
    }

    static List<PlannedStep> in(List<PlannedStep> steps) {
        return steps.stream()
                .map(step -> needsNoStore(step, steps)
                        ? step.storingNothingAs(TableRole.of(
                                TableRole.Kind.RECOMPUTED_ROWS, step.role().root()))
                        : step)
                .toList();
    }

    private static boolean needsNoStore(PlannedStep end, List<PlannedStep> steps) {
        return end.role().kind() == TableRole.Kind.RUN_ROWS
                && steps.stream()
                        .filter(step -> step.role().isInRun()
                                && step.role().root().equals(end.role().root()))
                        .allMatch(step ->
                                step.role().isRepeatable() && step.outputs().size() == 1)
                && steps.stream()
                        .filter(step -> step.inlets().stream()
                                .anyMatch(inlet -> inlet.edge().equals(end.main())))
                        .allMatch(RecomputedRuns::bearsASecondReplay);
    }

    /**
     * Without a store, two dead letters of one row with the same values cannot be told apart. That does no harm to a reader that
     * sets rows by their keys, or to one that notes its own failures and whose key cannot fail.
     */
    private static boolean bearsASecondReplay(PlannedStep reader) {
        PartitionKey key = reader.state().key();
        return reader.role().kind() == TableRole.Kind.PASSES_TABLE
                || reader.role().keepsRows()
                || reader.role().kind() == TableRole.Kind.IN_RUN
                || (reader.role().isAware()
                        && key != null
                        && (reader.input().definition().partOf() != null
                                || key.expressions().stream().allMatch(KeyExpression.Attribute.class::isInstance)));
    }
}
