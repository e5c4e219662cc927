package dev.stagecraft.internal.core.layout;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a pipeline stores. It is kept as JSON beside the data, and every later release must read it.
 *
 * @param generation grows when stored data is dropped, so that no copy goes on from its local files
 * @param resetting whether a reset has begun and not ended
 * @param chains what each chain reads, in order. Copies that differ in this cannot share the work.
 * @param steps those that have a store or a shuffle, by id
 * @param tables the {@linkplain TableEdit#fingerprintsOf fingerprints} of the steps that give or read one
 */
public record Layout(
        int format,
        long generation,
        boolean resetting,
        List<String> chains,
        Map<String, StepLayout> steps,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, String> tables) {
    private static final int FORMAT = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Of a pipeline that has never stored anything. */
    public static final Layout NONE = new Layout(FORMAT, 0, false, List.of(), Map.of(), Map.of());

    /** @param partitions of each chain */
    public static Layout of(Plan plan, Map<String, Integer> partitions) {
        Map<String, String> inputs = new LinkedHashMap<>();
        plan.sources()
                .forEach(source -> inputs.put(
                        source.id(),
                        source instanceof TopicSource read ? read.topics().toString() : "files"));
        plan.shuffles()
                .forEach(step -> inputs.put(
                        step.id(), "the shuffle of step \"" + step.id() + "\" by " + StepLayout.keyTextsOf(step)));
        Map<String, StepLayout> steps = new TreeMap<>();
        for (PlannedStep step : plan.steps()) {
            if (step.isShuffled() || step.state().needsStore()) {
                String origin = step.origins().iterator().next();
                steps.put(
                        step.id(),
                        StepLayout.of(
                                step, requireNonNull(inputs.get(origin)), requireNonNull(partitions.get(origin))));
            }
        }
        // A copy that knows no watermarks must not join one that sends them.
        plan.shuffles().stream()
                .filter(plan.time()::readsWatermark)
                .forEach(step -> inputs.merge(step.id(), " with watermarks", String::concat));
        return new Layout(FORMAT, 0, false, List.copyOf(inputs.values()), steps, TableEdit.fingerprintsOf(plan));
    }

    /** @throws ConfigurationException if it is damaged or of a later format */
    public static Layout read(byte[] json) {
        try {
            JsonNode tree = JSON.readTree(json);
            if (tree.path("format").asInt() != FORMAT) {
                throw new ConfigurationException(
                        "the pipeline's stored data has the format %s, and this Stagecraft reads %s; was it written by a later release?"
                                .formatted(tree.path("format"), FORMAT));
            }
            return JSON.treeToValue(tree, Layout.class);
        } catch (IOException e) {
            throw new ConfigurationException(
                    "the record of the pipeline's stored data is damaged: " + e.getMessage(), e);
        }
    }

    public byte[] toJson() {
        try {
            return JSON.writeValueAsBytes(this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Everything stored under this layout that the plan could not read, or would leave behind. */
    public List<Conflict> conflictsWith(Plan plan, Layout planned) {
        return steps.entrySet().stream()
                .flatMap(stored -> stored.getValue()
                        .conflictsWith(
                                stored.getKey(),
                                planned.steps.get(stored.getKey()),
                                plan.steps().stream()
                                        .filter(step -> step.id().equals(stored.getKey()))
                                        .findFirst()
                                        .orElse(null)))
                .toList();
    }

    /**
     * The layout once the plan has taken over.
     *
     * @param emptied the steps whose stores were dropped
     */
    public Layout followedBy(Layout planned, Set<String> emptied) {
        Map<String, StepLayout> next = new TreeMap<>(planned.steps);
        next.replaceAll((id, step) -> steps.containsKey(id) && !emptied.contains(id)
                ? step.withVersionsOf(requireNonNull(steps.get(id)))
                : step);
        return new Layout(
                FORMAT, emptied.isEmpty() ? generation : generation + 1, false, planned.chains, next, planned.tables);
    }

    public Layout duringReset() {
        return new Layout(FORMAT, generation, true, chains, steps, tables);
    }

    public boolean followsAReset() {
        return generation > 0 && chains.isEmpty();
    }

    public Layout afterReset() {
        return new Layout(FORMAT, generation + 1, false, List.of(), Map.of(), Map.of());
    }
}
