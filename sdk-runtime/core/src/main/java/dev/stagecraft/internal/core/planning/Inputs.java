package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.events.NamedInputs;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.Union;
import dev.stagecraft.internal.core.partitioning.Partitioning;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The edges that a step reads, as one flow.
 *
 * @param named null unless the step gives its inputs names
 */
record Inputs(
        List<PlannedStep.Inlet> inlets, Flow flow, @Nullable NamedInputs named) {
    /**
     * @param names one for each edge, or none
     * @throws ConfigurationException if their events do not go together
     */
    static Inputs of(List<Edge> edges, List<String> names, Map<Edge, Flow> known) {
        List<Flow> flows =
                edges.stream().map(edge -> requireNonNull(known.get(edge))).toList();
        Map<String, Shape> shapes = new LinkedHashMap<>();
        for (int i = 0; i < edges.size(); i++) {
            shapes.put(
                    names.isEmpty() ? edges.get(i).toString() : names.get(i),
                    flows.get(i).shape());
        }
        NamedInputs named = names.isEmpty() ? null : new NamedInputs(shapes);
        Shape union = named == null ? Union.of(shapes) : named.shape();
        Set<String> origins = new LinkedHashSet<>();
        flows.forEach(flow -> origins.addAll(flow.origins()));
        Partitioning common =
                Partitioning.common(flows.stream().map(Flow::partitioning).toList());
        return new Inputs(
                IntStream.range(0, edges.size())
                        .mapToObj(i -> new PlannedStep.Inlet(
                                edges.get(i),
                                named == null
                                        ? Union.adapter(flows.get(i).shape().spec(), union.spec())
                                        : event -> named.wrap(names.get(i), event),
                                flows.get(i).delivery()))
                        .toList(),
                new Flow(
                        union,
                        origins,
                        origins.size() == 1 && named == null
                                ? common
                                : Partitioning.unknown(named == null && common.bySourceKey()),
                        flows.get(0).run(),
                        false),
                named);
    }

    boolean includeATable() {
        return named == null
                ? flow.isTable()
                : named.shapes().values().stream().anyMatch(shape -> shape.table() != null);
    }

    List<Edge> edges() {
        return inlets.stream().map(PlannedStep.Inlet::edge).toList();
    }
}
