package dev.stagecraft.internal.connections;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.PartSerializer;
import dev.stagecraft.internal.core.surroundings.Sender;
import dev.stagecraft.internal.core.surroundings.TopicLimits;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.registry.RegistryClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A real Kafka cluster, and the registry that its properties name. */
public final class KafkaCluster implements Cluster {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaCluster.class);
    private static final String ANSWER_TIMEOUT_MILLIS = "10000";
    /** A broker's own default. */
    public static final int DEFAULT_MAX_MESSAGE_BYTES = 1024 * 1024 + 12;

    private final KafkaConnection connection;
    private final ProducerPool producers;
    private final Map<String, TopicLimits> knownTopics = new ConcurrentHashMap<>();
    private final Map<String, NamedSerializer> serializers = new ConcurrentHashMap<>();
    private final AtomicBoolean hasGuessedLimits = new AtomicBoolean();
    private volatile boolean hasAnswered;
    private volatile @Nullable String id;
    private @Nullable Admin admin;
    private @Nullable SchemaRegistry registry;

    KafkaCluster(KafkaConnection connection, ProducerPool producers) {
        this.connection = connection;
        this.producers = producers;
    }

    public KafkaConnection connection() {
        return connection;
    }

    public String id() {
        String known = id;
        if (known == null) {
            known = requireNonNullElse(ask(client -> client.describeCluster().clusterId()), "");
            id = known;
        }
        return known;
    }

    /** Makes a call and waits for its answer. */
    public <T> T ask(Function<Admin, KafkaFuture<T>> call) {
        return askAbout(Set.of(), call);
    }

    /** Like {@link #ask}, and names these topics if the call is denied, which the admin client does not. */
    public <T> T askAbout(Set<String> topics, Function<Admin, KafkaFuture<T>> call) {
        try {
            T answer = call.apply(admin()).get();
            hasAnswered = true;
            return answer;
        } catch (ExecutionException | KafkaException e) {
            if (!topics.isEmpty() && e.getCause() instanceof TopicAuthorizationException) {
                throw KafkaFailures.translate(connection, new TopicAuthorizationException(topics));
            }
            if (!hasAnswered && e.getCause() instanceof TimeoutException) {
                // A broker hangs up on a client of another protocol, which looks the same as one that is down.
                throw new TransientException(
                        "cannot reach %s: no answer in time; if it is up, check security.protocol, which is %s"
                                .formatted(connection, KafkaSecurity.protocolOf(connection.properties())),
                        e.getCause());
            }
            throw KafkaFailures.translate(connection, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TransientException("interrupted while waiting for " + connection, e);
        }
    }

    @Override
    public Optional<TopicLimits> describe(String topic) {
        return Optional.ofNullable(knownTopics.computeIfAbsent(topic, this::fetchLimits));
    }

    @Override
    public Set<String> topics() {
        return ask(client -> client.listTopics().names());
    }

    @Override
    public TopicLimits create(TopicRequest request) {
        return knownTopics.computeIfAbsent(request.topic(), topic -> {
            TopicLimits existing = fetchLimits(topic);
            return existing != null ? existing : createMissing(request);
        });
    }

    /** Like {@link #create}, for a topic that may have been deleted since it was last seen. */
    public TopicLimits createIfGone(TopicRequest request) {
        knownTopics.remove(request.topic());
        return create(request);
    }

    @Override
    public synchronized SchemaRegistry registry() {
        if (registry == null) {
            registry = HostClassLoader.call(() -> new RegistryClient(connection.properties()));
        }
        return registry;
    }

    @Override
    public Optional<PartSerializer> serializer(String role) {
        return connection
                .serializerClass(role)
                .map(name -> serializers.computeIfAbsent(
                        role, unused -> HostClassLoader.call(() -> new NamedSerializer(connection, role, name))));
    }

    @Override
    public Sender openSender() {
        return openSender(Duration.ZERO);
    }

    @Override
    public Sender openSender(Duration patience) {
        return producers.open(connection, patience);
    }

    /** One of an existing topic's settings; empty without the right to read them. */
    public Optional<String> setting(String topic, String name) {
        try {
            return Optional.of(text(settingsOf(topic), name)).filter(value -> !value.isEmpty());
        } catch (ConfigurationException e) {
            if (e.getCause() instanceof TopicAuthorizationException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Config settingsOf(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return requireNonNull(
                ask(client -> client.describeConfigs(List.of(resource)).all()).get(resource));
    }

    private @Nullable TopicLimits fetchLimits(String topic) {
        try {
            askAbout(
                    Set.of(topic),
                    client -> client.describeTopics(List.of(topic)).allTopicNames());
            return limitsOf(topic, () -> settingsOf(topic));
        } catch (TransientException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return null;
            }
            throw e;
        }
    }

    private TopicLimits createMissing(TopicRequest request) {
        NewTopic topic = new NewTopic(
                        request.topic(),
                        Optional.ofNullable(request.partitions()),
                        Optional.ofNullable(request.replicationFactor()).map(Integer::shortValue))
                .configs(request.config());
        try {
            // The answer has the topic's settings, which the brokers may not know for a moment yet.
            var created = admin().createTopics(List.of(topic));
            askAbout(Set.of(request.topic()), client -> created.all());
            return limitsOf(request.topic(), () -> ask(client -> created.config(request.topic())));
        } catch (ConfigurationException e) {
            if (e.getCause() instanceof TopicExistsException) {
                return Optional.ofNullable(fetchLimits(request.topic()))
                        .orElseThrow(() ->
                                new TransientException("the topic " + request.topic() + " is still being created"));
            }
            throw new ConfigurationException("cannot create the topic " + request.topic() + ": " + e.getMessage(), e);
        }
    }

    private TopicLimits limitsOf(String topic, Supplier<Config> settings) {
        Config config;
        try {
            config = settings.get();
        } catch (ConfigurationException e) {
            if (!(e.getCause() instanceof TopicAuthorizationException)) {
                throw e;
            }
            // Many a client may write to a topic without the right to read its settings.
            if (!hasGuessedLimits.getAndSet(true)) {
                LOG.warn(
                        "An ACL to DescribeConfigs is missing for the topic {}, and maybe others. A message of over 1 MiB for such a topic is a bad record.",
                        topic);
            }
            config = new Config(List.of());
        }
        long maxBytes = number(config, TopicConfig.MAX_MESSAGE_BYTES_CONFIG, DEFAULT_MAX_MESSAGE_BYTES);
        boolean brokerStamps =
                text(config, TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG).equals("LogAppendTime");
        // Brokers before 3.6 have one limit for both directions.
        long difference = number(config, "message.timestamp.difference.max.ms", Long.MAX_VALUE);
        return new TopicLimits(
                (int) Math.min(maxBytes, ClientSettings.maxRequestBytes(connection)),
                brokerStamps
                        ? Long.MAX_VALUE
                        : number(config, TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, difference),
                brokerStamps
                        ? Long.MAX_VALUE
                        : number(config, TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG, difference),
                text(config, TopicConfig.CLEANUP_POLICY_CONFIG).contains(TopicConfig.CLEANUP_POLICY_COMPACT));
    }

    private static long number(Config config, String name, long otherwise) {
        String text = text(config, name);
        return text.isEmpty() ? otherwise : Long.parseLong(text);
    }

    private static String text(Config config, String name) {
        return Optional.ofNullable(config.get(name)).map(ConfigEntry::value).orElse("");
    }

    private synchronized Admin admin() {
        if (admin == null) {
            Map<String, Object> settings = ClientSettings.common(connection);
            if (!settings.containsKey(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG)) {
                settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, ANSWER_TIMEOUT_MILLIS);
                settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, ANSWER_TIMEOUT_MILLIS);
            }

            admin = HostClassLoader.call(() -> Admin.create(settings));
        }
        return admin;
    }

    synchronized void close() {
        serializers.values().forEach(NamedSerializer::close);
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }
}
