package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Database;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import dev.stagecraft.internal.sandbox.DevelopmentRegistry;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Servers that are down for a while, and come back. */
@Execution(ExecutionMode.CONCURRENT)
class PassingOutageIT {
    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private final String out = Unique.name("out");
    private final String dead = Unique.name("dead");

    @Test
    void aDatabaseThatIsDownForLongerThanATransactionLastsCostsNothing() {
        Topics topics = stagecraft.topics();
        Database database = stagecraft.database();
        database.execute("CREATE TABLE known (n INT); INSERT INTO known SELECT x - 1 FROM SYSTEM_RANGE(1, 200)");
        String in = topics.create("in");
        String group = Pipelines.onKafka(stagecraft, """
                  db: {url: "${JDBC_URL}", connectTimeout: 1s}
                settings: {retryFor: 2m, streams: {transaction.timeout.ms: 1000}}
                onError: {deadLetter: %s}
                steps:
                  - {source: kafka, with: {topic: %s, spec: "id:int, n:int"}}
                  - {stage: lookup, with: {table: known, match: {n: n}, cache: {expireAfter: 1h}}}
                  - {id: count, stage: aggregate, with: {by: {k: _key}, aggregates: {id: count(*) }}}
                  - {stage: select, with: {keep: [], set: {id: id - 1}}}
                  - {stage: write-kafka, with: {topic: %s}}
                """.formatted(dead, in, out));
        topics.send(List.of(Topics.message(in, "k", "{\"id\":0,\"n\":0}")));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitThat("the first commit", () -> topics.hasCommittedARecord(group, in));

        database.stop();
        // The first of them are in the cache, so a transaction with a change of state is open during the outage.
        topics.send(IntStream.range(1, 200)
                .mapToObj(id -> Topics.message(in, "k", "{\"id\":%s,\"n\":%s}".formatted(id, id < 5 ? 0 : id)))
                .toList());
        run.awaitLine("trying again");
        run.awaitThat("the broker to abort the transaction", () -> topics.openTransactions(group) == 0);
        database.restart();
        run.awaitThat("every event", () -> topics.read(out).size() >= 200);

        run.terminate().expectSuccess();
        assertThat(topics.values(out)).isEqualTo(Pipelines.ids(0, 200));
        assertThat(topics.read(dead)).isEmpty();
    }

    @Test
    void aRegistryThatIsDownWhenANewSchemaArrivesCostsNothing() {
        Topics topics = stagecraft.topics();
        DevelopmentRegistry registry = stagecraft.own(DevelopmentRegistry.start());
        stagecraft.env("REGISTRY_URL", registry.url());
        String json = topics.create("json");
        String avro = Unique.name("avro");
        topics.send(json, Pipelines.ids(0, 100).toArray(String[]::new));
        Pipelines.onKafka(stagecraft, Pipelines.copying(json, avro + ", format: avro"));
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();
        String in = topics.create("in");
        Pipelines.onKafka(
                stagecraft,
                "settings: {retryFor: 2m}\nonError: {deadLetter: " + dead + "}\n"
                        + Pipelines.copying(in + ", format: avro", out));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitLine("is running");

        registry.stop();
        topics.send(topics.read(avro).stream()
                .map(message ->
                        new ProducerRecord<byte[], byte[]>(in, message.raw().value()))
                .toList());
        assertThat(run.awaitLine("trying again")).contains(registry.url().toString());
        registry.restart();
        run.awaitThat("every event", () -> topics.read(out).size() >= 100);

        run.terminate().expectSuccess();
        assertThat(topics.values(out)).isEqualTo(Pipelines.ids(0, 100));
        assertThat(topics.read(dead)).isEmpty();
    }
}
