package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.pipeline.Connections;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.yaml.Problems;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Plans the steps that have a stage, each after those that it reads. */
final class StagePlanner {
    private final PipelineDefinition pipeline;
    private final PluginCatalog catalog;
    private final SourcePlanner sourcePlanner;
    private final PipelineServices services;
    private final Map<Edge, Flow> flows = new LinkedHashMap<>();
    private final TablePlanner tables;
    private final DeletePlanner deletes;

    /** Steps whose outputs are unknown; their readers are spared the problems that would follow from that. */
    private final Set<String> broken;

    StagePlanner(PipelineDefinition pipeline, PluginCatalog catalog, PlannedSources sources, Problems problems) {
        this.pipeline = pipeline;
        this.catalog = catalog;
        this.sourcePlanner = sources.planner;
        this.services = sourcePlanner.services();
        this.broken = new HashSet<>(sources.broken);
        this.deletes = new DeletePlanner(pipeline.steps(), problems);
        this.tables = new TablePlanner(pipeline, services, flows);
        sources.all().forEach(source -> add(source, problems));
    }

    void add(PlannedSource source, Problems problems) {
        flows.put(new Edge(source.id(), Edge.MAIN), Flow.of(source));
        Optional.ofNullable(sourcePlanner.tables().get(source.id()))
                .ifPresent(table -> tables.addSource(source, table, problems.about("step", source.id())));
    }

    /** Empty after the step's problems were reported. */
    static <T> Optional<T> attempt(StepDefinition step, Problems problems, Function<Problems, @Nullable T> planning) {
        Problems own = problems.about("step", step.id());
        try {
            return requireNonNullElse(
                    own.attempt(step.typeLocation(), () -> Optional.ofNullable(planning.apply(own))), Optional.empty());
        } catch (Connections.UnusableException e) {
            return Optional.empty();
        }
    }

    /** Gives its last part. */
    Optional<PlannedStep> plan(StepDefinition step, Problems problems) {
        Optional<PlannedStep> planned = attempt(step, problems, own -> planStage(step, own));
        if (planned.isEmpty()) {
            broken.add(step.id());
        }
        return planned;
    }

    private @Nullable PlannedStep planStage(StepDefinition step, Problems own) {
        List<Edge> from = step.from().stream().map(Edge::parse).toList();
        List<Edge> earlier = edges();
        List<String> names = earlier.stream().map(Edge::toString).toList();
        for (Edge edge : from) {
            if (!earlier.contains(edge) && !broken.contains(edge.step())) {
                own.add(
                        step.node().locate("from"),
                        "from: " + Names.unknown("earlier step or output", edge.toString(), names) + "\nit can read: "
                                + String.join(", ", names));
            }
        }
        StepPlanner planner = new StepPlanner(step, catalog.stage(step.type()), pipeline.base(), services, own);
        if (!earlier.containsAll(from)) {
            planner.checkOptions();
            return null;
        }
        return planner.plan(from, tables, deletes);
    }

    /** Those so far that a step can name. */
    List<Edge> edges() {
        return flows.keySet().stream().filter(Edge::isPublic).toList();
    }

    TablePlanner tables() {
        return tables;
    }
}
