package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.pipeline.DeleteHandling;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A step that is fit to run, or one part of such a step.
 *
 * @param main the edge of its main output
 * @param outputs by name, the main one first
 * @param deletesSettled false where deletes are expected and only go around by default, which a publisher must not rely on
 * @param origins the chains that it runs in: only one if it has a store, and its own if it is shuffled
 * @param feeders the chains that write its shuffle; none if it has none
 * @param tables by topic
 * @param destinations the other places that it writes
 */
public record PlannedStep(
        StepInput input,
        List<Inlet> inlets,
        Edge main,
        Map<String, StageOutput> outputs,
        DeleteHandling deletes,
        boolean deletesSettled,
        Set<String> origins,
        Set<String> feeders,
        StateDeclarations state,
        TimeEffect timeEffect,
        Map<String, TopicSource> tables,
        Set<WrittenTopic> writtenTopics,
        Set<String> destinations) {
    /** The output by which a step with event-time timers gives up the events that come too late. */
    public static final String LATE = "late";

    /** An edge that the step reads, and what turns its events into those of the step's input. */
    public record Inlet(Edge edge, UnaryOperator<RuntimeEvent> adapter) {}

    public String id() {
        return input.definition().id();
    }

    public boolean isShuffled() {
        return !feeders.isEmpty();
    }

    public boolean hasEventTimers() {
        return state.timers().contains(TimeDomain.EVENT_TIME);
    }

    public boolean hasLateOutput() {
        return hasEventTimers() && outputs.containsKey(LATE);
    }

    public Edge edgeOf(String output) {
        return output.equals(Edge.MAIN) ? main : new Edge(main.step(), output);
    }
}
