package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.pipeline.DeleteHandling;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.yaml.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A step that is fit to run, or one part of such a step.
 *
 * @param edges of its outputs, by name
 * @param outputs by name, the main one first
 * @param deletesSettled false where deletes are expected and only go around by default, which a publisher must not rely on
 * @param origins the chains that it runs in: only one if it has a store, and its own if it is shuffled
 * @param feeders the chains that write its shuffle; none if it has none
 * @param tables by topic
 * @param destinations the other places that it writes
 * @param shapes of its outputs, by name
 */
public record PlannedStep(
        StepInput input,
        List<Inlet> inlets,
        Map<String, Edge> edges,
        Map<String, StageOutput> outputs,
        DeleteHandling deletes,
        boolean deletesSettled,
        Set<String> origins,
        Set<String> feeders,
        StateDeclarations state,
        TimeEffect timeEffect,
        Map<String, TopicSource> tables,
        Set<WrittenTopic> writtenTopics,
        Set<String> destinations,
        DryRunRole inDryRun,
        TableRole role,
        Map<String, Shape> shapes,
        List<Problem> warnings) {
    /** The output by which a step with event-time timers gives up the events that come too late. */
    public static final String LATE = "late";

    /** The state in which a step with a partition key notes the rows of a table that it has failed on. */
    public static final String REJECTED = "(rejected)";

    /** The states of a step that {@linkplain TableRole#keepsRows keeps rows}. */
    public static final String ROWS = "rows";

    public static final String DELETED_ROWS = "deleted rows";

    /** How the events of an edge reach a step. */
    public enum Delivery {
        /** Within the record that gave them. */
        FUSED,
        /** Each as a record of its own, as what a step on a table has stored must stand whatever comes after it. */
        DETACHED,
        /** Likewise, as changes of rows. */
        CHANGES
    }

    /** An edge that the step reads, and what turns its events into those of the step's input. */
    public record Inlet(Edge edge, UnaryOperator<RuntimeEvent> adapter, Delivery delivery) {}

    public String id() {
        return input.definition().id();
    }

    public boolean isShuffled() {
        return !feeders.isEmpty();
    }

    /** Whether it takes a table by a partition key of its own, between whose values a row can move. */
    public boolean placesRows() {
        return state.key() != null
                && role.kind() != TableRole.Kind.NONE
                && (!role.keepsRows() || role.kind() == TableRole.Kind.REKEYED_ROWS);
    }

    public boolean hasEventTimers() {
        return state.timers().contains(TimeDomain.EVENT_TIME);
    }

    public boolean hasLateOutput() {
        return hasEventTimers() && outputs.containsKey(LATE);
    }

    public Edge edgeOf(String output) {
        return requireNonNull(edges.get(output));
    }

    public Edge main() {
        return edgeOf(Edge.MAIN);
    }

    PlannedStep withEdges(UnaryOperator<Edge> renamed) {
        Map<String, Edge> own = new LinkedHashMap<>(edges);
        own.replaceAll((name, edge) -> renamed.apply(edge));
        return new PlannedStep(
                input,
                inlets.stream()
                        .map(inlet -> new Inlet(renamed.apply(inlet.edge()), inlet.adapter(), inlet.delivery()))
                        .toList(),
                own,
                outputs,
                deletes,
                deletesSettled,
                origins,
                feeders,
                state,
                timeEffect,
                tables,
                writtenTopics,
                destinations,
                inDryRun,
                role,
                shapes,
                warnings);
    }

    PlannedStep storingNothingAs(TableRole other) {
        return new PlannedStep(
                input,
                inlets,
                edges,
                outputs,
                deletes,
                deletesSettled,
                origins,
                feeders,
                new StateDeclarations(null, Map.of(), Set.of(), null),
                timeEffect,
                tables,
                writtenTopics,
                destinations,
                inDryRun,
                other,
                shapes,
                warnings);
    }

    /** Whether that is a table which the host reads ahead of the step's streams. */
    public boolean isReadFirst(Inlet inlet) {
        return input.readsTablesFirst() && inlet.delivery() == Delivery.CHANGES;
    }
}
