package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class StateIT {
    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void printsValuesWindowsTimersAndRowsWhileThePipelineRuns() {
        Topics topics = stagecraft.topics();
        String in = topics.create("in", 2);
        String people = topics.create("people");
        Pipelines.onKafka(stagecraft, """
                settings: {quietAfter: never}
                steps:
                  - {id: in, source: kafka, with: {topic: %s, spec: "team:string, n:int, at:timestamp", time: at}}
                  - {id: sums, stage: aggregate, with: {by: {team: team}, aggregates: {sum: sum(n)}}}
                  - {id: hours, from: in, stage: aggregate, with: {by: {team: team, n: n}, window: 1h, aggregates: {c: count(*)}}}
                  - {id: people, source: kafka, with: {topic: %s, spec: "id:int, name:string", as: table, primaryKey: id}}
                  - {stage: print}
                """.formatted(in, people));
        topics.send(
                in,
                Stream.of("red 1", "red 2", "blue 5")
                        .map(words -> "{\"team\":\"%s\",\"n\":%s,\"at\":\"2026-03-02T09:10:00Z\"}"
                                .formatted((Object[]) words.split(" ", -1)))
                        .toArray(String[]::new));
        topics.send(
                people, "{\"id\":7,\"name\":\"Ash\"}", "{\"id\":8,\"name\":\"Elm\"}", "{\"id\":7,\"name\":\"Oak\"}");
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();
        RunningCommand running = stagecraft.start("run", Pipelines.FILE);
        running.awaitLine("is running");

        assertThat(state("sums"))
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line)
                                .contains("\"key\":\"red\",\"state\":\"totals\",\"value\":{\"sum(n)\":3}"),
                        line -> assertThat(line).contains("\"key\":\"blue\"", "{\"sum(n)\":5}"));
        assertThat(state("hours", "--key", "{\"team\":\"red\",\"n\":2}"))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains("\"entry\":\"2026-03-02T09:00:00Z\",\"value\":{\"count(*)\":1}"),
                        line -> assertThat(line).contains("\"timer\":\"event-time\",\"at\":\"2026-03-02T10:00:00Z\""));
        assertThat(state("people", "--key", "7"))
                .singleElement()
                .asString()
                .contains("\"step\":\"people.rows\"", "\"key\":7,\"row\":{\"id\":7,\"name\":\"Oak\"}", people + ":0:2");
        assertThat(stagecraft
                        .run("state", Pipelines.FILE, "sumz")
                        .expectStatus(2)
                        .err())
                .contains("did you mean \"sums\"");
        running.terminate().expectSuccess();
    }

    private List<String> state(String... more) {
        return stagecraft
                .run(Stream.concat(Stream.of("state", Pipelines.FILE), Stream.of(more))
                        .toArray())
                .expectSuccess()
                .outLines();
    }
}
