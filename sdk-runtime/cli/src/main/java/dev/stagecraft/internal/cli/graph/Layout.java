package dev.stagecraft.internal.cli.graph;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.cli.graph.Layers.Slot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Gives each step and link its place, in pixels. It works along the flow and across it, and turns those into x and y. */
final class Layout {
    private static final int MARGIN = 12;
    private static final int PASSAGE = 8;
    private static final int WIDEST_LABEL = 160;
    private static final int ROUNDS = 8;

    record Point(double x, double y) {}

    /** Neighbours in a layer that touch, and so move as one. */
    private record Cluster(double sumOfWishes, int size) {
        double place() {
            return sumOfWishes / size;
        }
    }

    private final Layers layers;
    private final boolean right;
    private final Point box;
    private final double[] starts;
    private final double[] ends;
    private final Map<Slot, Point> labels = new HashMap<>();
    private final Map<Slot, Double> centres = new HashMap<>();

    /** @param box the width and height of each step's */
    Layout(Graph graph, Direction direction, Point box) {
        this.layers = new Layers(graph);
        this.right = direction == Direction.RIGHT;
        this.box = box;
        layers.routes.forEach((link, route) -> {
            if (!link.label().isEmpty()) {
                labels.put(route.get(1), sizeOfLabel(link));
            }
        });
        this.starts = new double[layers.layers.size()];
        this.ends = new double[starts.length];
        for (int i = 0; i < starts.length; i++) {
            starts[i] = i == 0 ? MARGIN : ends[i - 1] + gapBefore(i);
            ends[i] = starts[i]
                    + layers.layers.get(i).stream()
                            .mapToDouble(this::lengthOf)
                            .max()
                            .orElse(0);
        }
        spread();
    }

    static List<String> linesOfLabel(Graph.Link link) {
        return Lettering.SMALL.wrap(link.label(), WIDEST_LABEL);
    }

    static Point sizeOfLabel(Graph.Link link) {
        List<String> lines = linesOfLabel(link);
        return new Point(
                Math.ceil(Lettering.SMALL.widthOf(lines)) + 12, lines.size() * Lettering.SMALL.lineHeight() + 4.0);
    }

    /** The top left corner of a link's label. */
    Point cornerOfLabel(Graph.Link link) {
        return cornerOf(requireNonNull(layers.routes.get(link)).get(1));
    }

    /** The drawing's width and height. */
    Point size() {
        double across = centres.keySet().stream()
                .mapToDouble(slot -> centreOf(slot) + breadthOf(slot) / 2)
                .max()
                .orElseThrow();
        return point(ends[ends.length - 1] + MARGIN, across + MARGIN);
    }

    /** The top left corner of a step's box. */
    Point cornerOf(String step) {
        return cornerOf(layers.slotOf(step));
    }

    private Point cornerOf(Slot slot) {
        return point(
                (starts[slot.layer] + ends[slot.layer] - lengthOf(slot)) / 2, centreOf(slot) - breadthOf(slot) / 2);
    }

    /** In pairs: where the link leaves one layer, and where it enters the next. */
    List<Point> pointsOf(Graph.Link link) {
        List<Slot> route = requireNonNull(layers.routes.get(link));
        List<Point> points = new ArrayList<>();
        for (int i = 1; i < route.size(); i++) {
            points.add(point(ends[route.get(i - 1).layer], centreOf(route.get(i - 1))));
            points.add(point(starts[route.get(i).layer], centreOf(route.get(i))));
        }
        return points;
    }

    /** Wider where links fan out, and narrower beside labels, which have a gap on either side. */
    private double gapBefore(int layer) {
        List<Slot> before = layers.layers.get(layer - 1);
        List<Slot> after = layers.layers.get(layer);
        if (after.stream().anyMatch(labels::containsKey)) {
            return after.size() > before.size() ? 40 : 14;
        }
        if (before.stream().anyMatch(labels::containsKey)) {
            return after.size() == before.size() ? 22 : 40;
        }
        return before.size() + after.size() > 2 ? 48 : 34;
    }

    private void spread() {
        for (int round = 0; round <= ROUNDS; round++) {
            for (int i = 0; i < starts.length; i++) {
                if (round % 2 == 0) {
                    align(layers.layers.get(i), slot -> slot.before);
                } else {
                    align(layers.layers.get(starts.length - 1 - i), slot -> slot.after);
                }
            }
        }
        // A label belongs in line with the step that it leads to.
        layers.layers.stream()
                .filter(layer -> layer.stream().anyMatch(labels::containsKey))
                .forEach(layer -> align(layer, slot -> slot.after));
        double least = centres.keySet().stream()
                .mapToDouble(slot -> centreOf(slot) - breadthOf(slot) / 2)
                .min()
                .orElseThrow();
        centres.replaceAll((slot, centre) -> Math.rint(centre - least + MARGIN));
    }

    /** Puts each slot as near to the middle of its neighbours as its order and the room allow, by least squares. */
    private void align(List<Slot> layer, Function<Slot, List<Slot>> neighbours) {
        double[] offsets = new double[layer.size()];
        Deque<Cluster> clusters = new ArrayDeque<>();
        for (int i = 0; i < layer.size(); i++) {
            Slot slot = layer.get(i);
            offsets[i] = i == 0 ? 0 : offsets[i - 1] + (breadthOf(layer.get(i - 1)) + breadthOf(slot)) / 2 + 18;
            double wish = neighbours.apply(slot).stream()
                    .mapToDouble(this::centreOf)
                    .average()
                    .orElse(centreOf(slot));
            Cluster cluster = new Cluster(wish - offsets[i], 1);
            while (!clusters.isEmpty() && clusters.getLast().place() > cluster.place()) {
                Cluster touched = clusters.removeLast();
                cluster = new Cluster(touched.sumOfWishes() + cluster.sumOfWishes(), touched.size() + cluster.size());
            }
            clusters.addLast(cluster);
        }
        int next = 0;
        for (Cluster cluster : clusters) {
            for (int i = 0; i < cluster.size(); i++, next++) {
                centres.put(layer.get(next), cluster.place() + offsets[next]);
            }
        }
    }

    private double centreOf(Slot slot) {
        return centres.getOrDefault(slot, 0.0);
    }

    private double breadthOf(Slot slot) {
        return right ? sizeOf(slot).y() : sizeOf(slot).x();
    }

    private double lengthOf(Slot slot) {
        return right ? sizeOf(slot).x() : sizeOf(slot).y();
    }

    private Point sizeOf(Slot slot) {
        return slot.isStep ? box : labels.getOrDefault(slot, new Point(PASSAGE, PASSAGE));
    }

    private Point point(double along, double across) {
        return right ? new Point(along, across) : new Point(across, along);
    }
}
