package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.pipeline.ConnectionReader;
import dev.stagecraft.internal.core.pipeline.Connections;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.HostProfile;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.storage.ResourceCache;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Surroundings;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.expressions.ExpressionCompiler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks a whole pipeline against its stages and its surroundings. It writes nothing. */
public final class Planner {
    private final PipelineDefinition written;
    private final PluginCatalog catalog;
    private final Problems problems = new Problems();

    private Planner(PipelineDefinition pipeline, PluginCatalog catalog) {
        this.written = pipeline;
        this.catalog = catalog;
    }

    /**
     * Plans a pipeline.
     *
     * @throws ProblemsException with every problem that can be found
     */
    static Plan plan(PipelineDefinition pipeline, PluginCatalog catalog, Surroundings surroundings, HostProfile host) {
        return new Planner(pipeline, catalog).plan(surroundings, host);
    }

    private Plan plan(Surroundings surroundings, HostProfile host) {
        PlannedSources planned = new PlannedSources(written, servicesOf(written, surroundings, host), problems);
        PipelineDefinition pipeline = new QueryPlanner(written, catalog, planned, problems).expand();
        SourcePlanner sourcePlanner = planned.planner;
        List<PlannedSource> sources = planned.all();
        PipelineServices services = sourcePlanner.services();
        StagePlanner stages = new StagePlanner(pipeline, catalog, planned, problems);
        pipeline.steps().stream().filter(step -> !step.isSource()).forEachOrdered(step -> stages.plan(step, problems));
        TablePlanner tables = stages.tables();
        List<PlannedStep> steps = tables.finish();
        pipeline.steps().stream()
                .map(StepDefinition::onError)
                .distinct()
                .forEach(policy -> check(policy, sources, services));
        checkTables(steps, sources);
        if (host.takesOutputs() && written.steps().stream().allMatch(StepDefinition::isSource)) {
            problems.add(pipeline.node().locate("steps"), "steps: expected a stage after the source");
        }
        new TopicOverlaps(pipeline, sources, services, problems).check(steps);
        problems.throwIfAny();
        return new Plan(
                pipeline,
                List.copyOf(sources),
                List.copyOf(steps),
                Map.copyOf(sourcePlanner.tables()),
                new TimePlan(sources, sourcePlanner.times(), steps, pipeline.settings()),
                tables.readOrder(),
                services);
    }

    private PipelineServices servicesOf(PipelineDefinition pipeline, Surroundings surroundings, HostProfile host) {
        ResourceCache resources = new ResourceCache(
                surroundings.storage(), pipeline.base(), pipeline.settings().emptyCells());
        Connections connections = new ConnectionReader(
                        pipeline.base(), resources.seenBy(Planner.class.getClassLoader()), surroundings)
                .read(pipeline.connections(), problems);
        return new PipelineServices(
                surroundings,
                connections,
                resources,
                new ExpressionCompiler(catalog.functions()),
                catalog,
                pipeline.settings(),
                null,
                host);
    }

    /** The host reads each topic once, so a table cannot also be a source, and all its users must read its keys alike. */
    private void checkTables(List<PlannedStep> steps, List<PlannedSource> sources) {
        Map<String, TopicSource> first = new HashMap<>();
        for (PlannedStep step : steps) {
            step.tables().forEach((topic, table) -> {
                Problems own = problems.about("step", step.id());
                Location location = step.input().definition().locate("topic");
                TopicSource earlier = first.computeIfAbsent(topic, unused -> table);
                if (sources.stream()
                        .anyMatch(source -> source instanceof TopicSource read
                                && read.topics().includes(topic))) {
                    own.add(location, "the topic " + topic + " is a source, so it cannot also be a table");
                } else if (!earlier.connection().equals(table.connection())
                        || !earlier.keyForm().equals(table.keyForm())) {
                    own.add(
                            location,
                            "step \"" + earlier.id()
                                    + "\" reads this table with another connection, keyFormat or keyType, or as change data with another format, spec or primaryKey");
                }
            });
        }
    }

    private void check(ErrorPolicy policy, List<PlannedSource> sources, PipelineServices services) {
        if (!(policy instanceof ErrorPolicy.DeadLetter letters)) {
            return;
        }
        Problems own = problems.about("dead letters to", letters.topic());
        if (services.host().takesOutputs()) {
            own.attempt(letters.location(), () -> {
                services.require(HostProfile.Feature.DEAD_LETTERS);
                if (letters.connection() != null) {
                    throw new ConfigurationException(
                            "with the source host they go to the engine, and so take no connection");
                }
                return letters;
            });
            return;
        }
        KafkaConnection connection;
        try {
            connection = own.attempt(letters.location(), () -> services.outputConnection(letters.connection()));
        } catch (Connections.UnusableException e) {
            return;
        }
        if (connection == null) {
            return;
        }
        own.attemptOn(
                connection.toString(),
                letters.location(),
                () -> services.checkTopic(connection, letters.topic(), true));
        for (PlannedSource source : sources) {
            if (source instanceof TopicSource read
                    && read.connection().equals(connection)
                    && read.topics().includes(letters.topic())) {
                own.add(letters.location(), "the pipeline reads this topic, so a bad record would go round for ever");
            }
        }
    }
}
