package dev.stagecraft.internal.cli.shell;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineReader;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.script.Query;
import dev.stagecraft.internal.core.script.Script;
import dev.stagecraft.internal.core.script.ScriptInput;
import dev.stagecraft.internal.core.script.Statement;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.core.yaml.YamlReader;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a session's statements can read: the names that earlier ones have declared, a pipeline's steps, and topics. */
final class Scope {
    /** The id of the step that a statement becomes. */
    static final String QUERY = "your-query";

    private static final Logger LOG = LoggerFactory.getLogger(Scope.class);

    private final Workspace workspace;
    private final Workspace dry;
    private final List<String> plugins;
    private final Script script;
    private final URI base;

    /** The pipeline that queries are added to, if it is YAML. */
    private final @Nullable PipelineDefinition pipeline;

    private final Set<String> words = new ConcurrentSkipListSet<>();

    /** @param pipelineFile null for none */
    Scope(
            Workspace workspace,
            Workspace dry,
            Variables variables,
            @Nullable String pipelineFile,
            List<String> plugins) {
        this.workspace = workspace;
        this.dry = dry;
        this.plugins = plugins;
        this.base = Workspace.locate(requireNonNullElse(pipelineFile, "."));
        this.script = new Script("shell", variables, new Undeclared());
        this.pipeline = pipelineFile == null || Script.isNamed(pipelineFile)
                ? null
                : PipelineReader.read(YamlReader.read(pipelineFile, workspace.textOf(pipelineFile), variables), base);
        if (pipelineFile != null && pipeline == null) {
            Statement.allIn(pipelineFile, workspace.textOf(pipelineFile), variables)
                    .forEach(script::add);
        }
    }

    Script script() {
        return script;
    }

    URI base() {
        return base;
    }

    /** As a dry run, since the query may read a pipeline's steps, which must change nothing. */
    Plan plan(Query query) {
        Plan plan = dry.plan(
                definitionOf(script.stepsFor(QUERY, query), true, query.text().location()), plugins);
        plan.sources()
                .forEach(source -> words.addAll(Attributes.names(source.shape().spec())));
        return plan;
    }

    /** What has to run for the query of a plan. */
    Plan withoutSinks(Plan plan) {
        return dry.plan(ReadOnly.leadingTo(QUERY, plan), plugins);
    }

    /** Of a source alone. */
    Plan plan(ScriptInput input, Location location) {
        Node source = Node.of(input.step(QUERY), input.location());
        return workspace.plan(definitionOf(List.of(source), false, location), plugins);
    }

    /** @param afterThePipelines whether the steps of a YAML file come first */
    private PipelineDefinition definitionOf(List<Node> steps, boolean afterThePipelines, Location location) {
        if (pipeline == null) {
            boolean needsKafka = steps.stream().anyMatch(step -> step.flatten().containsKey("with.topic"));
            return PipelineReader.read(script.document(steps, needsKafka, location), base);
        }
        Map<String, Object> document = new LinkedHashMap<>();
        ((Node.Mapping) pipeline.node()).entries().forEach((key, entry) -> document.put(key, entry.value()));
        Stream<Node> earlier = afterThePipelines ? pipeline.steps().stream().map(StepDefinition::node) : Stream.empty();
        document.put("steps", Stream.concat(earlier, steps.stream()).toList());
        return PipelineReader.read(Node.of(document, pipeline.node().location()), base);
    }

    ScriptInput draft(String name, boolean isFile, Location location) {
        Problems problems = new Problems();
        Map<String, Object> options = problems.attempt(
                location,
                () -> isFile
                        ? SourceDraft.ofFile(
                                Workspace.locate(name), workspace.surroundings().storage())
                        : SourceDraft.ofTopic(cluster(location), name));
        problems.throwIfAny();
        return ScriptInput.of(isFile ? "file" : "kafka", requireNonNull(options), location);
    }

    KafkaCluster cluster(Location location) {
        Map<String, Node> connections = new HashMap<>();
        if (pipeline != null) {
            connections.putAll(pipeline.connections());
        } else {
            Node.Entry all = ((Node.Mapping) script.document(List.of(), true, location))
                    .entries()
                    .get("connections");
            connections.put(
                    "kafka",
                    requireNonNull(((Node.Mapping) requireNonNull(all).value())
                                    .entries()
                                    .get("kafka"))
                            .value());
        }
        return workspace.cluster(connections, null, base);
    }

    List<String> topics(Location location) {
        List<String> topics = cluster(location).topics().stream().sorted().toList();
        words.addAll(topics);
        return topics;
    }

    List<String> names() {
        Stream<String> steps =
                pipeline == null ? Stream.empty() : pipeline.steps().stream().map(StepDefinition::id);
        return Stream.concat(steps, script.names().stream()).toList();
    }

    boolean has(String name) {
        return script.defines(name) || isAStep(name);
    }

    private boolean isAStep(String name) {
        return pipeline != null
                && pipeline.steps().stream()
                        .map(StepDefinition::id)
                        .anyMatch(Edge.parse(name).step()::equalsIgnoreCase);
    }

    /** The names, topics and columns that a prompt can offer. */
    Set<String> words() {
        words.addAll(names());
        return words;
    }

    /** Has {@link #words} hold the topics, if Kafka answers. */
    void learnTopics() {
        try {
            topics(new Location("prompt", 1, 1));
        } catch (ProblemsException | ConfigurationException | TransientException e) {
            LOG.debug("There are no topics to offer", e);
        }
    }

    private final class Undeclared implements Script.Outside {
        @Override
        public ScriptInput find(String name, boolean isFile, Location location) {
            Optional<String> near = isFile ? Optional.empty() : Names.nearest(name, names());
            if (near.isPresent() && !topics(location).contains(name)) {
                throw ProblemsException.at(location, Names.unknown("name or topic", name, names()));
            }
            return draft(name, isFile, location);
        }

        @Override
        public boolean hasStep(String name) {
            return isAStep(name);
        }
    }
}
