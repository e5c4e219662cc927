package dev.stagecraft.testkit;

import static java.util.stream.Collectors.toMap;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Stage;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.testkit.data.Literals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One stage as the only step of a pipeline, with the id {@code stage}. The pipeline reads the topic {@code input}, and
 * has the connections {@code kafka} and {@code db}.
 */
public final class StageSetup {
    private static final Location HERE = new Location("the test", 1, 1);

    private final TestKit kit;
    private final Map<String, Object> source = new LinkedHashMap<>();
    private final Map<String, Map<String, Object>> namedSources = new LinkedHashMap<>();
    private final Map<String, Object> step = new LinkedHashMap<>();
    private final Map<String, String> yamlParts = new LinkedHashMap<>();

    StageSetup(TestKit kit, Stage stage) {
        this.kit = kit;
        source.put("topic", "input");
        source.put("spec", stage.inputSpec());
        step.put("id", "stage");
        step.put("stage", stage.name());
    }

    /** The upstream attributes, as an {@link EventSpec}. By default, the stage's {@link Stage#inputSpec}. */
    public StageSetup input(String spec) {
        source.put("spec", spec);
        return this;
    }

    /** The type of the input's keys, as a {@link DataType}. By default, {@code string}. */
    public StageSetup keyType(String type) {
        source.put("keyFormat", "json");
        source.put("keyType", type);
        return this;
    }

    /** Declares the input to be change data, so that the planner asks what it would about deletes. */
    public StageSetup changeData() {
        source.put("format", "goldengate-json");
        return this;
    }

    /** The step's {@code with:}, as YAML. */
    public StageSetup options(String yaml) {
        return set("with", yaml);
    }

    /** Any other key of the step, such as {@code map}, {@code deletes} or {@code onError}, with its value as YAML. */
    public StageSetup set(String key, String yaml) {
        yamlParts.put(key, yaml);
        return this;
    }

    /**
     * Plans the step and calls the stage's {@code init}.
     *
     * @throws PipelineException if the step has problems, or the stage cannot start
     */
    public Harness start() {
        if (namedSources.isEmpty()
                && EventSpec.parse(String.valueOf(source.get("spec"))).getNoAttrs() == 0) {
            throw new ConfigurationException(
                    "the stage declares no inputSpec, so give the attributes that it gets, as in input(\"id:long\")");
        }
        return kit.start(this::pipeline);
    }

    /** Makes the input a table, whose rows these attributes tell apart. */
    public StageSetup asTable(String... primaryKey) {
        source.putAll(tableBy(primaryKey));
        return this;
    }

    /**
     * Gives the stage an input with a name, in place of the one without. Send to it with {@link Harness#sendTo}.
     *
     * @param primaryKey none for a stream
     */
    public StageSetup namedInput(String name, String spec, String... primaryKey) {
        Map<String, Object> options = new LinkedHashMap<>(Map.of("topic", name, "spec", spec));
        options.putAll(primaryKey.length == 0 ? Map.of() : tableBy(primaryKey));
        namedSources.put(name, options);
        return this;
    }

    private static Map<String, Object> tableBy(String[] primaryKey) {
        return Map.of("as", "table", "primaryKey", List.of(primaryKey));
    }

    private Node pipeline() {
        Map<String, Object> whole = new LinkedHashMap<>(step);
        yamlParts.forEach((key, yaml) -> whole.put(key, Literals.read(key, yaml)));
        Map<String, Object> connections = Map.of(
                "kafka", Map.of(KafkaConnection.BOOTSTRAP_SERVERS, "in-memory"),
                "db", Map.of("url", "jdbc:in-memory"));
        List<Object> steps = new ArrayList<>();
        (namedSources.isEmpty() ? Map.of("input", source) : namedSources)
                .forEach((id, options) -> steps.add(Map.of("id", id, "source", "kafka", "with", options)));
        if (!namedSources.isEmpty()) {
            whole.put("from", namedSources.keySet().stream().collect(toMap(name -> name, name -> name)));
        }
        steps.add(whole);
        return Node.of(Map.of("version", 1, "name", "test", "connections", connections, "steps", steps), HERE);
    }
}
