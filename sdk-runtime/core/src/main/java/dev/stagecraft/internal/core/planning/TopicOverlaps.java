package dev.stagecraft.internal.core.planning;

import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.yaml.Problems;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the topics that would be read twice, or that a pattern takes in by accident. */
final class TopicOverlaps {

    private final PipelineDefinition pipeline;
    private final List<TopicSource> sources;
    private final PipelineServices services;
    private final Problems problems;

    TopicOverlaps(
            PipelineDefinition pipeline, List<PlannedSource> sources, PipelineServices services, Problems problems) {
        this.pipeline = pipeline;
        this.sources = sources.stream()
                .flatMap(source -> source instanceof TopicSource read ? Stream.of(read) : Stream.empty())
                .toList();
        this.services = services;
        this.problems = problems;
    }

    void check(List<PlannedStep> steps) {
        for (int i = 0; i < sources.size(); i++) {
            TopicSource source = sources.get(i);
            if (sources.subList(0, i).stream().anyMatch(earlier -> overlap(earlier, source))) {
                report(source, "an earlier source reads this topic; give it an id, and read it again with \"from\"");
            }
            if (source.topics().pattern() != null) {
                written(steps)
                        .filter(source.topics()::includes)
                        .findFirst()
                        .ifPresent(topic -> report(
                                source, "the pattern also matches " + topic + ", which the pipeline itself may write"));
            }
        }
    }

    private boolean overlap(TopicSource one, TopicSource other) {
        Pattern pattern = one.topics().pattern();
        if (pattern == null || other.topics().pattern() == null) {
            return pattern == null
                    ? other.topics().includes(one.topic())
                    : one.topics().includes(other.topic());
        }
        List<String> matching = problems.attemptOn(
                one.connection().toString(),
                one.definition().typeLocation(),
                () -> services.surroundings().cluster(one.connection()).topicsMatching(pattern));
        return matching != null && matching.stream().anyMatch(other.topics()::includes);
    }

    private Stream<String> written(List<PlannedStep> steps) {
        Stream<String> ids = Stream.concat(
                sources.stream().map(TopicSource::id), steps.stream().map(PlannedStep::id));
        return Stream.concat(
                steps.stream()
                        .flatMap(step -> step.writtenTopics().stream())
                        .filter(WrittenTopic::isOnInputConnection)
                        .map(WrittenTopic::name),
                new OwnTopics(pipeline.name()).all(ids));
    }

    private void report(TopicSource source, String message) {
        problems.about("step", source.id())
                .add(source.definition().locate(source.topics().pattern() == null ? "topic" : "topicPattern"), message);
    }
}
