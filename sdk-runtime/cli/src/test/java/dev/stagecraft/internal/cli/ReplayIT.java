package dev.stagecraft.internal.cli;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.Received;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class ReplayIT {
    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private final String out = Unique.name("out");
    private final String dead = Unique.name("dead");

    @Test
    void lettersGoBackOnceToTheTasksThatHoldTheirStateAndNeverToTheSourceTopic() {
        Topics topics = stagecraft.topics();
        String in = topics.create("in", 3);
        Pipelines.onKafka(stagecraft, """
                onError: {deadLetter: %s}
                steps:
                  - {source: kafka, with: {topic: %s, spec: "n:${TYPE}, group:string"}}
                  - {id: by-key, stage: aggregate, with: {by: {k: _key}, aggregates: {g: last(`group`), total: sum(n)}}}
                  - {id: by-group, stage: aggregate, with: {by: {g: g}, aggregates: {most: max(total)}}}
                  - {stage: filter, with: {where: "CAST(most AS ${TYPE}) > 0"}}
                  - {stage: write-kafka, with: {topic: %s, format: text, value: most}}
                """.formatted(dead, in, out));
        topics.send(Stream.of("a", "b", "c", "d")
                .flatMap(key -> Stream.of("2000000000", "2000000000", "3000000000", "\"never\"")
                        .map(n -> Topics.message(in, key, "{\"n\":%s,\"group\":\"%s\"}".formatted(n, key))))
                .toList());
        stagecraft.run("run", Pipelines.FILE, "--drain", "--set", "TYPE=int").expectSuccess();
        assertThat(topics.read(dead).stream()
                        .collect(groupingBy(letter -> letter.header("stagecraft.form"), counting())))
                .isEqualTo(Map.of("record", 8L, "event", 4L));
        topics.send(dead, "not a letter");

        Outcome first =
                stagecraft.run("replay", Pipelines.FILE, "--set", "TYPE=long").expectSuccess();

        assertThat(first.out()).contains("queued: 12; other messages passed over: 1");
        // The record's letter adds to its key's sum. The event's may come before or after it.
        assertThat(topics.read(out).stream()
                        .collect(groupingBy(Received::key, mapping(Received::value, Collectors.toList()))))
                .hasSize(4)
                .allSatisfy((key, values) ->
                        assertThat(values).hasSize(3).startsWith("2000000000").endsWith("7000000000"));
        assertThat(topics.read(in)).hasSize(16);
        List<Received> again = topics.read(dead).subList(13, 17);
        assertThat(again).allSatisfy(letter -> {
            assertThat(letter.value()).contains("never");
            assertThat(letter.header("stagecraft.topic")).isEqualTo(in);
            assertThat(letter.raw().headers().headers("stagecraft.step")).hasSize(1);
        });

        RunningCommand running = stagecraft.start("run", Pipelines.FILE, "--set", "TYPE=long");
        running.awaitLine("is running");
        assertThat(stagecraft
                        .run("replay", Pipelines.FILE, "--set", "TYPE=long")
                        .expectSuccess()
                        .out())
                .contains("queued: 4\n", "running pipeline");
        running.awaitThat(
                "the letters to fail a third time", () -> topics.read(dead).size() == 21);
        running.terminate().expectSuccess();
        assertThat(topics.read(out)).hasSize(12);
    }
}
