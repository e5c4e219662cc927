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
public final class Layout {
    public static final int BOX_HEIGHT = 70;
    public static final int LONGEST_LABEL = 24;

    private static final int MARGIN = 12;
    private static final int PASSAGE = 8;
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
    private final double boxAlong;
    private final double boxAcross;
    private final double[] starts;
    private final Map<Slot, Double> centres = new HashMap<>();

    public Layout(Graph graph, Direction direction, int boxWidth) {
        this.layers = new Layers(graph);
        this.right = direction == Direction.RIGHT;
        this.boxAlong = right ? boxWidth : BOX_HEIGHT;
        this.boxAcross = right ? BOX_HEIGHT : boxWidth;
        this.starts = new double[layers.layers.size()];
        starts[0] = MARGIN;
        for (int i = 1; i < starts.length; i++) {
            starts[i] = starts[i - 1] + boxAlong + gapBefore(i);
        }
        spread();
    }

    public static double widthOfLabel(String label) {
        return Math.min(label.length(), LONGEST_LABEL) * 6.2 + 14;
    }

    /** The drawing's width and height. */
    public Point size() {
        double across = centres.keySet().stream()
                .mapToDouble(slot -> centreOf(slot) + breadthOf(slot) / 2)
                .max()
                .orElseThrow();
        return point(starts[starts.length - 1] + boxAlong + MARGIN, across + MARGIN);
    }

    /** The top left corner of a step's box. */
    public Point cornerOf(String step) {
        Slot slot = layers.slotOf(step);
        return point(starts[slot.layer], centreOf(slot) - boxAcross / 2);
    }

    /** In pairs: where the link leaves one layer, and where it enters the next. */
    public List<Point> pointsOf(Graph.Link link) {
        List<Slot> route = requireNonNull(layers.routes.get(link));
        List<Point> points = new ArrayList<>();
        for (int i = 1; i < route.size(); i++) {
            points.add(point(starts[route.get(i - 1).layer] + boxAlong, centreOf(route.get(i - 1))));
            points.add(point(starts[route.get(i).layer], centreOf(route.get(i))));
        }
        return points;
    }

    /** Wide enough for the labels in it, and for links that fan out. */
    private double gapBefore(int layer) {
        double gap =
                layers.layers.get(layer).size() + layers.layers.get(layer - 1).size() > 2 ? 48 : 34;
        for (Map.Entry<Graph.Link, List<Slot>> route : layers.routes.entrySet()) {
            String label = route.getKey().label();
            if (route.getValue().get(1).layer == layer && !label.isEmpty()) {
                gap = Math.max(gap, right ? widthOfLabel(label) + 32 : 64);
            }
        }
        return gap;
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
        return slot.isStep ? boxAcross : PASSAGE;
    }

    private Point point(double along, double across) {
        return right ? new Point(along, across) : new Point(across, along);
    }
}
