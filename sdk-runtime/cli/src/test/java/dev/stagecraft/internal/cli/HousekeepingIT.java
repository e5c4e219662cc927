package dev.stagecraft.internal.cli;

import static dev.stagecraft.internal.cli.support.Topics.answer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class HousekeepingIT {
    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void lettersAreListedDismissedAndReplayedAndThePipelineIsRemovedWhenItNoLongerPlans() {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        String out = Unique.name("out");
        String dead = Unique.name("dead");
        String name = Pipelines.onKafka(stagecraft, """
                onError: {deadLetter: %s}
                steps:
                  - {id: in, source: kafka, with: {topic: %s, spec: "id:${TYPE}"}}
                  - {stage: "${SINK}", with: {topic: %s}}
                """.formatted(dead, in, out));
        topics.send(
                in,
                "{\"id\":\"\\u009b2J\"}",
                "{\"id\":3000000001}",
                "{\"id\":\"b\"}",
                "{\"id\":3000000002}",
                "{\"id\":\"c\"}");
        stagecraft.env("TYPE", "int").env("SINK", "write-kafka");
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        Outcome unconfirmed = stagecraft.run("dismiss", Pipelines.FILE).expectStatus(2);
        List<String> summary = unconfirmed.outLines();
        assertThat(summary.get(1)).matches("3 +in +\\w{8} .* id: expected int, found \"\\\\u009b2J\"");
        assertThat(summary.get(2)).matches("2 +in +\\w{8} .*3000000001.*");
        assertThat(stagecraft
                        .run(
                                "dismiss",
                                Pipelines.FILE,
                                "--cause",
                                summary.get(1).split(" +", -1)[2],
                                "--yes")
                        .expectSuccess()
                        .out())
                .contains("dismissed: 3");
        List<String> each = stagecraft
                .run("dead-letters", Pipelines.FILE, "--each")
                .expectSuccess()
                .outLines();
        assertThat(each).hasSize(2).last().asString().contains("\"value\":{\"id\":3000000002}");
        stagecraft
                .run(
                        "replay",
                        Pipelines.FILE,
                        "--set",
                        "TYPE=long",
                        "--letter",
                        each.get(1).split("\"", -1)[3])
                .expectSuccess();
        assertThat(topics.values(out)).containsExactly("{\"id\":3000000002}");
        assertThat(stagecraft
                        .run("dead-letters", Pipelines.FILE)
                        .expectSuccess()
                        .outLines())
                .hasSize(2)
                .last()
                .asString()
                .matches("1 +in .*3000000001.*");

        answer(topics.admin().deleteTopics(List.of(in)).all());
        stagecraft.env("SINK", "of-a-lost-plugin");
        Outcome shown = stagecraft.run("remove", Pipelines.FILE).expectStatus(2);
        assertThat(shown.out())
                .containsSubsequence(
                        "delete the topic " + name + "-in-replay", "delete the local state in", "It leaves", dead);
        assertThat(topics.names()).contains(name + "-layout");
        stagecraft.run("remove", Pipelines.FILE, "--yes").expectSuccess();
        assertThat(topics.names()).contains(out, dead).noneMatch(topic -> topic.startsWith(name));
    }
}
