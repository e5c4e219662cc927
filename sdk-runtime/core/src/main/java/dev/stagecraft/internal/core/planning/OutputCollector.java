package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.internal.core.events.Feed;
import dev.stagecraft.internal.core.events.KeyRule;
import dev.stagecraft.internal.core.events.OutputKeys;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import dev.stagecraft.internal.formats.values.Converters;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what a stage declares about its outputs: their attributes and their keys. */
final class OutputCollector {
    private final StepInput input;
    private final Map<String, EventSpec> specs = new LinkedHashMap<>();
    private final Map<String, Expression> computed = new LinkedHashMap<>();
    private final Map<String, DataType> ownKeyTypes = new HashMap<>();
    private DataType keyType;
    private @Nullable Expression key;
    private boolean setsKeys;
    private boolean hasMain;

    OutputCollector(StepInput input, EventSpec annotatedOutput) {
        this.input = input;
        this.keyType = inputKeyType();
        specs.put(Edge.MAIN, annotatedOutput);
    }

    void add(String name, EventSpec spec) {
        specs.put(name, spec);
        hasMain |= name.equals(Edge.MAIN);
    }

    void setKeyTypeOf(String name, DataType type) {
        ownKeyTypes.put(name, type.withNullable(true));
    }

    void compute(String attribute, Expression value) {
        computed.put(attribute, value);
    }

    void setKey(Expression expression) {
        key = expression;
        keyType = expression.getType().withNullable(true);
    }

    void setKeyType(DataType type) {
        keyType = type.withNullable(true);
        setsKeys = true;
    }

    /** Whether {@code plan} has declared the main output, as opposed to the stage's annotation. */
    boolean hasMain() {
        return hasMain;
    }

    /** Whether the stage gives its main output keys of its own choice. */
    boolean choosesKeys() {
        return key != null || setsKeys;
    }

    boolean hasOwnKeys(String output) {
        return ownKeyTypes.containsKey(output);
    }

    /** The attributes that the host computes, which lend their names to the parts of a key. */
    Map<String, Expression> computed() {
        return computed;
    }

    /** All that the host evaluates for an output. */
    Stream<Expression> expressions() {
        return Stream.concat(computed.values().stream(), Stream.ofNullable(key));
    }

    /** Whether the stage's own code makes the keys, so that a delete which goes around it cannot have one. */
    boolean makesKeysOfAnotherType() {
        return key == null && !keyType.withNullable(true).equals(inputKeyType().withNullable(true));
    }

    /** @param partitionedBy the expressions that equal a part of the input's partition key */
    Map<String, StageOutput> layOut(
            StateCollector state,
            @Nullable PartitionKey partitionKey,
            Set<KeyExpression> partitionedBy,
            TableRole role) {
        OutputKeys keys = role.isInRun() && role.outputs() == PlanContext.Outputs.SEVERAL && !choosesKeys()
                ? OutputKeys.numbered(keyType)
                : new OutputKeys(
                        keyType,
                        input.view().named() == null ? inputKeyType() : null,
                        key == null ? null : new KeyRule(key, inputKeyType()),
                        setsKeys);
        boolean grouped = state.groups() || (!state.timers().isEmpty() && !choosesKeys());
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
        return layOut(mainKeys, keys, partitionedBy);
    }

    private Map<String, StageOutput> layOut(OutputKeys mainKeys, OutputKeys keys, Set<KeyExpression> partitionedBy) {
        String step = input.definition().id();
        Map<String, StageOutput> outputs = new LinkedHashMap<>();
        specs.forEach((name, spec) -> outputs.put(
                name,
                name.equals(Edge.MAIN)
                        ? new StageOutput(step, input.view(), spec, feeds(spec), mainKeys, partitionedBy)
                        : new StageOutput(
                                step,
                                input.view(),
                                spec,
                                Map.of(),
                                hasOwnKeys(name)
                                        ? new OutputKeys(requireNonNull(ownKeyTypes.get(name)), null, null, true)
                                        : keys,
                                partitionedBy)));
        return outputs;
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
            feeds.put(name, Feed.of(value, input.view().spec(), spec.getAttr(name)));
        });
        return feeds;
    }

    private DataType inputKeyType() {
        return input.upstream().keyType();
    }
}
