package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.connections.ClientSettings;
import dev.stagecraft.internal.connections.ConfigProviders;
import dev.stagecraft.internal.core.pipeline.Settings;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.StreamsConfig;

/** The configuration of Kafka Streams for a pipeline. */
final class StreamsSettings {
    /** Each with what sets it. */
    private static final Map<String, String> OURS = Map.of(
            StreamsConfig.APPLICATION_ID_CONFIG, "the pipeline's name",
            StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, "the connection",
            StreamsConfig.STATE_DIR_CONFIG, "--state-dir",
            StreamsConfig.PROCESSING_GUARANTEE_CONFIG, "the setting guarantee",
            StreamsConfig.NUM_STREAM_THREADS_CONFIG, "the setting threads",
            StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, "the setting commitInterval",
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "the setting start",
            ConsumerConfig.ISOLATION_LEVEL_CONFIG, "Stagecraft, which reads only what is committed",
            ProducerConfig.TRANSACTIONAL_ID_CONFIG, "the state folder");

    private static final Pattern CLIENT_PREFIX =
            Pattern.compile("((main|restore|global)\\.)?consumer\\.|producer\\.|admin\\.");
    private static final List<String> OPEN_FAMILIES =
            List.of(StreamsConfig.TOPIC_PREFIX, StreamsConfig.CLIENT_TAG_PREFIX, "config.providers");

    /** After a crash that also loses the state folder, readers wait this long for the open transaction. */
    private static final Duration TRANSACTION_ROOM = Duration.ofSeconds(10);

    private static final Duration TRANSACTION_ROOM_FOR_BATCHES = Duration.ofSeconds(60);
    /** A dead copy holds its partitions for this long, and Kafka's default is 45 s. */
    private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(10);

    private static final Duration POLL_ROOM = Duration.ofMinutes(5);

    private StreamsSettings() {}

    /** @throws ProblemsException for properties that are unknown, not the pipeline's to set, or have a wrong value */
    static void check(PipelineGroup group) {
        checkNames(group.plan());
        try {
            Map<String, Object> producer =
                    new StreamsConfig(of(group, Path.of(""), "unused")).getProducerConfigs("unused");
            producer.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
            producer.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
            new ProducerConfig(producer).values();
        } catch (KafkaException | ConfigurationException | IllegalArgumentException e) {
            Problems problems = new Problems();
            problems.add(
                    group.plan()
                            .definition()
                            .node()
                            .locate("connections."
                                    + group.cluster().connection().name()),
                    "the properties of this connection, or those under settings.streams: " + e.getMessage());
            throw problems.toException();
        }
    }

    private static void checkNames(Plan plan) {
        Set<String> known = new TreeSet<>(StreamsConfig.configDef().names());
        known.addAll(plan.services().surroundings().kafkaSettingNames());
        Problems problems = new Problems();
        for (String given : plan.definition().settings().streams().keySet()) {
            Matcher prefix = CLIENT_PREFIX.matcher(given);
            String name = prefix.lookingAt() ? given.substring(prefix.end()) : given;
            Location location = plan.definition().node().locate("settings.streams." + given);
            if (OURS.containsKey(name)) {
                problems.add(location, "settings.streams: " + given + " is set by " + OURS.get(name));
            } else if (!known.contains(name) && OPEN_FAMILIES.stream().noneMatch(name::startsWith)) {
                problems.add(location, "settings.streams: " + Names.unknown("Kafka Streams property", name, known));
            }
        }
        problems.throwIfAny();
    }

    static Properties of(PipelineGroup group, Path stateDir, String identity) {
        Settings own = group.settings();
        boolean exactlyOnce = own.guarantee() == Settings.Guarantee.EXACTLY_ONCE;
        boolean takesBatches =
                group.plan().steps().stream().anyMatch(step -> step.state().batching() != null);
        Properties settings = new Properties();

        settings.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, millis(SESSION_TIMEOUT));
        settings.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, identity);
        settings.put(
                ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG,
                millis(own.retryFor().plus(POLL_ROOM)));
        // Nothing is joined by time, so no input waits for another.
        settings.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, "-1");
        settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, RocksMemory.class);
        // Kafka Streams waits 100 ms, which would be most of a message's delay under at-least-once.
        settings.put(ProducerConfig.LINGER_MS_CONFIG, exactlyOnce ? "100" : "10");
        if (exactlyOnce) {
            // Without it a crash costs all local state.
            settings.put("enable.transactional.statestores", "true");
            settings.put(
                    ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                    millis(own.commitInterval().plus(takesBatches ? TRANSACTION_ROOM_FOR_BATCHES : TRANSACTION_ROOM)));
        }
        Integer replicas = own.newTopics().replicationFactor();
        if (replicas != null) {
            settings.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, replicas.toString());
        }
        settings.putAll(ClientSettings.producing(group.cluster().connection()));
        settings.putAll(ConfigProviders.fill(own.streams(), group.cluster().connection()));
        // With fewer acknowledgements a commit could cover a message that is then lost.
        for (String acks :
                List.of(ProducerConfig.ACKS_CONFIG, StreamsConfig.producerPrefix(ProducerConfig.ACKS_CONFIG))) {
            settings.remove(acks, "0");
            settings.remove(acks, "1");
        }
        if (exactlyOnce) {
            settings.remove(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG);
        }
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, group.name());
        settings.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
        settings.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, own.threads());
        Duration longest = CommitTimer.longestFor(own.commitInterval());
        if (exactlyOnce) {
            longest = Collections.min(List.of(
                    longest,
                    Collections.max(List.of(
                            own.commitInterval(), settleTimeout(settings).dividedBy(2)))));
        }
        settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, millis(longest));
        settings.put(
                StreamsConfig.PROCESSING_GUARANTEE_CONFIG,
                exactlyOnce ? StreamsConfig.EXACTLY_ONCE_V2 : StreamsConfig.AT_LEAST_ONCE);
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        // Another start is committed before the first run, so that it holds for a restart too.
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        return settings;
    }

    /** Gives the transactions' timeout, and puts it under the only name by which Kafka Streams compares it with its interval. */
    private static Duration settleTimeout(Properties settings) {
        String name = ProducerConfig.TRANSACTION_TIMEOUT_CONFIG;
        Object given = settings.computeIfAbsent(StreamsConfig.producerPrefix(name), unused -> settings.get(name));
        return Duration.ofMillis((Integer) ConfigDef.parseType(name, given, ConfigDef.Type.INT));
    }

    static Duration sessionTimeout(PipelineGroup group) {
        Map<String, Object> consumer =
                new StreamsConfig(of(group, Path.of(""), "unused")).getMainConsumerConfigs("unused", "unused", 1);
        return Duration.ofMillis(Long.parseLong(String.valueOf(consumer.get(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG))
                .strip()));
    }

    private static String millis(Duration time) {
        return Long.toString(time.toMillis());
    }
}
