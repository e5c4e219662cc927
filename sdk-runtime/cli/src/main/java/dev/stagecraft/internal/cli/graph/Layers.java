package dev.stagecraft.internal.cli.graph;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;

/** Sorts a graph's steps into layers, so that every link leads onwards, and orders each layer so that few links cross. */
final class Layers {
    private static final int SWEEPS = 6;

    /** A step, a link's label, or a place where a link passes through a layer. */
    static final class Slot {
        final int layer;
        final boolean isStep;
        final List<Slot> before = new ArrayList<>();
        final List<Slot> after = new ArrayList<>();
        private int rank = -1;

        private Slot(int layer, boolean isStep) {
            this.layer = layer;
            this.isStep = isStep;
        }
    }

    final List<List<Slot>> layers = new ArrayList<>();
    final Map<String, Slot> steps = new LinkedHashMap<>();
    /** Each link's slots, with both of its steps. */
    final Map<Graph.Link, List<Slot>> routes = new LinkedHashMap<>();

    /** Labels get layers of their own, so that whatever keeps steps apart does the same for them. A link's is its second slot. */
    Layers(Graph graph) {
        Map<String, Integer> depths = depthsOf(graph);
        NavigableSet<Integer> beforeLabels = new TreeSet<>();
        graph.links().stream()
                .filter(link -> !link.label().isEmpty())
                .forEach(link -> beforeLabels.add(depths.get(link.from())));
        for (Graph.Step step : graph.steps()) {
            int depth = requireNonNull(depths.get(step.id()));
            steps.put(step.id(), new Slot(depth + beforeLabels.headSet(depth).size(), true));
        }
        graph.links().forEach(link -> routes.put(link, route(slotOf(link.from()), slotOf(link.to()))));
        steps.values().forEach(this::place);
        untangle();
    }

    Slot slotOf(String step) {
        return requireNonNull(steps.get(step));
    }

    /** A step comes as early as it can, and a source as late. */
    private static Map<String, Integer> depthsOf(Graph graph) {
        Map<String, Integer> depths = new HashMap<>();
        graph.steps().forEach(step -> depths.put(step.id(), 0));
        // Once a query is folded, a link may be listed before those that lead to it.
        Map<String, Integer> before = Map.of();
        while (!depths.equals(before)) {
            before = Map.copyOf(depths);
            graph.links().forEach(link -> depths.merge(link.to(), depths.getOrDefault(link.from(), 0) + 1, Math::max));
        }
        for (Graph.Step step : graph.steps()) {
            if (step.kind() == Graph.Kind.SOURCE) {
                graph.links().stream()
                        .filter(link -> link.from().equals(step.id()))
                        .mapToInt(link -> depths.getOrDefault(link.to(), 1))
                        .min()
                        .ifPresent(first -> depths.put(step.id(), first - 1));
            }
        }
        return depths;
    }

    private static List<Slot> route(Slot from, Slot to) {
        List<Slot> route = new ArrayList<>(List.of(from));
        for (int layer = from.layer + 1; layer <= to.layer; layer++) {
            Slot last = route.get(route.size() - 1);
            Slot next = layer == to.layer ? to : new Slot(layer, false);
            last.after.add(next);
            next.before.add(last);
            route.add(next);
        }
        return route;
    }

    /** Depth first, which leaves a tree without a crossing and in the file's order. */
    private void place(Slot slot) {
        if (slot.rank < 0) {
            while (layers.size() <= slot.layer) {
                layers.add(new ArrayList<>());
            }
            slot.rank = layers.get(slot.layer).size();
            layers.get(slot.layer).add(slot);
            slot.after.forEach(this::place);
        }
    }

    /** Moves each slot towards the mean of its neighbours, to and fro, and keeps the best order that this finds. */
    private void untangle() {
        List<List<Slot>> best = layers.stream().map(List::copyOf).toList();
        long fewest = crossings();
        for (int sweep = 0; sweep < SWEEPS && fewest > 0; sweep++) {
            for (int i = 0; i < layers.size(); i++) {
                if (sweep % 2 == 0) {
                    sort(layers.get(i), slot -> slot.before);
                } else {
                    sort(layers.get(layers.size() - 1 - i), slot -> slot.after);
                }
            }
            long found = crossings();
            if (found < fewest) {
                fewest = found;
                best = layers.stream().map(List::copyOf).toList();
            }
        }
        layers.clear();
        layers.addAll(best);
    }

    private static void sort(List<Slot> layer, Function<Slot, List<Slot>> neighbours) {
        layer.sort(comparingDouble(slot -> neighbours.apply(slot).stream()
                .mapToInt(other -> other.rank)
                .average()
                .orElse(slot.rank)));
        for (int i = 0; i < layer.size(); i++) {
            layer.get(i).rank = i;
        }
    }

    private long crossings() {
        long crossings = 0;
        for (List<Slot> layer : layers) {
            List<Slot> reached = new ArrayList<>();
            for (Slot slot : layer) {
                for (Slot next : slot.after) {
                    crossings += reached.stream()
                            .filter(other -> other.rank > next.rank)
                            .count();
                }
                reached.addAll(slot.after);
            }
        }
        return crossings;
    }
}
