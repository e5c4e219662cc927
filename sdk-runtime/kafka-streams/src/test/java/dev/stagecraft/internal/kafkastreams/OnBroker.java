package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.stagecraft.api.BatchEventProcessor;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.PendingEvent;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.pipeline.PipelineReader;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.PipelineLoader;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.plugins.StageClass;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunPhase;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.core.yaml.YamlReader;
import dev.stagecraft.internal.sandbox.KafkaBroker;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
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

    /** Passes events on, and does what the running test says at its start, each event, flush and close. */
    @Stage(name = "hooks", outputSpec = "*")
    public static final class Hooks implements EventProcessor {
        static volatile Consumer<String> onCall = call -> {};

        @Override
        public void init(ProcessorContext context, Map<String, String> config) {
            onCall.accept("init");
        }

        @Override
        public Event processEvent(Event event) {
            onCall.accept("event");
            return event;
        }

        @Override
        public void flush() {
            onCall.accept("flush");
        }

        @Override
        public void close() {
            onCall.accept("close");
        }
    }

    /** A copy that was started. */
    record Copy(PipelineRuntime runtime, KafkaStreamsHost host, CompletableFuture<Void> run) {
        RunFailedException failure() {
            patiently().until(run::isDone);
            return (RunFailedException) assertThatThrownBy(run::join).cause().actual();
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
    final Admin admin = Admin.create(Map.of("bootstrap.servers", BROKER.bootstrapServers()));
    private final KafkaProducer<String, String> producer = new KafkaProducer<>(
            Map.of("bootstrap.servers", BROKER.bootstrapServers()), new StringSerializer(), new StringSerializer());
    private final List<Future<RecordMetadata>> sent = new ArrayList<>();
    private final List<Copy> running = new ArrayList<>();

    static ConditionFactory patiently() {
        return Awaitility.await().atMost(Duration.ofMinutes(1));
    }

    /** Topics are given without the pipeline's name, which stands before each. */
    void create(String topic, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(name + "." + topic, partitions, (short) 1)))
                .all()
                .get();
        patiently().until(() -> admin.listTopics().names().get().contains(name + "." + topic));
    }

    /** By its whole name. */
    void delete(String topic) throws Exception {
        admin.deleteTopics(List.of(topic)).all().get();
        patiently().until(() -> !admin.listTopics().names().get().contains(topic));
    }

    /** As Kafka does after a week. */
    void expireOffsets() throws Exception {
        admin.deleteConsumerGroups(List.of(name)).all().get();
    }

    /** As retention does. */
    void deleteBefore(String topic, int partition, long offset) throws Exception {
        flush();
        admin.deleteRecords(
                        Map.of(new TopicPartition(name + "." + topic, partition), RecordsToDelete.beforeOffset(offset)))
                .all()
                .get();
    }

    /** Sends the ids from one up to another to {@code in}, spread over its first partitions. */
    void sendIds(int from, int until, int partitions) {
        IntStream.range(from, until)
                .forEach(id -> send("in", id % partitions, System.currentTimeMillis(), "{\"id\":" + id + "}"));
        flush();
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
        return planAs("NAME", settings, steps);
    }

    /** With another name, and more connections or more properties of Kafka's after {@code |} in the settings. */
    PipelineGroup planAs(String pipeline, String settings, String... steps) {
        String[] parts = (settings + "||").split("\\|", -1);
        String yaml =
                "{version: 2, name: %s, connections: {kafka: {bootstrap.servers: 'SERVERS', %s}, %s}, settings: {%s}, steps: [%s]}"
                        .formatted(pipeline, parts[1], parts[2], parts[0], String.join(", ", steps))
                        .replace("SERVERS", BROKER.bootstrapServers())
                        .replace("NAME", name);
        PluginCatalog catalog = PluginCatalog.of(
                        PluginLoader.onClassPath(getClass().getClassLoader()))
                .with(StageClass.of(SlowBatches.class))
                .with(StageClass.of(Hooks.class));
        Plan plan = loader.plan(
                PipelineReader.read(YamlReader.read("pipeline.yaml", yaml, Variables.NONE), FOLDER.toUri()), catalog);
        return PipelineGroup.of(plan, surroundings);
    }

    PipelineRuntime drain(PipelineGroup group, String... discardable) {
        return drain(group, new RunOptions(newFolder(), Set.of(discardable), Set.of(), false));
    }

    PipelineRuntime drainAcceptingGaps(PipelineGroup group) {
        return drain(group, new RunOptions(newFolder(), Set.of(), Set.of(), true));
    }

    PipelineRuntime drain(PipelineGroup group, RunOptions options) {
        flush();
        PipelineRuntime runtime = new PipelineRuntime(group.plan(), Clock.systemUTC(), null);
        assertThat(new KafkaStreamsHost(runtime, surroundings, options).drain()).isTrue();
        return runtime;
    }

    /** Returns once it runs. */
    Copy start(PipelineGroup group) {
        return start(group, RunOptions.in(newFolder()));
    }

    Copy start(PipelineGroup group, RunOptions options) {
        flush();
        PipelineRuntime runtime = new PipelineRuntime(group.plan(), Clock.systemUTC(), null);
        KafkaStreamsHost host = new KafkaStreamsHost(runtime, surroundings, options);
        Copy copy = new Copy(runtime, host, CompletableFuture.runAsync(host::run, work -> new Thread(work).start()));
        running.add(copy);
        patiently().failFast(copy.run()::isDone).until(() -> host.phase() == RunPhase.RUNNING);
        return copy;
    }

    /** An empty one, so that what a copy knows can only come from the cluster. */
    static Path newFolder() {
        return FOLDER.resolve(UUID.randomUUID().toString());
    }

    long replay(PipelineGroup group) {
        return replay(group, LetterChoice.ALL);
    }

    long replay(PipelineGroup group, LetterChoice choice, String... skipped) {
        Replay replay = new Replay(group.plan(), surroundings, choice, Set.of(skipped), Set.of());
        replay.queueLetters();
        return replay.queued();
    }

    /** The message of work that must fail as a wrong set-up. */
    static String refusalOf(ThrowingCallable work) {
        Throwable thrown = catchThrowable(work);
        assertThat(thrown).isNotNull();
        if (!(thrown instanceof ProblemsException)) {
            assertThat(RunFailedException.of("", thrown).kind())
                    .as(thrown::toString)
                    .isEqualTo(Failure.Kind.CONFIGURATION);
        }
        return thrown.getMessage();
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
        running.removeIf(copy -> copy.run().isCompletedExceptionally());
        running.forEach(copy -> copy.runtime().requestStop());
        running.forEach(copy -> copy.run().join());
        running.clear();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Hooks.onCall = call -> {};
        try (surroundings;
                loader;
                admin;
                producer) {
            stop();
        }
    }
}
