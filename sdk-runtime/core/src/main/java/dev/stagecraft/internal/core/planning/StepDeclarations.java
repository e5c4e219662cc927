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
import dev.stagecraft.internal.core.events.Feed;
import dev.stagecraft.internal.core.events.KeyRule;
import dev.stagecraft.internal.core.events.NamedInputs;
import dev.stagecraft.internal.core.events.OutputKeys;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.events.StageOutput;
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
import java.util.HashMap;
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
    private final Map<String, EventSpec> specs = new LinkedHashMap<>();
    private final Map<String, Expression> computed = new LinkedHashMap<>();
    private final List<Expression> keysNeeded = new ArrayList<>();
    private final Map<String, TopicSource> tables = new LinkedHashMap<>();
    private final StateCollector state = new StateCollector();
    private final Map<String, DataType> ownKeyTypes = new HashMap<>();
    private final Set<WrittenTopic> writtenTopics = new HashSet<>();
    private final Set<String> destinations = new HashSet<>();
    private final TableUse tableUse = new TableUse();
    private final Map<String, List<Expression>> partsByInput = new TreeMap<>();
    private final Set<String> inputsRead = new HashSet<>();
    private final List<Problem> warnings = new ArrayList<>();
    private DataType keyType;
    private @Nullable KeyRule keyRule;
    private boolean declaredMainOutput;
    private boolean publishes;
    private boolean setsKeys;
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
        this.keyType = input.upstream().keyType();
        specs.put(Edge.MAIN, annotatedOutput);
    }

    @Override
    public void output(EventSpec spec) {
        specs.put(Edge.MAIN, spec);
        declaredMainOutput = true;
    }

    @Override
    public void output(String name, EventSpec spec) {
        specs.put(checkName(name, "an output"), spec);
    }

    @Override
    public void output(String name, EventSpec spec, DataType keyType) {
        output(name, spec);
        ownKeyTypes.put(name, keyType.withNullable(true));
    }

    @Override
    public void givesDeletes() {
        givesDeletes = true;
    }

    @Override
    public void compute(String attribute, Expression value) {
        computed.put(attribute, value);
    }

    @Override
    public void key(Expression key) {
        keyRule = new KeyRule(key, inputKeyType());
        keyType = key.getType().withNullable(true);
        keysNeeded.add(key);
    }

    @Override
    public void keyType(DataType type) {
        keyType = type.withNullable(true);
        setsKeys = true;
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
    public void outputsPerEvent(Outputs outputs) {
        tableUse.outputs = outputs;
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

    /** Whether the stage gives its main output keys of its own choice. */
    boolean choosesKeys() {
        return keyRule != null || setsKeys;
    }

    boolean hasOwnKeys(String output) {
        return ownKeyTypes.containsKey(output);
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

    /** The attributes that the host computes, which lend their names to the parts of a key. */
    Map<String, Expression> computed() {
        return computed;
    }

    boolean declaredMainOutput() {
        return declaredMainOutput;
    }

    /** On the connection that the pipeline reads. */
    Set<WrittenTopic> writtenTopics() {
        return writtenTopics;
    }

    boolean publishes() {
        return publishes;
    }

    /** Whether the stage's own code makes the keys, so that a delete which goes around it cannot have one. */
    boolean makesKeysOfAnotherType() {
        return keyRule == null
                && !keyType.withNullable(true).equals(inputKeyType().withNullable(true));
    }

    /** The upstream attributes that this step's keys, or those of its messages, are made from. */
    List<String> attributesInKeys() {
        return keysNeeded.stream()
                .flatMap(key -> input.view().upstreamOf(key.getAttributes()).stream())
                .toList();
    }

    /** @param partitionedBy the expressions that equal a part of the input's partition key */
    Map<String, StageOutput> outputs(
            @Nullable PartitionKey partitionKey, Set<KeyExpression> partitionedBy, TableRole role) {
        OutputKeys keys = role.isInRun() && role.outputs() == Outputs.SEVERAL && !choosesKeys()
                ? OutputKeys.numbered(keyType)
                : new OutputKeys(keyType, input.view().named() == null ? inputKeyType() : null, keyRule, setsKeys);
        boolean grouped = state.groups() || (!state.timers().isEmpty() && keyRule == null && !setsKeys);
        OutputKeys mainKeys = keys;
        if (role.kind() == TableRole.Kind.GIVES_TABLE) {
            if (role.rowInputs().isEmpty()) {
                PartitionKey rowKey = requireNonNull(partitionKey).neverNull();
                mainKeys = new OutputKeys(rowKey.type(), inputKeyType(), rowKey, false);
            }
        } else if (grouped
                && partitionKey != null
                && !partitionKey.expressions().equals(List.of(KeyExpression.EVENT_KEY))) {
            mainKeys = new OutputKeys(partitionKey.type(), inputKeyType(), partitionKey, false);
        }
        return outputs(mainKeys, keys, partitionedBy);
    }

    private Map<String, StageOutput> outputs(OutputKeys mainKeys, OutputKeys keys, Set<KeyExpression> partitionedBy) {
        Map<String, StageOutput> outputs = new LinkedHashMap<>();
        specs.forEach((name, spec) -> outputs.put(
                name,
                name.equals(Edge.MAIN)
                        ? new StageOutput(stepId(), input.view(), spec, feeds(spec), mainKeys, partitionedBy)
                        : new StageOutput(
                                stepId(),
                                input.view(),
                                spec,
                                Map.of(),
                                ownKeyTypes.containsKey(name)
                                        ? new OutputKeys(ownKeyTypes.get(name), null, null, true)
                                        : keys,
                                partitionedBy)));
        return outputs;
    }

    private static String checkName(String name, String what) {
        if (!OUTPUT_NAME.matcher(name).matches()) {
            throw new ConfigurationException(
                    Values.describe(name) + " cannot name " + what + ": use letters, digits, - and _");
        }
        return name;
    }

    private Map<String, Feed> feeds(EventSpec spec) {
        Map<String, Feed> feeds = new HashMap<>();
        computed.forEach((name, value) -> {
            if (spec.indexOf(name) < 0
                    || !Converters.canConvert(
                            value.getType(), spec.getAttr(name).getType())) {
                throw new ConfigurationException("the stage computes %s:%s, which its output does not declare: %s"
                        .formatted(name, value.getType(), spec));
            }
            feeds.put(name, Feed.of(value, inputSpec(), spec.getAttr(name)));
        });
        return feeds;
    }
}
