package dev.stagecraft.internal.flink;

import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.HostProfile;
import dev.stagecraft.internal.core.planning.EmbeddedPipeline;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a job's graph is built from. Each task manager plans the text again, and must arrive at an equal blueprint.
 *
 * @param sources specs by id
 * @param chains each after those that feed it
 * @param result the exit that is the main output of the operators; all others are side outputs
 * @param letters the names that the error policies give
 */
public record Blueprint(
        EmbeddedPipeline.Text text,
        String name,
        Map<String, String> sources,
        List<Link> chains,
        String result,
        Set<String> letters)
        implements Serializable {
    /**
     * One chain, which is one operator.
     *
     * @param feeders none for the chain of a source
     * @param key the expressions and types that it is shuffled by
     * @param exits specs by name
     */
    record Link(String origin, List<String> steps, Set<String> feeders, String key, Map<String, String> exits)
            implements Serializable {}

    public static Blueprint load(String file, Map<String, String> variables) {
        try (LiveSurroundings surroundings = new LiveSurroundings(System.getenv())) {
            EmbeddedPipeline.Text text = EmbeddedPipeline.Text.read(file, variables, surroundings.storage());
            try (EmbeddedPipeline pipeline = new EmbeddedPipeline(text, surroundings)) {
                return of(text, pipeline.plan(HostProfile.EMBEDDED));
            }
        } catch (ProblemsException e) {
            throw e.isOutage()
                    ? new TransientException(String.valueOf(e.getMessage()))
                    : new ConfigurationException(String.valueOf(e.getMessage()));
        }
    }

    static Blueprint of(EmbeddedPipeline.Text text, Plan plan) {
        Map<String, String> sources = new TreeMap<>();
        plan.sources()
                .forEach(
                        source -> sources.put(source.id(), source.shape().spec().toString()));
        return new Blueprint(
                text,
                plan.definition().name(),
                sources,
                plan.origins().stream().map(origin -> linkOf(origin, plan)).toList(),
                plan.lastStep().main().toString(),
                plan.deadLetters().stream().map(ErrorPolicy.DeadLetter::topic).collect(toSet()));
    }

    private static Link linkOf(String origin, Plan plan) {
        List<PlannedStep> steps = plan.stepsIn(origin);
        Optional<PlannedStep> shuffled =
                steps.stream().filter(step -> step.id().equals(origin)).findFirst();
        Map<String, String> exits = new TreeMap<>();
        steps.forEach(step -> plan.exitsOf(step)
                .forEach((edge, output) ->
                        exits.put(edge.toString(), output.spec().toString())));
        return new Link(
                origin,
                steps.stream().map(PlannedStep::id).toList(),
                new TreeSet<>(shuffled.map(PlannedStep::feeders).orElse(Set.of())),
                shuffled.map(step -> step.state().key())
                        .map(key -> key.texts() + " " + key.spec())
                        .orElse(""),
                exits);
    }

    public String onlySource() {
        if (sources.size() > 1) {
            throw new ConfigurationException(
                    "the pipeline has several sources, so say which is meant: " + String.join(", ", sources.keySet()));
        }
        return sources.keySet().iterator().next();
    }

    public EventSpec specOf(String source) {
        String spec = sources.get(source);
        if (spec == null) {
            throw new ConfigurationException(Names.unknown("source", source, sources.keySet()));
        }
        return EventSpec.parse(spec);
    }

    /** Specs by name, over all chains. */
    Map<String, String> exits() {
        Map<String, String> exits = new TreeMap<>();
        chains.forEach(chain -> exits.putAll(chain.exits()));
        return exits;
    }
}
