package dev.stagecraft.internal.core.time;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.host.Channels;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TimePlan;
import dev.stagecraft.internal.core.progress.Survey;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.state.ReceivedWatermarks;
import dev.stagecraft.internal.core.state.StepStore;
import dev.stagecraft.internal.core.stored.StoredEvents;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The {@linkplain Watermarks watermarks} within one instance of a chain. It holds only the steps that lead to an
 * event-time timer, and none on a host that has watermarks of its own.
 */
public final class ChainTime {
    /** A source, a step, or the writer of a later step's shuffle. */
    private static final class Node {
        final List<Node> inputs = new ArrayList<>();
        LongUnaryOperator hold = LongUnaryOperator.identity();
        long delay;
        long output = Watermarks.NONE;

        @Nullable
        OutputTime own;

        @Nullable
        AtomicLong gauge;
    }

    private final PipelineRuntime runtime;
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final List<Node> inOrder;
    private final Map<String, OutputTime> outputs = new HashMap<>();
    private final Set<String> sourceChannels = new HashSet<>();
    private final String origin;
    private @Nullable ReceivedWatermarks received;

    public ChainTime(PipelineRuntime runtime, String origin, Host host) {
        this.runtime = runtime;
        this.origin = origin;
        host.channels().ifPresent(channels -> build(host, channels));
        this.inOrder = List.copyOf(nodes.values());
    }

    /** The name by which the steps after a shuffle know a task that feeds it. */
    public static String channelOf(String origin, int partition) {
        return origin + ":" + partition;
    }

    private void build(Host host, Channels channels) {
        Plan plan = runtime.plan();
        TimePlan time = plan.time();
        TaskNotes restored = channels.restoredNotes();
        Optional<PlannedStep> shuffled = plan.shuffleOf(origin);
        if (shuffled.isEmpty() && time.isFollowed(origin)) {
            nodes.put(origin, new Node());
        }
        for (PlannedStep step : plan.steps()) {
            boolean runsHere = step.origins().contains(origin);
            if (runsHere
                    ? time.readsWatermark(step) || time.isFollowed(step.id())
                    : time.readsWatermark(step) && time.sendersTo(step).contains(origin)) {
                nodes.put(step.id(), nodeOf(step, runsHere));
            }
        }
        nodes.forEach((id, node) -> {
            if (runsHere(id)) {
                node.own = time.originOf(id)
                        .map(found -> new OutputTime(found, runtime.clock(), restored))
                        .orElse(null);
                Optional.ofNullable(node.own).ifPresent(own -> outputs.put(id, own));
            }
        });
        shuffled.ifPresentOrElse(
                step -> listenTo(step, host, channels),
                () -> restored.byChannel().keySet().stream()
                        .filter(name -> !name.equals(TaskNotes.WHOLE_TASK))
                        .forEach(name -> open(name, Map.of())));
    }

    /** False for the writer of a shuffle, whose step is in another chain. */
    private boolean runsHere(String id) {
        return id.equals(origin)
                || runtime.plan().stepsIn(origin).stream()
                        .anyMatch(step -> step.id().equals(id));
    }

    private Node nodeOf(PlannedStep step, boolean runsHere) {
        Node node = new Node();
        node.delay = runsHere ? step.timeEffect().delay().toNanos() : 0;
        runtime.plan().time().inputsOf(step).stream()
                .filter(input -> nodes.containsKey(input) && runsHere(input))
                .forEach(input -> node.inputs.add(requireNonNull(nodes.get(input))));
        return node;
    }

    private void listenTo(PlannedStep step, Host host, Channels channels) {
        List<String> senders = runtime.plan().time().sendersTo(step).stream()
                .flatMap(feeder ->
                        IntStream.range(0, channels.instancesOf(feeder)).mapToObj(task -> channelOf(feeder, task)))
                .toList();
        outputs.values().forEach(own -> senders.forEach(sender -> own.open(sender, Watermarks.NONE)));
        if (runtime.plan().time().readsWatermark(step)) {
            StepStore store = host.state()
                    .orElseThrow()
                    .open(step.id(), step.state().states().keySet());
            received = new ReceivedWatermarks(store.unkeyed(), senders);
        }
    }

    /** Whether it keeps the watermark of a step's input. */
    public boolean follows(String step) {
        return nodes.containsKey(step);
    }

    /** Null unless a watermark starts at this source or step. */
    public @Nullable OutputTime outputOf(String id) {
        return outputs.get(id);
    }

    /** @param hold is told the watermark of the step's input, and gives the earliest time that the step may still give */
    public void onWatermark(String step, LongUnaryOperator hold) {
        Optional.ofNullable(nodes.get(step)).ifPresent(node -> node.hold = hold);
    }

    /** Has the steps' watermarks reported, until {@link #close}. */
    public void publish() {
        nodes.forEach(
                (id, node) -> node.gauge = runsHere(id) ? runtime.metricsOf(id).trackWatermark() : null);
    }

    /** See {@code Chain.openChannel}. */
    public void open(String channel, Map<String, Long> firstTimes) {
        if (!outputs.isEmpty() && sourceChannels.add(channel)) {
            outputs.forEach((id, own) -> own.open(channel, firstTimes.getOrDefault(id, Watermarks.NONE)));
        }
    }

    public void close(String channel) {
        sourceChannels.remove(channel);
        outputs.values().forEach(own -> own.close(channel));
    }

    /** One that an earlier form of the pipeline left in the shuffle is of no use now. */
    public void receive(byte[] watermark) {
        if (received != null) {
            received.add(watermark);
        }
    }

    /** Takes the watermark that an event has brought, and says whether the chain's has moved. */
    public boolean receive(StoredEvents.Stored event) {
        return received != null && received.reach(event.channel(), event.watermark());
    }

    public boolean hasOrigins() {
        return !outputs.isEmpty();
    }

    public void hear(Survey survey) {
        outputs.values().forEach(own -> own.hear(survey));
    }

    /** Brings every step's watermark up to date. Only between records. */
    public void propagate() {
        for (Node node : inOrder) {
            long input = inputOf(node);
            long kept = Watermarks.plus(node.hold.applyAsLong(input), -node.delay);
            node.output = node.own == null ? kept : node.own.watermark(kept);
            if (node.gauge != null) {
                node.gauge.lazySet(input == Watermarks.NONE ? node.output : input);
            }
        }
    }

    private long inputOf(Node node) {
        if (node.inputs.isEmpty()) {
            return received != null && node == inOrder.get(0) ? received.lowest() : Watermarks.NONE;
        }
        long lowest = Long.MAX_VALUE;
        for (Node input : node.inputs) {
            lowest = Math.min(lowest, input.output);
        }
        return lowest;
    }

    public void addNotes(TaskNotes notes) {
        outputs.values().forEach(own -> own.addNotes(notes));
    }

    public void close() {
        nodes.forEach((id, node) -> Optional.ofNullable(node.gauge).ifPresent(runtime.metricsOf(id)::untrackWatermark));
    }
}
