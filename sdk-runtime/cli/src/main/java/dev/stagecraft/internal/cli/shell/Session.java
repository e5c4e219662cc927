package dev.stagecraft.internal.cli.shell;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Resources;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.core.pipeline.ConnectionReader;
import dev.stagecraft.internal.core.pipeline.Connections;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineReader;
import dev.stagecraft.internal.core.pipeline.Settings;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.script.Command;
import dev.stagecraft.internal.core.script.Query;
import dev.stagecraft.internal.core.script.Script;
import dev.stagecraft.internal.core.script.ScriptInput;
import dev.stagecraft.internal.core.script.Statement;
import dev.stagecraft.internal.core.storage.ResourceCache;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.RecordBinder;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.core.yaml.YamlReader;
import dev.stagecraft.internal.core.yaml.YamlWriter;
import dev.stagecraft.internal.formats.files.EmptyCells;
import dev.stagecraft.internal.sql.Queries;
import dev.stagecraft.internal.sql.steps.Step;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs statements, each of which knows what the earlier ones have declared. */
public final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final String QUERY = "your-query";

    private final Workspace workspace;
    private final Variables variables;
    private final List<String> plugins;
    private final boolean drains;
    private final RowPrinter.Form form;
    private final Script script;
    private final URI base;

    /** The pipeline that queries are added to, if it is YAML. */
    private final @Nullable PipelineDefinition pipeline;

    private final Set<String> words = new ConcurrentSkipListSet<>();
    private volatile boolean isStopped;

    /** @param pipelineFile null for none */
    public Session(
            Workspace workspace,
            Variables variables,
            @Nullable String pipelineFile,
            List<String> plugins,
            boolean drains,
            RowPrinter.Form form) {
        this.workspace = workspace;
        this.variables = variables;
        this.plugins = plugins;
        this.drains = drains;
        this.form = form;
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

    /** Ends the statement in hand, and leaves out the rest. Safe for any thread. */
    public void stop() {
        isStopped = true;
    }

    void resume() {
        isStopped = false;
    }

    /** @param name of the text, in messages */
    public void run(String name, String text) {
        for (Statement statement : Statement.allIn(name, text, variables)) {
            if (!isStopped) {
                Location location = statement.location();
                run(script.add(statement), location);
            }
        }
    }

    private void run(Command command, Location location) {
        if (command instanceof Command.Select select) {
            select(select.query());
        } else if (command instanceof Command.Describe describe) {
            describe(describe.name(), describe.isFile());
        } else if (command instanceof Command.ShowTopics) {
            list("topic", topics(location));
        } else if (command instanceof Command.ShowNames) {
            list("name", names());
        } else if (command instanceof Command.Create create) {
            Node wanted = Node.of(requireNonNull(create.topic().newTopic()), location);
            Problems problems = new Problems();
            Settings.NewTopics given =
                    new RecordBinder(new ScalarTypes(base), problems, "option").bind(wanted, Settings.NewTopics.class);
            problems.throwIfAny();
            String topic = TopicRequest.checkName(create.topic().option("topic"));
            cluster(location)
                    .create(new TopicRequest(
                            topic, requireNonNull(given).partitions(), given.replicationFactor(), given.config()));
        } else if (command instanceof Command.Insert insert) {
            Node source = Node.of(insert.topic().step(QUERY), insert.topic().location());
            new Inserter(insert, workspace.plan(definitionOf(List.of(source), false, location), plugins)).run();
            LOG.info(
                    "Wrote {} to {}",
                    insert.rows().size() == 1 ? "1 message" : insert.rows().size() + " messages",
                    insert.topic().option("topic"));
        } else if (command instanceof Command.Writes writes) {
            LOG.info(
                    "Nothing is written to {} here; stagecraft run does that, with these statements in a script",
                    writes.topic());
        }
    }

    private void select(Query query) {
        Node.Scalar text = query.text();
        Queries.Printable printable = Queries.printable(text.text(), query.dialect());
        Node.Scalar run = new Node.Scalar(printable.text(), false, text.location(), text.source());
        Plan plan = plan(new Query(run, query.dialect(), query.reads(), query.readsATable()));
        try {
            QueryRun.run(
                    workspace.plan(ReadOnly.leadingTo(QUERY, plan), plugins),
                    QUERY,
                    printable,
                    drains,
                    form,
                    () -> isStopped);
        } catch (IOException e) {
            throw new ConfigurationException("cannot make a temporary folder: " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            stop();
        }
    }

    private Plan plan(Query query) {
        Plan plan = workspace.plan(
                definitionOf(script.stepsFor(QUERY, query), true, query.text().location()), plugins);
        plan.sources()
                .forEach(source -> words.addAll(Attributes.names(source.shape().spec())));
        return plan;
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

    private void describe(Statement.Name name, boolean isFile) {
        if (isFile || !(script.defines(name.text()) || isAStep(name.text()))) {
            ScriptInput draft = draft(name.text(), isFile, name.location());
            draft.options().computeIfPresent("path", (option, absolute) -> name.text());
            System.out.print(YamlWriter.write(Node.of(List.of(draft.step(Step.idFor(name.text()))), name.location())));
            return;
        }
        Query all = Query.of(
                "SELECT * FROM " + Names.backticked(name.text()),
                Dialect.STAGECRAFT,
                List.of(Step.idFor(name.text())),
                name.location());
        RowPrinter printer = new RowPrinter(form, List.of("column", "type"));
        plan(all).steps().stream()
                .filter(step -> step.id().equals(QUERY))
                .flatMap(step -> requireNonNull(step.shapes().get(Edge.MAIN)).spec().getAttrs().stream())
                .forEachOrdered(attr -> printer.print(new TreeMap<>(
                        Map.of("column", attr.getName(), "type", attr.getType().toString()))));
        printer.end();
    }

    private void list(String what, List<String> names) {
        RowPrinter printer = new RowPrinter(form, List.of(what));
        names.forEach(name -> printer.print(new HashMap<>(Map.of(what, name))));
        printer.end();
    }

    private ScriptInput draft(String name, boolean isFile, Location location) {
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

    private KafkaCluster cluster(Location location) {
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
        Problems problems = new Problems();
        Resources resources = new ResourceCache(workspace.surroundings().storage(), base, EmptyCells.NULL)
                .seenBy(Session.class.getClassLoader());
        Connections read = new ConnectionReader(base, resources, workspace.surroundings()).read(connections, problems);
        problems.throwIfAny();
        return workspace.surroundings().cluster(read.kafka(null));
    }

    private List<String> topics(Location location) {
        List<String> topics = cluster(location).topics().stream().sorted().toList();
        words.addAll(topics);
        return topics;
    }

    private List<String> names() {
        Stream<String> steps =
                pipeline == null ? Stream.empty() : pipeline.steps().stream().map(StepDefinition::id);
        return Stream.concat(steps, script.names().stream()).toList();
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
