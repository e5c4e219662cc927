package dev.stagecraft.internal.core.errors;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Sender;
import dev.stagecraft.internal.core.surroundings.TopicLimits;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import java.time.Clock;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Sends bad records to a topic, with headers that say where and why they failed. */
public final class DeadLetters {
    private static final int ROOM_FOR_HEADERS = 16 * 1024;

    /** A step can make an event far larger than any message that the pipeline reads. */
    private static final int LARGEST_EVENT = 16 * 1024 * 1024;

    private final String topic;
    private final TopicLimits limits;
    private final Sender sender;
    private final Clock clock;

    DeadLetters(ErrorPolicy.DeadLetter policy, PipelineRuntime runtime, Function<KafkaConnection, Sender> senders) {
        Plan plan = runtime.plan();
        this.topic = policy.topic();
        this.limits = openTopic(policy, plan);
        this.sender = senders.apply(plan.services().outputConnection(policy.connection()));
        this.clock = runtime.clock();
    }

    /** A new topic takes the largest letter that the pipeline can give. */
    public static TopicLimits openTopic(ErrorPolicy.DeadLetter policy, Plan plan) {
        PipelineServices services = plan.services();
        boolean holdsEvents = plan.steps().stream()
                .anyMatch(step -> step.isShuffled() || step.state().needsStore());
        LongStream ofSources = plan.sources().stream()
                .flatMap(source -> source instanceof TopicSource read ? Stream.of(read) : Stream.empty())
                .flatMapToLong(read -> {
                    Cluster cluster = services.surroundings().cluster(read.connection());
                    return read.topics().in(cluster).stream()
                            .mapToLong(
                                    topic -> (long) cluster.require(topic, "").maxBytes() + ROOM_FOR_HEADERS);
                });
        OptionalLong largest = LongStream.concat(
                        ofSources, holdsEvents ? LongStream.of(LARGEST_EVENT) : LongStream.empty())
                .max();
        boolean chosen = services.settings().newTopics().config().containsKey("max.message.bytes");
        Map<String, String> config = largest.isEmpty() || chosen
                ? Map.of()
                : Map.of("max.message.bytes", Long.toString(Math.min(Integer.MAX_VALUE, largest.getAsLong())));
        return services.openTopic(
                services.outputConnection(policy.connection()),
                new TopicRequest(policy.topic(), null, null, config),
                true);
    }

    /** @throws BadValueException if the topic cannot take it */
    void send(Letter letter) {
        Message message = letter.toMessage(topic, clock.millis());
        limits.check(message, message.timestamp());
        sender.send(message);
    }
}
