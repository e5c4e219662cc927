package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.Union;
import dev.stagecraft.internal.core.partitioning.Partitioning;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The edges that a step reads, as one flow. */
record Inputs(List<PlannedStep.Inlet> inlets, Flow flow) {
    /** @throws ConfigurationException if their events do not go together */
    static Inputs of(List<Edge> edges, Map<Edge, Flow> known) {
        List<Flow> flows =
                edges.stream().map(edge -> requireNonNull(known.get(edge))).toList();
        Map<String, Shape> shapes = new LinkedHashMap<>();
        for (int i = 0; i < edges.size(); i++) {
            shapes.put(edges.get(i).toString(), flows.get(i).shape());
        }
        Shape union = Union.of(shapes);
        Set<String> origins = new LinkedHashSet<>();
        flows.forEach(flow -> origins.addAll(flow.origins()));
        Partitioning common =
                Partitioning.common(flows.stream().map(Flow::partitioning).toList());
        return new Inputs(
                IntStream.range(0, edges.size())
                        .mapToObj(i -> new PlannedStep.Inlet(
                                edges.get(i), Union.adapter(flows.get(i).shape().spec(), union.spec())))
                        .toList(),
                new Flow(union, origins, origins.size() == 1 ? common : Partitioning.unknown(common.bySourceKey())));
    }
}
