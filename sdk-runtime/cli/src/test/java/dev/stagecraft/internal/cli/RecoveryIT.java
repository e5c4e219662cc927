package dev.stagecraft.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import dev.stagecraft.internal.sandbox.KafkaBroker;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Real processes, killed at work. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class RecoveryIT {
    private static final String SHORT_WAITS = "streams: {session.timeout.ms: 6000, heartbeat.interval.ms: 500}";

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private final String out = Unique.name("out");

    @Test
    void countsAreExactWhenOneOfTwoCopiesIsKilledAndAnotherJoins() {
        Topics topics = stagecraft.topics();
        String in = topics.create("in", 4);
        String group = Pipelines.onKafka(stagecraft, Counting.steps(in, out, ", threads: 2, " + SHORT_WAITS));
        RunningCommand first = stagecraft.start("run", Pipelines.FILE);
        first.awaitLine("is running");
        RunningCommand second = stagecraft.start("run", Pipelines.FILE);
        second.awaitLine("is running");
        topics.send(Counting.events(in, 0, 10_000));
        second.awaitThat(
                "work in every partition",
                () -> topics.committedOffsets(group, in).size() == 4);

        topics.send(Counting.events(in, 10_000, 30_000));
        first.kill();
        topics.send(Counting.events(in, 30_000, 40_000));
        stagecraft.run("run", Pipelines.FILE, "--drain", "--state-dir", "third").expectSuccess();

        assertThat(second.terminate().expectSuccess().err()).containsPattern("\"count\": +[1-9]\\d* in");
        Counting.assertCountedOnce(topics.read(out), 40_000);
    }

    @Test
    void aRestartWithTheSameFolderWaitsForNoTimeOut() {
        Topics topics = stagecraft.topics();
        String in = topics.create("in", 2);
        // Far longer than the test is given, so it passes only if the new process takes the dead one's place.
        String longWaits =
                ", streams: {session.timeout.ms: 600000, transaction.timeout.ms: 600000, max.poll.interval.ms: 900000}";
        String group = Pipelines.onKafka(stagecraft, Counting.steps(in, out, longWaits));
        topics.send(Counting.events(in, 0, 40_000));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitThat(
                "a counted event",
                () -> !topics.committedOffsets(group, group + "-count-repartition")
                        .isEmpty());

        run.kill();
        topics.send(Counting.events(in, 40_000, 41_000));
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        Counting.assertCountedOnce(topics.read(out), 41_000);
    }

    @Test
    void countsAreExactWhenTheBrokerRestarts() {
        KafkaBroker broker = stagecraft.own(KafkaBroker.start(stagecraft.folder()));
        Topics topics = stagecraft.own(new Topics(broker));
        stagecraft
                .env("BOOTSTRAP_SERVERS", broker.bootstrapServers())
                .env("REGISTRY_URL", stagecraft.sandbox().registry().url());
        String in = topics.create("in", 2);
        String group = Pipelines.onKafka(stagecraft, Counting.steps(in, out, ""));
        topics.send(Counting.events(in, 0, 60_000));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitThat("a commit", () -> topics.hasCommittedARecord(group, in));

        broker.restart();
        topics.send(Counting.events(in, 60_000, 61_000));
        run.awaitThat("every count", () -> topics.read(out).size() >= 61_000);

        run.terminate().expectSuccess();
        Counting.assertCountedOnce(topics.read(out), 61_000);
    }

    @Test
    void aGroupThatIsOpenAtTheKillOutlivesItsStateFolderAndClosesWhenInputIsQuiet() {
        Topics topics = stagecraft.topics();
        String in = topics.create("in", 2);
        String group = Pipelines.onKafka(stagecraft, """
                settings: {quietAfter: "${QUIET}", %s}
                steps:
                  - {source: kafka, with: {topic: %s, spec: "order:int, line:int"}}
                  - id: merge
                    stage: continuous-merge-into-array
                    with: {mode: window, gap: 2s, keys: order, into: lines, value: line, orderBy: line}
                  - {stage: write-kafka, with: {topic: %s}}
                """.formatted(SHORT_WAITS, in, out));
        long start = System.currentTimeMillis();
        topics.send(List.of(line(in, 0, start, 1, 1), line(in, 1, start + 1, 1, 2), line(in, 0, start + 2, 2, 1)));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE, "--set", "QUIET=1d", "--state-dir", "lost");
        // The key of a state starts with 0, and ends with the order.
        run.awaitThat(
                "both orders to be in state",
                () -> topics.names().contains(group + "-merge-state-changelog")
                        && topics.read(group + "-merge-state-changelog").stream()
                                        .map(entry -> entry.raw().key())
                                        .filter(key -> key[0] == 0)
                                        .map(key -> key[key.length - 1])
                                        .distinct()
                                        .count()
                                == 2);

        run.kill();
        assertThat(topics.read(out)).isEmpty();
        topics.send(List.of(line(in, 1, start + 3, 1, 3)));
        RunningCommand again = stagecraft.start("run", Pipelines.FILE, "--set", "QUIET=1s", "--state-dir", "new");
        again.awaitThat("both groups", () -> topics.read(out).size() >= 2);

        again.terminate().expectSuccess();
        assertThat(topics.values(out))
                .containsExactlyInAnyOrder("{\"order\":1,\"lines\":[1,2,3]}", "{\"order\":2,\"lines\":[1]}");
    }

    @Test
    void sendsToASecondClusterThatAreInFlightAtTheKillAreNotLost() {
        Topics topics = stagecraft.topics();
        KafkaBroker other = stagecraft.own(KafkaBroker.start(stagecraft.folder()));
        Topics otherTopics = stagecraft.own(new Topics(other));
        String in = topics.create("in");
        String group = Pipelines.onKafka(stagecraft, """
                  other: {bootstrap.servers: "%s", metadata.recovery.strategy: none}
                settings: {warnAfter: 200ms}
                steps:
                  - {source: kafka, with: {connection: kafka, topic: %s, spec: "id:int"}}
                  - {stage: write-kafka, with: {connection: other, topic: %s}}
                  - {stage: print}
                """.formatted(other.bootstrapServers(), in, out));
        topics.send(in, Pipelines.ids(0, 100).toArray(String[]::new));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitThat(
                "the first commit", () -> topics.committedOffsets(group, in).equals(Map.of(0, 100L)));

        other.stop();
        topics.send(in, Pipelines.ids(100, 200).toArray(String[]::new));
        run.awaitLine("{\"id\":100}");
        // On a busy machine an earlier flush may have been slow enough for a warning too.
        int earlier = run.err().length();
        run.awaitThat("a flush that hangs", () -> run.err().substring(earlier).contains("to flush"));
        run.kill();
        assertThat(topics.committedOffsets(group, in)).isEqualTo(Map.of(0, 100L));
        other.restart();
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        assertThat(otherTopics.values(out).stream().distinct()).isEqualTo(Pipelines.ids(0, 200));
    }

    private static ProducerRecord<byte[], byte[]> line(String topic, int partition, long time, int order, int line) {
        return new ProducerRecord<>(
                topic,
                partition,
                time,
                null,
                "{\"order\":%s,\"line\":%s}".formatted(order, line).getBytes(UTF_8));
    }
}
