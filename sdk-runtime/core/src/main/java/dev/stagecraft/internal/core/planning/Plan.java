package dev.stagecraft.internal.core.planning;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceTable;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.PlannedTopic;
import dev.stagecraft.internal.formats.ValueDecoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A pipeline that is fit to run. It falls into <em>chains</em> of fused steps, each named after its <em>origin</em>: a
 * source, or a step that is shuffled.
 *
 * @param steps in the file's order, so each comes after its inputs
 * @param sourceTables of the sources that are tables, by id
 */
public record Plan(
        PipelineDefinition definition,
        List<PlannedSource> sources,
        List<PlannedStep> steps,
        Map<String, SourceTable> sourceTables,
        TimePlan time,
        ReadOrder readOrder,
        PipelineServices services) {
    /** Every chain, each after those that feed it. */
    public List<String> origins() {
        return Stream.concat(
                        sources.stream().map(PlannedSource::id),
                        shuffles().stream().map(PlannedStep::id))
                .toList();
    }

    /** The sources and then the steps, with each part of a step on its own. */
    public List<StepDefinition> definitions() {
        return Stream.concat(
                        sources.stream().map(PlannedSource::definition),
                        steps.stream().map(step -> step.input().definition()))
                .toList();
    }

    /** The edge of a source's records. That of a table's rows has the source's name. */
    public Edge edgeOf(String source) {
        return Edge.ofSource(source, sourceTables.containsKey(source));
    }

    /** The step or part that writes an edge, with the name of any output but its main one. */
    public String nameOf(Edge edge) {
        return steps.stream()
                .filter(step -> step.edges().containsValue(edge))
                .findFirst()
                .map(step -> step.id()
                        + step.edges().entrySet().stream()
                                .filter(own -> own.getValue().equals(edge)
                                        && !own.getKey().isEmpty())
                                .map(own -> "." + own.getKey())
                                .collect(joining()))
                .orElse(edge.step());
    }

    public List<PlannedStep> shuffles() {
        return steps.stream().filter(PlannedStep::isShuffled).toList();
    }

    /** The step that a chain starts at; empty for the chain of a source. */
    public Optional<PlannedStep> shuffleOf(String origin) {
        return shuffles().stream().filter(step -> step.id().equals(origin)).findFirst();
    }

    /** Whether a host must keep a store for a step: for what its stage declares, or for the watermarks of its shuffle. */
    public boolean hasStore(PlannedStep step) {
        return step.state().needsStore() || (step.isShuffled() && time.readsWatermark(step));
    }

    public List<PlannedStep> stepsIn(String origin) {
        return steps.stream().filter(step -> step.origins().contains(origin)).toList();
    }

    /** All that a step's events lead to, in any chain. */
    public List<PlannedStep> stepsAfter(PlannedStep step) {
        Set<Edge> reached = new HashSet<>(step.edges().values());
        List<PlannedStep> later = new ArrayList<>();
        for (PlannedStep other : steps) {
            if (other.inlets().stream().anyMatch(inlet -> reached.contains(inlet.edge()))) {
                later.add(other);
                reached.addAll(other.edges().values());
            }
        }
        return later;
    }

    /** The shuffled steps that a chain feeds. */
    public List<PlannedStep> shufflesAfter(String origin) {
        return steps.stream().filter(step -> step.feeders().contains(origin)).toList();
    }

    /** Whether another step reads any of this one's outputs, or the host takes them as the pipeline's result. */
    public boolean isRead(PlannedStep step) {
        return exitsOf(step).size() < step.outputs().size()
                || (services.host().takesOutputs()
                        && step.id().equals(lastStep().id()));
    }

    /** The outputs of a step that no other step reads. */
    public Map<Edge, StageOutput> exitsOf(PlannedStep step) {
        Map<Edge, StageOutput> exits = new LinkedHashMap<>();
        step.outputs().forEach((name, output) -> exits.put(step.edgeOf(name), output));
        steps.forEach(other -> other.inlets().forEach(inlet -> exits.remove(inlet.edge())));
        return exits;
    }

    public PlannedStep lastStep() {
        return steps.get(steps.size() - 1);
    }

    public Optional<TopicSource> sourceOf(String topic) {
        return sources.stream()
                .flatMap(source -> source instanceof TopicSource read ? Stream.of(read) : Stream.empty())
                .filter(source -> source.topics().includes(topic))
                .findFirst();
    }

    /** One reader for each topic that is a table. */
    public Map<String, TopicSource> tables() {
        Map<String, TopicSource> tables = new TreeMap<>();
        steps.forEach(step -> step.tables().forEach(tables::putIfAbsent));
        return tables;
    }

    /** The dead-letter policies of all steps. */
    public List<ErrorPolicy.DeadLetter> deadLetters() {
        return definition.steps().stream()
                .flatMap(step ->
                        step.onError() instanceof ErrorPolicy.DeadLetter policy ? Stream.of(policy) : Stream.empty())
                .distinct()
                .toList();
    }

    /** The topics that its steps and dead letters are declared to go to. */
    public Stream<WrittenTopic> writtenTopics() {
        return Stream.concat(
                steps.stream().flatMap(step -> step.writtenTopics().stream()),
                deadLetters().stream()
                        .map(policy -> new WrittenTopic(
                                policy.topic(),
                                services.outputConnection(policy.connection()).equals(services.inputConnection()),
                                null)));
    }

    /** Those that its steps write, and its sources read again. */
    public List<PlannedTopic> fedTopics() {
        return steps.stream()
                .flatMap(step -> step.writtenTopics().stream())
                .filter(topic ->
                        topic.isOnInputConnection() && sourceOf(topic.name()).isPresent())
                .flatMap(topic -> Stream.ofNullable(topic.planned()))
                .toList();
    }

    /** The decoder of the keys that a source topic gave. */
    public ValueDecoder keysOf(String topic) {
        return sourceOf(topic).map(source -> source.keysOf(topic)).orElse(bytes -> {
            throw new BadValueException("it came from " + topic + ", which is no longer a source");
        });
    }
}
