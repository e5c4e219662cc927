package dev.stagecraft.internal.cli.dryrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.PartSerializer;
import dev.stagecraft.internal.core.surroundings.Sender;
import dev.stagecraft.internal.core.surroundings.TopicLimits;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.apache.avro.generic.GenericData;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A real cluster that is only read. What is sent to it goes to a printer. */
final class UntouchedCluster implements Cluster {
    private static final Logger LOG = LoggerFactory.getLogger(UntouchedCluster.class);

    private final Cluster real;
    private final BiConsumer<Cluster, Message> printer;
    private final Map<String, TopicLimits> created = new ConcurrentHashMap<>();
    private @Nullable SchemaRegistry registry;

    UntouchedCluster(Cluster real, BiConsumer<Cluster, Message> printer) {
        this.real = real;
        this.printer = printer;
    }

    @Override
    public Optional<TopicLimits> describe(String topic) {
        return real.describe(topic);
    }

    @Override
    public Set<String> topics() {
        return real.topics();
    }

    @Override
    public TopicLimits create(TopicRequest request) {
        return created.computeIfAbsent(
                request.topic(),
                topic -> real.describe(topic).orElseGet(() -> {
                    LOG.info("A real run would create the topic {}", topic);
                    return new TopicLimits(
                            Optional.ofNullable(request.config().get("max.message.bytes"))
                                    .map(OptionScalars::toInt)
                                    .orElse(KafkaCluster.DEFAULT_MAX_MESSAGE_BYTES),
                            Long.MAX_VALUE,
                            Long.MAX_VALUE,
                            request.config().getOrDefault("cleanup.policy", "").contains("compact"));
                }));
    }

    @Override
    public synchronized SchemaRegistry registry() {
        if (registry == null) {
            registry = new UnregisteredSchemas(real.registry());
        }
        return registry;
    }

    /** The operator's own may register schemas, so what it would be given is shown, as Avro spells that in JSON. */
    @Override
    public Optional<PartSerializer> serializer(String role) {
        return real.serializer(role)
                .map(unused -> (topic, datum) -> new PartSerializer.Serialized(
                        GenericData.get().toString(datum).getBytes(UTF_8), List.of()));
    }

    @Override
    public Sender openSender() {
        return message -> printer.accept(this, message);
    }
}
