package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import dev.stagecraft.internal.core.events.NamedInputs;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.sources.PlannedSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Which sources wait for which. A stream that a step reads together with a table is held back at its sources until the
 * table has caught up, so that none of its events misses a row that was only read later.
 */
public final class ReadOrder {
    private final boolean hostReadsSources;

    /** By step, the sources that its events come from. */
    private final Map<String, Set<String>> sourcesOf = new HashMap<>();

    /** By source, those that it waits for. */
    private final Map<String, Set<String>> waitsFor = new HashMap<>();

    /** By source, the steps at which it meets those. */
    private final Map<String, Set<String>> meetings = new LinkedHashMap<>();

    ReadOrder(List<StepDefinition> steps, boolean hostReadsSources) {
        this.hostReadsSources = hostReadsSources;
        steps.forEach(step -> sourcesOf.put(step.id(), step.isSource() ? Set.of(step.id()) : sourcesOf(step.from())));
    }

    private Set<String> sourcesOf(List<String> edges) {
        return edges.stream()
                .flatMap(edge -> sourcesOf.getOrDefault(Edge.parse(edge).step(), Set.of()).stream())
                .collect(toCollection(TreeSet::new));
    }

    /** Says whether that is needed and can be done. It cannot where a source would wait for itself. */
    boolean putTablesFirst(StepDefinition step, Inputs inputs) {
        NamedInputs named = inputs.named();
        if (named == null || !hostReadsSources) {
            return false;
        }
        List<Shape> shapes = List.copyOf(named.shapes().values());
        Map<Boolean, List<String>> byIsTable = IntStream.range(0, shapes.size())
                .boxed()
                .collect(partitioningBy(i -> shapes.get(i).table() != null, mapping(step.from()::get, toList())));
        Set<String> tables = sourcesOf(requireNonNull(byIsTable.get(true)));
        Set<String> streams = sourcesOf(requireNonNull(byIsTable.get(false)));
        Set<String> earlier = new LinkedHashSet<>();
        tables.forEach(table -> addInOrder(table, earlier));
        if (tables.isEmpty() || streams.isEmpty() || !Collections.disjoint(earlier, streams)) {
            return false;
        }
        for (String stream : streams) {
            waitsFor.computeIfAbsent(stream, unused -> new TreeSet<>()).addAll(tables);
            meetings.computeIfAbsent(stream, unused -> new TreeSet<>()).add(step.id());
        }
        return true;
    }

    private void addInOrder(String source, Set<String> order) {
        if (!order.contains(source)) {
            waitsFor.getOrDefault(source, Set.of()).forEach(table -> addInOrder(table, order));
            order.add(source);
        }
    }

    /** The sources that wait for others. */
    public Set<String> heldBack() {
        return Collections.unmodifiableSet(meetings.keySet());
    }

    /** A plan's sources, each after those that it waits for. */
    public List<PlannedSource> sorted(List<PlannedSource> sources) {
        Set<String> order = new LinkedHashSet<>();
        sources.forEach(source -> addInOrder(source.id(), order));
        List<String> ids = List.copyOf(order);
        return sources.stream()
                .sorted(Comparator.comparingInt(source -> ids.indexOf(source.id())))
                .toList();
    }

    /**
     * The chains that must have worked off their input before a source's is read, in the plan's order. What they give is
     * then ahead of its events in the shuffle where the two meet.
     */
    public List<String> chainsBefore(String source, Plan plan) {
        Set<String> steps = meetings.getOrDefault(source, Set.of());
        Set<String> chains = new HashSet<>();
        for (int i = plan.steps().size() - 1; i >= 0; i--) {
            PlannedStep step = plan.steps().get(i);
            if (chains.contains(step.id())) {
                chains.addAll(step.feeders());
            }
            if (steps.contains(step.id())) {
                step.inlets().stream()
                        .filter(step::isReadFirst)
                        .forEach(inlet -> chains.addAll(plan.time().chainsOf(inlet.edge())));
            }
        }
        return plan.origins().stream().filter(chains::contains).toList();
    }
}
