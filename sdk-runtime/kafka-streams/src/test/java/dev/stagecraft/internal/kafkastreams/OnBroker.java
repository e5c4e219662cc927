package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.BatchEventProcessor;
import dev.stagecraft.api.PendingEvent;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.pipeline.PipelineReader;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.PipelineLoader;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.plugins.StageClass;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunPhase;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.core.yaml.YamlReader;
import dev.stagecraft.internal.sandbox.KafkaBroker;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One pipeline of a test, run in this process against the broker that all tests share. */
final class OnBroker implements AfterEachCallback {
    /** Passes events on, once they have waited three seconds. */
    @Stage(name = "slow-batches")
    public static final class SlowBatches implements BatchEventProcessor {
        @Override
        public void plan(PlanContext plan) {
            plan.keepsTime();
            plan.batches(1000, Duration.ofSeconds(3));
        }

        @Override
        public void processBatch(List<PendingEvent> batch) {
            batch.forEach(pending -> pending.answer(pending.getEvent()));
        }
    }

    private static final Path FOLDER =
            Path.of("target", "on-broker", UUID.randomUUID().toString()).toAbsolutePath();
    private static final KafkaBroker BROKER = KafkaBroker.start(FOLDER);

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(BROKER::close));
    }

    final String name = "p" + UUID.randomUUID();
    private final LiveSurroundings surroundings = new LiveSurroundings(Map.of());
    private final PipelineLoader loader = new PipelineLoader(surroundings);
    private final Admin admin = Admin.create(Map.of("bootstrap.servers", BROKER.bootstrapServers()));
    private final KafkaProducer<String, String> producer = new KafkaProducer<>(
            Map.of("bootstrap.servers", BROKER.bootstrapServers()), new StringSerializer(), new StringSerializer());
    private final List<Future<RecordMetadata>> sent = new ArrayList<>();
    private final Map<PipelineRuntime, CompletableFuture<Void>> running = new HashMap<>();

    static ConditionFactory patiently() {
        return Awaitility.await().atMost(Duration.ofMinutes(1));
    }

    /** Topics are given without the pipeline's name, which stands before each. */
    void create(String topic, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(name + "." + topic, partitions, (short) 1)))
                .all()
                .get();
    }

    void send(String topic, int partition, long time, String value) {
        sent.add(producer.send(new ProducerRecord<>(name + "." + topic, partition, time, null, value)));
    }

    void flush() {
        producer.flush();
        assertThat(sent).allSatisfy(Future::get);
    }

    /** @param steps in which NAME stands for the pipeline's */
    PipelineGroup plan(String settings, String... steps) {
        String yaml =
                "{version: 2, name: NAME, connections: {kafka: {bootstrap.servers: '%s'}}, settings: {%s}, steps: [%s]}"
                        .formatted(BROKER.bootstrapServers(), settings, String.join(", ", steps))
                        .replace("NAME", name);
        PluginCatalog catalog = PluginCatalog.of(
                        PluginLoader.onClassPath(getClass().getClassLoader()))
                .with(StageClass.of(SlowBatches.class));
        Plan plan = loader.plan(
                PipelineReader.read(YamlReader.read("pipeline.yaml", yaml, Variables.NONE), FOLDER.toUri()), catalog);
        return PipelineGroup.of(plan, surroundings);
    }

    PipelineRuntime drain(PipelineGroup group, String... discardable) {
        flush();
        PipelineRuntime runtime = new PipelineRuntime(group.plan(), Clock.systemUTC(), null);
        assertThat(hostOf(runtime, discardable).drain()).isTrue();
        return runtime;
    }

    PipelineRuntime start(PipelineGroup group) {
        flush();
        PipelineRuntime runtime = new PipelineRuntime(group.plan(), Clock.systemUTC(), null);
        KafkaStreamsHost host = hostOf(runtime);
        CompletableFuture<Void> run = CompletableFuture.runAsync(host::run, work -> new Thread(work).start());
        running.put(runtime, run);
        patiently().failFast(run::isDone).until(() -> host.phase() == RunPhase.RUNNING);
        return runtime;
    }

    /** Each has an empty folder, so that what it knows can only come from the cluster. */
    private KafkaStreamsHost hostOf(PipelineRuntime runtime, String... discardable) {
        return new KafkaStreamsHost(
                runtime, surroundings, FOLDER.resolve(UUID.randomUUID().toString()), Set.of(discardable));
    }

    /** The committed values of the topic {@code out}. */
    List<String> output(PipelineGroup group) {
        List<String> values = new ArrayList<>();
        try (TopicReader reader = new TopicReader(group.cluster().connection())) {
            reader.read(
                    name + ".out",
                    false,
                    () -> true,
                    received -> values.add(new String(received.message().value(), UTF_8)));
        }
        return values;
    }

    void reset(PipelineGroup group) {
        new Reset(group.plan(), surroundings, Start.End.EARLIEST).apply();
    }

    void stop() {
        running.keySet().forEach(PipelineRuntime::requestStop);
        running.values().forEach(CompletableFuture::join);
        running.clear();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        try (surroundings;
                loader;
                admin;
                producer) {
            stop();
        }
    }
}
