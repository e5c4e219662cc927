package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BatchEventProcessor;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.pipeline.DeleteHandling;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import java.util.List;

/** Chooses a step's {@link TableRole} from what its stage has declared. */
final class TableRoles {
    private TableRoles() {}

    /** @throws ConfigurationException if the declarations do not go together */
    static TableRole of(
            StepInput input, StepDeclarations declared, Inputs inputs, Edge main, PipelineDefinition pipeline) {
        TableUse use = declared.tableUse();
        if (!inputs.includeATable() && use.kind != TableRole.Kind.GIVES_TABLE) {
            return TableRole.NONE;
        }
        String id = input.definition().id();
        StateCollector state = declared.state();
        if (use.kind != null) {
            if (use.kind == TableRole.Kind.GIVES_TABLE
                    && (use.rowInputs.isEmpty() ? !state.groups() : !state.isKeyed())) {
                throw new ConfigurationException(
                        "a stage that gives a table needs a partition key, and groupBy for one row for each");
            }
            if (use.kind == TableRole.Kind.PASSES_TABLE && (state.isKeyed() || inputs.named() != null)) {
                throw new ConfigurationException(
                        "a stage that passes a table on has one input, and no partition key or state");
            }
            return new TableRole(use.kind, "", use.rowInputs, null, use.sinkKey.toString(), false);
        }
        if (BatchEventProcessor.class.isAssignableFrom(input.stage().type()) && inputs.named() == null) {
            return TableRole.of(TableRole.Kind.BATCH, "");
        }
        // What it gives is of no one row, so it takes the table as it would a stream of changes.
        if (inputs.named() != null
                || state.groups()
                || !state.timers().isEmpty()
                || (state.isKeyed() && declared.next() != null)) {
            return TableRole.of(TableRole.Kind.GIVES_STREAM, id);
        }
        boolean isLast = main.isPublic()
                && pipeline.steps().stream()
                        .flatMap(other -> other.from().stream())
                        .noneMatch(edge -> Edge.parse(edge).step().equals(main.step()));
        boolean needsDeletes = state.isKeyed()
                || declared.publishes()
                || input.stage().flushes()
                || (input.definition().deletes() == DeleteHandling.DELIVER
                        && Edge.parse(id).output().isEmpty())
                || (isLast && use.outputs == null && declared.wantsDeletes());
        return needsDeletes
                ? new TableRole(TableRole.Kind.HEADS_RUN, id, List.of(""), use.outputs, "", false)
                : new TableRole(
                        TableRole.Kind.IN_RUN,
                        requireNonNullElse(inputs.flow().run(), id),
                        List.of(),
                        use.outputs,
                        "",
                        RecomputedRuns.isRepeatable(input, declared));
    }
}
