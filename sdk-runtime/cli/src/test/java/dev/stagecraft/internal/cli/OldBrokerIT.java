package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.OldKafka;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class OldBrokerIT {
    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void stateShufflesAndKeptOffsetsWorkOnTheOldestBrokerThatTheManualNames() throws Exception {
        assertThat(Stagecraft.CHECKOUT.resolve("docs/connections.md")).content().contains("Kafka " + OldKafka.VERSION);
        String servers = OldKafka.start(stagecraft);
        Topics topics = stagecraft.own(new Topics(servers));
        String in = topics.create("in", 2);
        stagecraft.env("BOOTSTRAP_SERVERS", servers).env("REGISTRY_URL", "");
        String name = Pipelines.onKafka(stagecraft, """
                onError: {deadLetter: dead}
                steps:
                  - {source: kafka, with: {topic: %s, spec: "id:int"}}
                  - {id: count, stage: aggregate, with: {aggregates: {n: count(*)}}}
                  - {stage: write-kafka, with: {topic: out}}
                """.formatted(in));

        topics.send(in, Pipelines.ids(0, 10).toArray(String[]::new));
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();
        Topics.answer(topics.admin().deleteConsumerGroups(List.of(name)).all());
        topics.send(in, "{}");
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        assertThat(topics.values("out")).hasSize(11).endsWith("{\"n\":11}");
    }
}
