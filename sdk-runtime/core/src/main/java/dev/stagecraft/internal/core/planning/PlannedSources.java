package dev.stagecraft.internal.core.planning;

import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.ShuffleChoice;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.surroundings.PlannedTopic;
import dev.stagecraft.internal.core.yaml.Problems;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sources of a pipeline. They are planned first, but for one whose topic or schema an earlier step has yet to make: that
 * waits for the draft of this step.
 */
final class PlannedSources {
    final SourcePlanner planner;

    /** The steps whose outputs are unknown, since they have problems. */
    final Set<String> broken = new HashSet<>();

    private final List<StepDefinition> steps;
    private final Problems problems;
    private final Map<String, PlannedSource> planned = new HashMap<>();

    PlannedSources(PipelineDefinition pipeline, PipelineServices services, Problems problems) {
        this.planner = new SourcePlanner(pipeline.base(), services);
        this.steps = pipeline.steps();
        this.problems = problems;
        for (StepDefinition step : steps) {
            if (step.isSource() && (writersOf(step).isEmpty() || standsAlone(step))) {
                plan(step, null);
            }
        }
    }

    /** The earlier steps that name a source's topic. */
    List<StepDefinition> writersOf(StepDefinition source) {
        String topic = source.with().flatten().get("topic");
        return steps.stream()
                .takeWhile(step -> !step.id().equals(source.id()))
                .filter(step -> topic != null
                        && !step.isSource()
                        && topic.equals(step.with().flatten().get("topic")))
                .toList();
    }

    private boolean standsAlone(StepDefinition source) {
        Problems found = new Problems();
        return StagePlanner.attempt(source, found, own -> planner.plan(source, null, own))
                        .isPresent()
                && found.count() == 0;
    }

    boolean waits(StepDefinition step) {
        return step.isSource() && !planned.containsKey(step.id()) && !broken.contains(step.id());
    }

    Optional<PlannedSource> plan(StepDefinition step, @Nullable PlannedTopic fed) {
        Optional<PlannedSource> source = StagePlanner.attempt(step, problems, own -> planner.plan(step, fed, own));
        source.ifPresentOrElse(found -> planned.put(step.id(), found), () -> broken.add(step.id()));
        if (source.isPresent()
                && step.shuffle() != ShuffleChoice.AUTO
                && !planner.tables().containsKey(step.id())) {
            problems.about("step", step.id())
                    .add(step.node().locate("shuffle"), "shuffle: only a source that is a table has one");
        }
        return source;
    }

    /** Those so far, in the file's order. */
    List<PlannedSource> all() {
        return steps.stream()
                .flatMap(step -> Stream.ofNullable(planned.get(step.id())))
                .toList();
    }
}
