package dev.stagecraft.internal.core.publishing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.Publisher;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.ValuePublisher;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.PlannedTopic;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Problems;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A publisher in planning: it is checked against the input, the cluster and the registry, and writes nothing. */
public final class PublisherCheck extends PublisherSettings {
    /** Told of each publisher that a stage declares. */
    public interface Listener {
        void publishes(PlannedTopic topic, @Nullable String connection, @Nullable Expression key);
    }

    private final StageContext stage;
    private final StepDefinition step;
    private final Shape input;
    private final PipelineServices services;
    private final Problems problems;
    private final Listener listener;
    private @Nullable PlannedTopic planned;

    public PublisherCheck(
            String topic,
            StageContext stage,
            StepDefinition step,
            Shape input,
            PipelineServices services,
            Problems problems,
            Listener listener) {
        super(topic);
        this.stage = stage;
        this.step = step;
        this.input = input;
        this.services = services;
        this.problems = problems;
        this.listener = listener;
    }

    @Override
    public Publisher build() {
        announce(key);
        KafkaConnection target = checkTopic();
        DataType type = problems.attempt(step.locate("format"), () -> {
            Expression sent = valueOf(stage);
            return sent == null ? DataType.struct(stage.inputSpec()) : sent.getType();
        });
        if (target != null && type != null) {
            check(
                    valuePart(type, target),
                    subject != null
                            ? "subject"
                            : schema == null && !(valueFormat() instanceof Format) ? "format" : "schema",
                    target);
        }
        if (target != null && !keepsKeyBytes(input, services)) {
            check(
                    eventKeyPart(input, target),
                    keySchema != null
                            ? "keySchema"
                            : keyFormat == null || keyFormat instanceof Format ? "key" : "keyFormat",
                    target);
        }
        return event -> refuse();
    }

    @Override
    public ValuePublisher build(DataType keyType, DataType valueType) {
        announce(null);
        KafkaConnection target = checkTopic();
        if (target != null) {
            check(valuePart(valueType, target), "schema", target);
            check(keyPart(keyType, false, target), "keySchema", target);
        }
        return (sentKey, sentValue) -> refuse();
    }

    private void announce(@Nullable Expression sentKey) {
        planned = new PlannedTopic(
                new TopicRequest(topic, partitions, replicationFactor, topicConfig),
                createTopic && services.settings().createTopics());
        listener.publishes(planned, connection, sentKey);
    }

    private @Nullable KafkaConnection checkTopic() {
        KafkaConnection target =
                problems.attempt(step.locate("connection"), () -> services.outputConnection(connection));
        if ((partitions != null && partitions < 1) || (replicationFactor != null && replicationFactor < 1)) {
            problems.add(step.locate("partitions"), "a topic needs at least one partition and one replica");
        }
        if (target != null) {
            problems.attemptOn(
                    target.toString(), step.locate("topic"), () -> services.checkTopic(target, topic, createTopic));
        }
        return target;
    }

    private void check(MessagePart part, String option, KafkaConnection target) {
        Cluster cluster = services.surroundings().cluster(target);
        Location location = step.locate(option);
        Supplier<List<String>> misfits = () -> part.problems(stage.resources(), services, cluster, extraFields);
        String registry = "the registry of " + target.name();
        List<String> found = part.subject() == null && part.format() instanceof Format
                ? problems.attempt(location, misfits)
                : problems.attemptOn(registry, location, misfits);
        if (found == null) {
            return;
        }
        if (found.isEmpty()) {
            Optional.ofNullable(planned).ifPresent(written -> written.writtenAs(part.role(), part.format()));
            if (part.format() == Format.AVRO) {
                problems.attemptOn(registry, location, () -> {
                    requireNonNull(planned).writtenWith(part.role(), part.schema(stage.resources(), cluster));
                    return part;
                });
            }
            List<String> refusals =
                    problems.attemptOn(registry, location, () -> part.refusals(stage.resources(), cluster));
            requireNonNullElse(refusals, List.<String>of()).forEach(refusal -> problems.add(location, refusal));
        } else {
            String written = part.type().getKind() == DataType.Kind.STRUCT
                    ? "has: " + part.type().getFields()
                    : "is " + part.type();
            problems.add(location, String.join("\n", found) + "\nthe " + part.role() + " " + written);
        }
    }

    private static void refuse() {
        throw new IllegalStateException("a publisher that was built in plan() cannot send; build it again in init()");
    }
}
