package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.PublisherBuilder;
import dev.stagecraft.api.StateOptions;
import dev.stagecraft.api.TableBuilder;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.core.events.NamedInputs;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import dev.stagecraft.internal.core.pipeline.HostProfile;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.publishing.PublisherCheck;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.state.StateDeclaration;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.yaml.Problem;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.formats.values.Converters;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects what a stage declares in its {@code plan} method. */
final class StepDeclarations extends BaseStageContext implements PlanContext {
    private static final Pattern OUTPUT_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]*");

    private final Problems problems;
    private final OutputCollector outputs;
    private final List<Expression> keysNeeded = new ArrayList<>();
    private final Map<String, TopicSource> tables = new LinkedHashMap<>();
    private final StateCollector state = new StateCollector();

    private final Set<WrittenTopic> writtenTopics = new HashSet<>();
    private final Set<String> destinations = new HashSet<>();
    private final TableUse tableUse = new TableUse();
    private final Map<String, List<Expression>> partsByInput = new TreeMap<>();
    private final Set<String> inputsRead = new HashSet<>();
    private final List<Problem> warnings = new ArrayList<>();

    private boolean publishes;
    private boolean handlesDryRun;

    private boolean givesDeletes;
    private boolean seesDeletes;
    private @Nullable Part next;
    private TimeEffect timeEffect = TimeEffect.UNDECLARED;

    /** A further part of the step. */
    record Part(String name, Class<? extends EventProcessor> type) {}

    StepDeclarations(StepInput input, EventSpec annotatedOutput, PipelineServices services, Problems problems) {
        super(input, services);
        this.problems = problems;
        this.seesDeletes = input.stage().declaration().seesDeletes();
        this.outputs = new OutputCollector(input, annotatedOutput);
    }

    @Override
    public void output(EventSpec spec) {
        outputs.add(Edge.MAIN, spec);
    }

    @Override
    public void output(String name, EventSpec spec) {
        outputs.add(checkName(name, "an output"), spec);
    }

    @Override
    public void output(String name, EventSpec spec, DataType keyType) {
        output(name, spec);
        outputs.setKeyTypeOf(name, keyType);
    }

    @Override
    public void givesDeletes() {
        givesDeletes = true;
    }

    @Override
    public void compute(String attribute, Expression value) {
        outputs.compute(attribute, value);
    }

    @Override
    public void key(Expression key) {
        outputs.setKey(key);
        keysNeeded.add(key);
    }

    @Override
    public void keyType(DataType type) {
        outputs.setKeyType(type);
    }

    @Override
    public void seesDeletes() {
        seesDeletes = true;
    }

    @Override
    public void partitionBy(List<Expression> parts) {
        services.require(HostProfile.Feature.STATE);
        state.partitionBy(parts, false);
        keysNeeded.addAll(parts);
    }

    @Override
    public void partitionBy(String name, List<Expression> parts) {
        input(name);
        partsByInput.put(name, List.copyOf(parts));
        if (partsByInput.size() == requireNonNull(input.view().named()).shapes().size()) {
            partitionBy(SharedKey.of(partsByInput));
        }
    }

    @Override
    public Input input(String name) {
        inputsRead.add(name);
        return super.input(name);
    }

    @Override
    public void outputsPerEvent(Outputs count) {
        tableUse.outputs = count;
    }

    @Override
    public void dependsOnlyOn(List<Expression> expressions) {
        tableUse.dependencies = List.copyOf(expressions);
    }

    @Override
    public void readsChanges() {
        know(TableRole.Kind.GIVES_STREAM);
    }

    @Override
    public void passesTable(List<Expression> key) {
        know(TableRole.Kind.PASSES_TABLE);
        tableUse.sinkKey = key.isEmpty() ? tableUse.sinkKey : List.copyOf(key);
    }

    @Override
    public void givesTable(List<String> inputs, List<String> rowKey) {
        if (inputs.isEmpty()
                && input.upstream().changeData()
                && input.view().named() == null
                && input.upstream().table() == null) {
            throw new ConfigurationException("its input is a stream of changes; read its source with as: table");
        }
        for (String name : inputs) {
            if ((name.isEmpty() ? input() : input(name)).kind() != Input.Kind.TABLE) {
                throw new ConfigurationException("the stage needs a table as its input"
                        + (name.isEmpty() ? "" : " \"" + name + "\"") + "; read its source with as: table");
            }
        }
        know(TableRole.Kind.GIVES_TABLE);
        tableUse.rowInputs = List.copyOf(inputs);
        tableUse.rowKey = List.copyOf(rowKey);
    }

    private void know(TableRole.Kind kind) {
        tableUse.kind = kind;
        seesDeletes = true;
    }

    @Override
    public void warning(String option, String message) {
        warnings.add(new Problem(
                input.definition().locate(option), "warning: step \"" + stepId() + "\": " + message, false));
    }

    @Override
    public StateOptions sortedState(String name, DataType keyType, Set<String> descending, DataType valueType) {
        return keep(new StateDeclaration(name, StateDeclaration.Kind.SORTED_MAP, valueType, keyType)
                .descending(descending));
    }

    @Override
    public void groupBy(List<Expression> parts) {
        services.require(HostProfile.Feature.STATE);
        state.partitionBy(parts, true);
        keysNeeded.addAll(parts);
    }

    @Override
    public StateOptions valueState(String name, DataType type) {
        return keep(new StateDeclaration(name, StateDeclaration.Kind.VALUE, type, null));
    }

    @Override
    public StateOptions listState(String name, DataType elementType) {
        return keep(new StateDeclaration(name, StateDeclaration.Kind.LIST, elementType, null));
    }

    @Override
    public StateOptions mapState(String name, DataType keyType, DataType valueType) {
        return keep(new StateDeclaration(name, StateDeclaration.Kind.MAP, valueType, keyType));
    }

    private StateOptions keep(StateDeclaration declaration) {
        services.require(HostProfile.Feature.STATE);
        return state.add(declaration);
    }

    @Override
    public void timers(TimeDomain domain) {
        services.require(HostProfile.Feature.TIMERS);
        state.addTimers(domain);
    }

    @Override
    public void keepsTime() {
        keepsTime(Duration.ZERO);
    }

    @Override
    public void keepsTime(Duration delay) {
        timeEffect = new TimeEffect(TimeEffect.Kind.KEEPS, null, delay);
    }

    @Override
    public void setsTime() {
        timeEffect = TimeEffect.SETS;
    }

    @Override
    public void setsTime(Expression time) {
        timeEffect = new TimeEffect(TimeEffect.Kind.SETS, time, Duration.ZERO);
    }

    @Override
    public void batches(int maxEvents, Duration maxWait) {
        state.batches(new Batching(maxEvents, maxWait));
    }

    @Override
    public TableBuilder table(String topic) {
        services.require(HostProfile.Feature.TABLES);
        return new TableDeclaration(topic, input.definition(), services, problems, table -> tables.put(topic, table));
    }

    @Override
    public void then(String name, Class<? extends EventProcessor> part) {
        next = new Part(checkName(name, "a part"), part);
    }

    @Override
    public boolean canConvert(DataType from, DataType to) {
        return Converters.canConvert(from, to);
    }

    @Override
    public void problem(String option, String message) {
        problems.add(input.definition().locate(option), option.isEmpty() ? message : option + ": " + message);
    }

    @Override
    public PublisherBuilder publisher(String topic) {
        services.require(HostProfile.Feature.PUBLISHERS);
        return new PublisherCheck(
                topic, this, input.definition(), input.upstream(), services, problems, (sentTo, connection, key) -> {
                    publishes = true;
                    KafkaConnection read = services.inputConnection();
                    writtenTopics.add(new WrittenTopic(
                            sentTo.request().topic(),
                            read != null && (connection == null || connection.equals(read.name())),
                            sentTo));
                    if (key != null) {
                        keysNeeded.add(key);
                        tableUse.sinkKey = List.of(key);
                    }
                });
    }

    @Override
    public void writesTo(String destination) {
        destinations.add(destination);
    }

    @Override
    public void handlesDryRun() {
        handlesDryRun = true;
    }

    DryRunRole dryRunRole() {
        if (!isDryRun()) {
            return DryRunRole.RUNS;
        }
        if (handlesDryRun) {
            return destinations.isEmpty() ? DryRunRole.RUNS : DryRunRole.SHOWN;
        }
        return destinations.isEmpty() && !input.stage().flushes() ? DryRunRole.GUARDED : DryRunRole.REPLACED;
    }

    Set<String> destinations() {
        return destinations;
    }

    /** @throws ConfigurationException if the step names an input that the stage does not read or place */
    void checkNamedInputs() {
        NamedInputs named = input.view().named();
        for (String name : named == null ? Set.<String>of() : named.shapes().keySet()) {
            if (!inputsRead.contains(name)) {
                throw new ConfigurationException(
                        inputsRead.isEmpty()
                                ? "from: the stage reads no inputs by name, so give a step or a list of steps"
                                : "from: the stage reads " + Names.unknown("input", name, inputsRead));
            }
            if ((state.isKeyed() || !partsByInput.isEmpty()) && !partsByInput.containsKey(name)) {
                throw new ConfigurationException(
                        "the stage keeps state, and declares no partition key for its input \"" + name + "\"");
            }
        }
    }

    TableUse tableUse() {
        return tableUse;
    }

    /** The partition key of one input, by the empty name for a step's only one. */
    List<KeyExpression> keyOf(String name) {
        return name.isEmpty()
                ? requireNonNullElse(state.parts(), List.of(compile(KeyExpression.EVENT_KEY.toString()))).stream()
                        .map(input.view()::keyExpressionOf)
                        .toList()
                : requireNonNull(partsByInput.get(name)).stream()
                        .map(part -> KeyExpression.of(part, KeyExpression.Attribute::new))
                        .toList();
    }

    List<Problem> warnings() {
        return warnings;
    }

    OutputCollector outputs() {
        return outputs;
    }

    TimeEffect timeEffect() {
        return timeEffect;
    }

    StateCollector state() {
        return state;
    }

    Map<String, TopicSource> tables() {
        return tables;
    }

    @Nullable
    Part next() {
        return next;
    }

    boolean makesDeletes() {
        return givesDeletes;
    }

    boolean wantsDeletes() {
        return seesDeletes;
    }

    /** On the connection that the pipeline reads. */
    Set<WrittenTopic> writtenTopics() {
        return writtenTopics;
    }

    boolean publishes() {
        return publishes;
    }

    /** The upstream attributes that this step's keys, or those of its messages, are made from. */
    List<String> attributesInKeys() {
        return keysNeeded.stream()
                .flatMap(key -> input.view().upstreamOf(key.getAttributes()).stream())
                .toList();
    }

    private static String checkName(String name, String what) {
        if (!OUTPUT_NAME.matcher(name).matches()) {
            throw new ConfigurationException(
                    Values.describe(name) + " cannot name " + what + ": use letters, digits, - and _");
        }
        return name;
    }
}
