package dev.stagecraft.internal.core.sources;

import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.sources.KafkaSourceOptions.MessageFormat;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.PlannedTopic;
import dev.stagecraft.internal.core.yaml.Problems;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks a {@code kafka} source against its cluster and registry, and chooses its decoders. */
public final class TopicSourcePlanner {
    private final StepDefinition step;
    private final KafkaSourceOptions options;
    private final KafkaConnection connection;
    private final PipelineServices services;
    private @Nullable PlannedTopic fed;

    public TopicSourcePlanner(
            StepDefinition step, KafkaSourceOptions options, KafkaConnection connection, PipelineServices services) {
        this.step = step;
        this.options = options;
        this.connection = connection;
        this.services = services;
    }

    /** For a topic that an earlier step writes. What that is going to create and register need not be there yet. */
    public TopicSourcePlanner fedBy(@Nullable PlannedTopic writer) {
        fed = writer;
        return this;
    }

    /** The source, or null where its problems leave its spec unknown. */
    public @Nullable TopicSource plan(Problems problems) {
        Cluster cluster = services.surroundings().cluster(connection);
        TopicNames topics = TopicNames.of(options);
        problems.attemptOn(
                connection.toString(),
                step.locate(topics.pattern() == null ? "topic" : "topicPattern"),
                () -> fed != null && fed.isCreated() ? List.of() : topics.in(cluster));
        TopicSchemas schemas = new TopicSchemas(
                options, cluster, services.resources().seenBy(TopicSourcePlanner.class.getClassLoader()), fed);
        TopicValues.Part value = problems.attempt(
                step.locate(
                        options.spec() == null || options.valueFormat() == MessageFormat.PLUGIN ? "format" : "spec"),
                new TopicValues(step, options, schemas, services)::choose);
        TopicKeys.Part key = value == null
                ? null
                : problems.attempt(step.locate("keyFormat"), new TopicKeys(options, schemas, services)::choose);
        if (value == null || key == null) {
            return null;
        }
        problems.attempt(step.locate("format"), () -> options.check(value.spec()));
        boolean keysHaveSchema =
                key.format() != null && MessageFormat.of(key.format()).hasSchema();
        return new TopicSource(
                step,
                new Shape(value.spec(), key.type(), keysHaveSchema, options.isChangeData(), Map.of()),
                connection,
                topics,
                value.decoder(),
                key.decoder(),
                key.format(),
                options.format(),
                options.valueFormat().hasSchema() && options.schema() == null,
                options.dropsTombstones(),
                value.rowKeys());
    }
}
