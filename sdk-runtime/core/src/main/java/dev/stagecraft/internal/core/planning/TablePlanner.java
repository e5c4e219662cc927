package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Expression;
import dev.stagecraft.internal.core.events.HostExpression;
import dev.stagecraft.internal.core.events.InputView;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.TableShape;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import dev.stagecraft.internal.core.partitioning.Partitioning;
import dev.stagecraft.internal.core.pipeline.DeleteHandling;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.Settings;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceTable;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.yaml.Problems;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Gives each step its {@link TableRole}, and adds the host's own steps wherever a table has to be exact. It holds the plan's steps
 * so far, each after those that it reads.
 */
final class TablePlanner {
    private static final List<Expression> BY_ROW = List.of(HostExpression.ROW_ID);

    private final PipelineDefinition pipeline;
    private final PipelineServices services;
    private final Map<Edge, Flow> flows;
    private final ReadOrder readOrder;
    private final List<PlannedStep> steps = new ArrayList<>();

    /** For an edge that is not exact, the one that follows it and is. In the end the two change their names. */
    private final Map<Edge, Edge> exact = new HashMap<>();

    /** For a sink's output, the table that it passes on. Its readers take that directly, whatever the sink fails on. */
    private final Map<Edge, Edge> passed = new HashMap<>();

    TablePlanner(PipelineDefinition pipeline, PipelineServices services, Map<Edge, Flow> flows) {
        this.pipeline = pipeline;
        this.services = services;
        this.flows = flows;
        this.readOrder = new ReadOrder(pipeline.steps(), !services.host().feedsRecords());
    }

    ReadOrder readOrder() {
        return readOrder;
    }

    void addSource(PlannedSource source, SourceTable table, Problems problems) {
        if (services.settings().guarantee() != Settings.Guarantee.EXACTLY_ONCE) {
            problems.add(
                    source.definition().typeLocation(), "a table is state, which needs the guarantee exactly-once");
        }
        Edge records = new Edge(source.id(), Edge.MAIN);
        Flow read = requireNonNull(flows.get(records));
        // Whoever writes change data may partition it by anything that keeps each row's order. Files have one reader.
        boolean shuffled = source instanceof TopicSource
                ? switch (source.definition().shuffle()) {
                    case AUTO -> !(table.isByMessageKey() && read.isTogetherBy(List.of(KeyExpression.EVENT_KEY)));
                    case ALWAYS -> true;
                    case NEVER -> false;
                }
                : services.host().keepsStateOnlyAfterShuffle();
        Inputs inputs = new Inputs(
                List.of(new PlannedStep.Inlet(records, table::mark, PlannedStep.Delivery.FUSED)),
                new Flow(read.shape(), read.origins(), Partitioning.unknown(false)),
                null);
        PlannedStep rows = rowStep(
                source.definition().part("rows"),
                TableRole.Kind.SOURCE_ROWS,
                source.id(),
                inputs,
                table.shape(),
                shuffled);
        steps.add(rows);
        exact.put(records, rows.main());
    }

    /**
     * What a step reads, before its stage has planned.
     *
     * @throws ConfigurationException if those do not go together
     */
    Inputs inputsOf(StepDefinition step, List<Edge> from) {
        boolean inRun = from.size() == 1 && step.inputNames().isEmpty();
        List<Edge> edges = from.stream()
                .map(edge -> passed.getOrDefault(edge, edge))
                .map(edge -> inRun && flowOf(edge).run() != null && !exact.containsKey(edge) && !forks(edge)
                        ? edge
                        : exactly(edge))
                .toList();
        if (from.size() > 1
                && step.inputNames().isEmpty()
                && edges.stream().anyMatch(edge -> flowOf(edge).isTable())) {
            edges = List.of(unite(step, from, edges));
        }
        return Inputs.of(edges, step.inputNames(), flows);
    }

    /** What a step that names an edge would read. */
    Shape shapeOf(Edge edge) {
        Edge given = passed.getOrDefault(edge, edge);
        return flowOf(exact.getOrDefault(given, given)).shape();
    }

    /** A run ends there, or a row that fails in one branch would be missing from the other. */
    private boolean forks(Edge edge) {
        return pipeline.steps().stream()
                        .flatMap(step -> step.from().stream())
                        .map(Edge::parse)
                        .filter(edge::equals)
                        .count()
                > 1;
    }

    /** Places a step whose stage has planned. */
    PlannedStep add(
            StepInput input,
            StepDeclarations declared,
            Inputs given,
            Edge main,
            DeletePlanner deletes,
            Problems problems) {
        TableRole role = TableRoles.of(input, declared, given, main, pipeline);
        Inputs inputs = given;
        if (role.kind() != TableRole.Kind.NONE
                && role.kind() != TableRole.Kind.IN_RUN
                && given.flow().isTable()) {
            Edge edge = exactly(given.edges().get(0));
            if (role.kind() == TableRole.Kind.PASSES_TABLE) {
                passed.put(main, edge);
            }
            inputs = Inputs.of(
                    List.of(needsAnotherKey(input, declared) ? rekey(input, declared, edge) : edge), List.of(), flows);
        }
        boolean isFollowed = role.kind() == TableRole.Kind.IN_RUN || role.kind() == TableRole.Kind.BATCH;
        if (!isFollowed) {
            deletes.check(input, declared);
        } else if (input.definition().deletes() == DeleteHandling.DROP) {
            problems.add(
                    input.definition().node().locate("deletes"),
                    "deletes: a table cannot lose its deletes here; drop them at the sink, or make a stream of it with the stage changes");
        }
        PlannedStep step = new PlacementPlanner(input, declared, services, problems).place(inputs, role, main, flows);
        steps.add(step);
        follow(step, declared);
        return step;
    }

    /** All steps, once each table that leaves the pipeline is exact too. */
    List<PlannedStep> finish() {
        for (PlannedStep step : List.copyOf(steps)) {
            // What a sink passes on, nobody needs unless the host takes it.
            if (step.role().kind() == TableRole.Kind.IN_RUN
                    || (step.role().kind() == TableRole.Kind.HEADS_RUN
                            && services.host().takesOutputs())) {
                step.edges().values().stream()
                        .filter(edge -> services.host().takesOutputs()
                                ? !isRead(edge)
                                : edge.equals(step.main()) && isLastOfItsBranch(step))
                        .forEach(this::exactly);
            }
        }
        Map<Edge, Edge> names = new HashMap<>(exact);
        exact.forEach((raw, settled) -> names.put(settled, raw));
        return RecomputedRuns.in(steps.stream()
                .map(step -> step.withEdges(edge -> names.getOrDefault(edge, edge)))
                .toList());
    }

    private boolean isLastOfItsBranch(PlannedStep step) {
        return step.edges().values().stream().noneMatch(this::isRead);
    }

    /** Adds what must come directly after a step. */
    private void follow(PlannedStep step, StepDeclarations declared) {
        TableRole role = step.role();
        boolean isKeyed = step.state().key() != null;
        if (role.kind() != TableRole.Kind.GIVES_TABLE
                && role.kind() != TableRole.Kind.BATCH
                && !(role.isInRun() && isKeyed)) {
            return;
        }
        boolean rowsMove = role.rowInputs().stream()
                .anyMatch(input -> !TableShapes.tableOf(step, input).fixes(declared.keyOf(input)));
        // An engine's key is long gone when a batch is answered.
        boolean shuffled = rowsMove
                || (role.kind() == TableRole.Kind.BATCH && services.host().keepsStateOnlyAfterShuffle());
        // The main output comes last, as a pipeline's result is that of its last step.
        List<String> outputs = new ArrayList<>(step.edges().keySet());
        Collections.reverse(outputs);
        outputs.forEach(name -> {
            Edge edge = step.edgeOf(name);
            Flow given = flowOf(edge);
            if (given.isTable()) {
                Edge last = edge;
                if (role.isInRun()) {
                    last = append(partFor(step, "gave", name), TableRole.Kind.RUN_ROWS, step.id(), edge, false);
                }
                exact.put(
                        edge,
                        append(partFor(step, "rows", name), TableRole.Kind.SETTLED_ROWS, step.id(), last, shuffled));
            }
        });
    }

    private Edge append(StepDefinition part, TableRole.Kind kind, String root, Edge edge, boolean shuffled) {
        PlannedStep rows = rowStep(
                part,
                kind,
                root,
                Inputs.of(List.of(edge), List.of(), flows),
                flowOf(edge).shape(),
                shuffled);
        steps.add(rows);
        return rows.main();
    }

    /** The edge itself, unless it is in a run, which then ends here. */
    private Edge exactly(Edge edge) {
        String run = flowOf(edge).run();
        if (run != null && !exact.containsKey(edge)) {
            PlannedStep writer = steps.stream()
                    .filter(step -> step.edges().containsValue(edge))
                    .findFirst()
                    .orElseThrow();
            PlannedStep rows = rowStep(
                    partFor(writer, "rows", edge.equals(writer.main()) ? Edge.MAIN : edge.output()),
                    TableRole.Kind.RUN_ROWS,
                    run,
                    Inputs.of(List.of(edge), List.of(), flows),
                    flowOf(edge).shape(),
                    false);
            steps.add(
                    IntStream.range(0, steps.size())
                                    .filter(i -> steps.get(i).id().equals(writer.id()))
                                    .sum()
                            + 1,
                    rows);
            exact.put(edge, rows.main());
        }
        return exact.getOrDefault(edge, edge);
    }

    private Edge unite(StepDefinition step, List<Edge> names, List<Edge> edges) {
        TableUnion union = TableUnion.of(names, edges, flows);
        PlannedStep rows =
                rowStep(step.part("all"), TableRole.Kind.SETTLED_ROWS, "", union.inputs(), union.shape(), true);
        steps.add(rows);
        return rows.main();
    }

    /** A sink's key that is made of the whole row key, and nothing else, is taken to tell rows apart as that does. */
    private static boolean needsAnotherKey(StepInput input, StepDeclarations declared) {
        TableShape table = requireNonNull(input.upstream().table());
        List<Expression> key = declared.tableUse().sinkKey;
        if (key.isEmpty()) {
            return declared.publishes() && !table.inEventKey();
        }
        Set<String> read = key.stream()
                .flatMap(part -> input.view().upstreamOf(part.getAttributes()).stream())
                .collect(toSet());
        boolean isOfEventKey =
                read.isEmpty() && table.inEventKey() && key.toString().contains(KeyExpression.EVENT_KEY.toString());
        return !table.proven() || !(isOfEventKey || (!read.isEmpty() && read.equals(Set.copyOf(table.attributes()))));
    }

    private Edge rekey(StepInput input, StepDeclarations declared, Edge edge) {
        List<Expression> key = declared.tableUse().sinkKey;
        PlannedStep rows = RowSteps.of(
                input.definition().part("by-key"),
                TableRole.of(TableRole.Kind.REKEYED_ROWS, ""),
                Inputs.of(List.of(edge), List.of(), flows),
                input.upstream(),
                input.view(),
                key.isEmpty() ? List.of(declared.compile(KeyExpression.EVENT_KEY.toString())) : key,
                true,
                flows);
        steps.add(rows);
        return rows.main();
    }

    private PlannedStep rowStep(
            StepDefinition part, TableRole.Kind kind, String root, Inputs inputs, Shape shape, boolean shuffled) {
        boolean hasKey = shuffled || kind == TableRole.Kind.SOURCE_ROWS;
        return RowSteps.of(
                part,
                TableRole.of(kind, root),
                inputs,
                shape,
                InputView.whole(shape.spec()),
                hasKey ? BY_ROW : null,
                shuffled,
                flows);
    }

    private static StepDefinition partFor(PlannedStep step, String name, String output) {
        return step.input().definition().part(output.equals(Edge.MAIN) ? name : name + "-" + output);
    }

    private boolean isRead(Edge edge) {
        return steps.stream()
                .flatMap(step -> step.inlets().stream())
                .anyMatch(inlet -> inlet.edge().equals(edge));
    }

    private Flow flowOf(Edge edge) {
        return requireNonNull(flows.get(edge));
    }
}
