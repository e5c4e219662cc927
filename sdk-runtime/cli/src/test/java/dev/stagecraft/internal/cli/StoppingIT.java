package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class StoppingIT {
    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private Topics topics;
    private String in;
    private String out;
    private String group;

    @BeforeEach
    void writeThePipeline() {
        topics = stagecraft.topics();
        in = topics.create("in");
        out = Unique.name("out");
        group = Pipelines.onKafka(stagecraft, Pipelines.copying(in, out));
    }

    @Test
    void sigtermCommitsWhatWasWrittenAndTheNextRunGoesOnFromThere() {
        List<String> all = Pipelines.ids(0, 50_000);
        topics.send(in, all.toArray(String[]::new));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitThat("a commit", () -> topics.hasCommittedARecord(group, in));

        run.terminate().expectSuccess();

        int committed = Math.toIntExact(topics.committedOffsets(group, in).get(0));
        assertThat(topics.values(out)).isEqualTo(all.subList(0, committed));
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();
        assertThat(topics.values(out)).isEqualTo(all);
    }

    @Test
    void drainOfAnEmptyTopicEndsAndLeavesAnEmptyOutput() {
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        assertThat(topics.read(out)).isEmpty();
    }

    @Test
    void drainPassesMarkersAndLeavesOutAbortedRecords() {
        KafkaProducer<byte[], byte[]> producer =
                stagecraft.own(topics.newProducer(Map.of("transactional.id", Unique.name("writer"))));
        producer.initTransactions();
        for (int id = 0; id < 5; id++) {
            producer.beginTransaction();
            Topics.answer(producer.send(Topics.message(in, null, "{\"id\":" + id + "}")));
            if (id % 2 == 0) {
                producer.abortTransaction();
            } else {
                producer.commitTransaction();
            }
        }

        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        assertThat(topics.values(out)).containsExactly("{\"id\":1}", "{\"id\":3}");
    }

    @Test
    void drainWaitsForATransactionThatWasOpenAtTheStart() {
        KafkaProducer<byte[], byte[]> producer = stagecraft.own(topics.newProducer(
                Map.of("transactional.id", Unique.name("writer"), "transaction.timeout.ms", "600000")));
        producer.initTransactions();
        producer.beginTransaction();
        Topics.answer(producer.send(Topics.message(in, null, "{\"id\":0}")));
        topics.send(in, "{\"id\":1}");
        RunningCommand run = stagecraft.start("run", Pipelines.FILE, "--drain");
        run.awaitLine("is running");

        producer.commitTransaction();

        run.awaitExit().expectSuccess();
        assertThat(topics.values(out)).isEqualTo(Pipelines.ids(0, 2));
    }
}
