package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.events.InputView;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.QuerySteps;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceTime;
import dev.stagecraft.internal.core.surroundings.PlannedTopic;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.expressions.FunctionCatalog;
import dev.stagecraft.internal.sql.Queries;
import dev.stagecraft.internal.sql.steps.Catalog;
import dev.stagecraft.internal.sql.steps.Lag;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Relation;
import dev.stagecraft.internal.sql.steps.Step;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Replaces a pipeline's queries with the steps that they become. A query needs the attributes of what it reads, while planning
 * a step needs to know its readers. So the steps before a query are planned twice: first as drafts, which are thrown away.
 */
final class QueryPlanner {
    private final PipelineDefinition pipeline;
    private final PlannedSources sources;
    private final Set<String> broken;
    private final StagePlanner drafts;
    private final PipelineServices services;
    private final FunctionCatalog functions;
    private final Set<String> functionNames;
    private final Problems problems;
    private final Map<String, StepDefinition> steps = new LinkedHashMap<>();
    private final Set<String> drafted = new HashSet<>();
    private final Map<String, List<String>> keyColumns = new HashMap<>();
    private final Map<String, PlannedTopic> written = new HashMap<>();

    /** By edge, the attributes that go with its events' time. */
    private final Map<String, Map<String, Lag>> times = new HashMap<>();

    QueryPlanner(PipelineDefinition pipeline, PluginCatalog catalog, PlannedSources sources, Problems problems) {
        this.pipeline = pipeline;
        this.sources = sources;
        this.broken = sources.broken;
        this.drafts = new StagePlanner(pipeline, catalog, sources, new Problems());
        this.services = sources.planner.services();
        this.functions = catalog.functions();
        this.functionNames = functions.names();
        this.problems = problems;
        sources.all().forEach(this::noteTime);
    }

    private void noteTime(PlannedSource source) {
        Optional.ofNullable(sources.planner.times().get(source.id()))
                .map(SourceTime::time)
                .map(Expression::asAttribute)
                .ifPresent(attribute -> times.put(source.id(), Map.of(attribute, Lag.NONE)));
    }

    /** Where its writer has problems, those are all that there is to report. */
    private void planFedSource(StepDefinition step) {
        List<StepDefinition> writers = sources.writersOf(step);
        writers.forEach(writer -> draft(writer.id()));
        if (!writers.stream().allMatch(writer -> drafts.edges().contains(new Edge(writer.id(), Edge.MAIN)))) {
            broken.add(step.id());
            return;
        }
        sources.plan(step, written.get(step.with().flatten().get("topic"))).ifPresent(source -> {
            drafts.add(source, new Problems());
            noteTime(source);
        });
    }

    /** A query that has problems is left out, and counts as broken. */
    PipelineDefinition expand() {
        for (StepDefinition step : pipeline.steps()) {
            Node.Scalar text = step.query();
            if (sources.waits(step)) {
                planFedSource(step);
            }
            if (text == null) {
                steps.put(step.id(), step);
            } else if (!translate(step, text)) {
                broken.add(step.id());
            }
        }
        return new PipelineDefinition(
                pipeline.name(),
                pipeline.base(),
                pipeline.plugins(),
                pipeline.connections(),
                pipeline.settings(),
                List.copyOf(steps.values()),
                pipeline.node());
    }

    private boolean translate(StepDefinition query, Node.Scalar text) {
        try {
            Queries.Translation translation = Queries.translate(
                    query.id(), text.text(), QuerySteps.dialectOf(query.node()), new EarlierSteps(query, text));
            translation.steps().forEach(step -> steps.put(step.id(), QuerySteps.definitionOf(step, query, text)));
            times.put(query.id(), translation.result().times());
            Optional.ofNullable(translation.result().keyColumns())
                    .ifPresent(names -> keyColumns.put(query.id(), names));
            return true;
        } catch (QueryException e) {
            problems.about("step", query.id()).add(text.locateCharacter(e.position()), String.valueOf(e.getMessage()));
            return false;
        } catch (Catalog.ReportedException e) {
            return false;
        }
    }

    /** Plans a step and all that it reads. Their problems are found again with the real plan. */
    private void draft(String id) {
        List<StepDefinition> earlier = List.copyOf(steps.values());
        Set<String> needed = new HashSet<>(Set.of(id));
        for (int i = earlier.size() - 1; i >= 0; i--) {
            if (needed.contains(earlier.get(i).id())) {
                earlier.get(i)
                        .from()
                        .forEach(edge -> needed.add(Edge.parse(edge).step()));
            }
        }
        for (StepDefinition step : earlier) {
            if (needed.contains(step.id()) && !step.isSource() && drafted.add(step.id())) {
                drafts.plan(step, new Problems()).ifPresent(planned -> {
                    followTimes(planned);
                    planned.writtenTopics().stream()
                            .filter(WrittenTopic::isOnInputConnection)
                            .forEach(topic -> written.put(topic.name(), requireNonNull(topic.planned())));
                });
            }
        }
    }

    /** A step that gives its events at once, with their times, keeps what is known of the attributes that it carries. */
    private void followTimes(PlannedStep step) {
        List<String> from = step.input().definition().from();
        Expression set = step.timeEffect().time();
        boolean keeps = step.timeEffect().kind() == TimeEffect.Kind.KEEPS
                && step.state().timers().isEmpty();
        Map<String, Lag> known = set != null && set.asAttribute() != null
                ? Map.of(set.asAttribute(), Lag.NONE)
                : keeps && from.size() == 1 ? times.getOrDefault(from.get(0), Map.of()) : Map.of();
        step.outputs().forEach((name, output) -> {
            Map<String, Lag> carried = new HashMap<>();
            known.forEach((attribute, lag) -> output.equalsOf(Set.of(new KeyExpression.Attribute(attribute)))
                    .forEach(equal -> {
                        if (equal instanceof KeyExpression.Attribute held) {
                            carried.put(held.name(), lag);
                        }
                    }));
            times.put(new Edge(step.id(), name).toString(), carried);
        });
    }

    private final class EarlierSteps implements Catalog {
        private final StepDefinition query;
        private final Node.Scalar text;

        EarlierSteps(StepDefinition query, Node.Scalar text) {
            this.query = query;
            this.text = text;
        }

        @Override
        public List<String> steps() {
            return Stream.concat(steps.keySet().stream(), broken.stream().sorted())
                    .distinct()
                    .toList();
        }

        @Override
        public Relation relation(String name) {
            Edge edge = Edge.parse(name);
            if (!drafted.contains(edge.step())) {
                draft(edge.step());
            }
            List<Edge> outputs = drafts.edges().stream()
                    .filter(known -> known.step().equals(edge.step()))
                    .toList();
            if (broken.contains(edge.step()) || !outputs.contains(new Edge(edge.step(), Edge.MAIN))) {
                throw new Catalog.ReportedException();
            }
            if (!outputs.contains(edge)) {
                throw new ConfigurationException(Names.unknown(
                                "output",
                                edge.output(),
                                outputs.stream().map(Edge::output).toList())
                        + "\nthere are: " + outputs.stream().map(Edge::toString).collect(joining(", ")));
            }
            Shape shape = drafts.tables().shapeOf(edge);
            Input input = new PlannedInput(shape, InputView.whole(shape.spec()), services, false);
            boolean hasKey = shape.table() != null && shape.table().proven();
            return new Relation(
                    edge.toString(),
                    input.kind(),
                    shape.spec(),
                    shape.keyType(),
                    hasKey ? input.rowKey() : List.of(),
                    times.getOrDefault(name, Map.of()),
                    keyColumns.get(name));
        }

        @Override
        public Relation plan(Step step) {
            if (!step.id().equals(query.id())
                    && (drafted.contains(step.id())
                            || pipeline.steps().stream()
                                    .anyMatch(other -> other.id().equals(step.id())))) {
                throw new QueryException(
                        step.position(),
                        "it becomes a step \"" + step.id() + "\", and another has that id; rename one");
            }
            int before = problems.count();
            drafted.add(step.id());
            drafts.plan(QuerySteps.definitionOf(step, query, text), problems);
            if (problems.count() > before) {
                throw new Catalog.ReportedException();
            }
            return relation(step.id());
        }

        @Override
        public DataType typeOf(String expression, EventSpec input, DataType keyType) {
            return services.compiler().compile(expression, input, keyType).getType();
        }

        @Override
        public boolean readsLateEvents() {
            return pipeline.steps().stream()
                    .flatMap(step -> step.query() == null
                            ? step.from().stream()
                            : Stream.of(step.query().text()))
                    .anyMatch(Pattern.compile(
                                    query.id() + Step.SEPARATOR + "[\\w-]+\\." + PlannedStep.LATE,
                                    Pattern.CASE_INSENSITIVE)
                            .asPredicate());
        }

        @Override
        public Set<String> functions() {
            return functionNames;
        }

        @Override
        public boolean hasAggregate(String name) {
            return functions.hasAggregate(name);
        }
    }
}
