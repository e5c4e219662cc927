package dev.stagecraft.internal.core.operators;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RowIds;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TableRole;
import dev.stagecraft.internal.core.stored.SortKeys;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says which row of a table, if any, each output of a stage is. */
final class RowMarker {
    /** An input, and how many rows it has given to each output. */
    private record Giver(RuntimeEvent event, Map<Edge, Integer> given) {}

    private final PlannedStep step;
    private final TableRole role;
    private final @Nullable KeyedStep keyed;

    private @Nullable Giver first;
    private @Nullable Giver giver;

    RowMarker(PlannedStep step, @Nullable KeyedStep keyed) {
        this.step = step;
        this.role = step.role();
        this.keyed = keyed;
    }

    void hold(RuntimeEvent event) {
        if (role.isInRun()) {
            giver = new Giver(event, new HashMap<>());
            first = requireNonNullElse(first, giver);
        }
    }

    /** What a stage makes of a whole record counts as its first event's, whose id is the same however many follow. */
    void holdRecord() {
        giver = first;
    }

    void letGo() {
        first = null;
        giver = null;
    }

    /** Null for what a table has no use for. */
    @Nullable
    RuntimeEvent mark(Edge edge, StageOutput output, RuntimeEvent event) {
        if (role.isInRun()) {
            // The host knows what a deleted row had given.
            return event.isDelete() || requireNonNull(giver).event().isDelete()
                    ? null
                    : numbered(giver, edge, output, event);
        }
        if (event.envelope().row() == null && role.kind() != TableRole.Kind.GIVES_TABLE) {
            return event;
        }
        boolean isMain = edge.equals(step.main());
        if (isMain && role.kind() == TableRole.Kind.PASSES_TABLE) {
            return event;
        }
        return event.marked(isMain && role.kind() == TableRole.Kind.GIVES_TABLE ? named(event) : null);
    }

    private RuntimeEvent numbered(Giver from, Edge edge, StageOutput output, RuntimeEvent event) {
        int number = from.given().merge(edge, 1, Integer::sum) - 1;
        byte[] id = from.event().row().id();
        boolean several = role.outputs() == PlanContext.Outputs.SEVERAL;
        if (number > 0 && role.outputs() == PlanContext.Outputs.AT_MOST_ONE) {
            throw new ConfigurationException("the stage declares at most one output for an event, and gave a second");
        }
        Envelope marked = event.envelope()
                .withRow(RowMark.of(several || number > 0 ? RowIds.numbered(id, step.id(), number, !several) : id));
        return event.in(
                several && output.numbersKeys()
                        ? marked.withKey(MessageKey.of(Struct.of(
                                output.keyType().getFields(), from.event().getKey(), number)))
                        : marked);
    }

    private RowMark named(RuntimeEvent event) {
        if (role.rowInputs().isEmpty()) {
            return RowMark.of(
                    RowIds.of(new SortKeys().add(event.getKey(), false).toBytes()));
        }
        RowMark row = event.envelope().row();
        if (row == null) {
            throw new ConfigurationException("the stage must say which row a timer's output is, with EventBuilder.row");
        }
        return RowMark.of(row.id()).at(requireNonNull(keyed).state.key(), null);
    }
}
