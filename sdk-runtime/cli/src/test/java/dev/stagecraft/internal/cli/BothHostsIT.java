package dev.stagecraft.internal.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Received;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Random pipelines give the same output from a file in one thread as from a topic through real shuffles. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class BothHostsIT {
    private static final long SEED = 20_260_302;
    private static final int PIPELINES = 16;
    private static final int EVENTS = 600;
    private static final String SPEC = "t:timestamp, a:int, b:string, v:long, d:decimal(9,2)";

    /** Each keeps the attributes, their order of arrival and the time. */
    private static final List<String> STATELESS = List.of(
            "stage: filter, with: {where: v % 3 <> 1}",
            "stage: select, with: {set: {v: v * 2 - a}}",
            "stage: select, with: {set: {a: a % 4}, key: b}",
            "stage: select, with: {set: {b: \"COALESCE(b, 'none')\"}}",
            "stage: select, with: {set: {v: 100 / v}}",
            "stage: route, with: {routes: {low: d < 1}}");

    /** Each works by {@code a}, and keeps it. */
    private static final List<String> KEEPING_A_KEY = List.of(
            "stage: aggregate, with: {by: {a: a}, aggregates: {b: last(b), v: sum(v), d: max(d)}}",
            "stage: aggregate, with: {by: {a: a}, aggregates: {b: min(b), v: count(b), d: avg(d)}}");

    private static final List<String> LAST = List.of(
            "stage: deduplicate, with: {by: [a, b]}",
            "stage: aggregate, with: {by: {a: a, b: b}, aggregates: {n: count(*), f: first(v), m: avg(v)}}",
            "stage: aggregate, with: {by: {a: a}, window: 50ms, aggregates: {n: count(*), s: sum(d)}}",
            "stage: continuous-merge-into-array, with: {mode: window, gap: 20ms, maxRows: 5, keys: a, into: all, element: {b: b, v: v}}",
            "stage: continuous-merge-into-array, with: {mode: window, maxWait: 70ms, keys: a, into: all, value: d, orderBy: v desc}",
            "stage: continuous-merge-into-array, with: {mode: running, keys: a, elementKey: a, into: all, value: v}");

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void theHostsAgree() {
        Random random = new Random(SEED);
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        List<String> events = events(random);
        topics.send(in, events.toArray(String[]::new));
        stagecraft.write("events.jsonl", String.join("\n", events));
        String steps = IntStream.range(0, PIPELINES)
                .mapToObj(number -> branch(number, random))
                .collect(joining());
        String fromFile = Unique.name("from-file");
        String fromTopic = Unique.name("from-topic");

        write("file, with: {path: events.jsonl", steps);
        stagecraft.run("run", Pipelines.FILE, "--set", "OUT=" + fromFile).expectSuccess();
        write("kafka, with: {topic: " + in, steps);
        RunningCommand run = stagecraft.start("run", Pipelines.FILE, "--set", "OUT=" + fromTopic);

        Map<String, List<String>> expected = byKey(topics.read(fromFile));
        assertThat(expected.keySet().stream().map(key -> key.split(" ", 2)[0]).distinct())
                .hasSize(PIPELINES);
        int total = topics.read(fromFile).size();
        run.awaitThat(
                "as much output as from the file",
                () -> topics.names().contains(fromTopic)
                        && topics.read(fromTopic).size() >= total);
        run.terminate().expectSuccess();
        assertThat(byKey(topics.read(fromTopic))).isEqualTo(expected);
    }

    /** Times only go forward, since which events are late depends on how they are partitioned. */
    private static List<String> events(Random random) {
        List<String> events = new ArrayList<>();
        for (long time = 1_700_000_000_000L; events.size() < EVENTS; time += random.nextInt(4)) {
            events.add(
                    random.nextInt(50) == 0
                            ? "{\"a\":\"bad\"}"
                            : "{\"t\":%s,\"a\":%s,\"b\":%s,\"v\":%s,\"d\":%s}"
                                    .formatted(
                                            time,
                                            random.nextInt(9),
                                            pick(List.of("null", "\"x\"", "\"é\"", "\"\""), random),
                                            random.nextInt(-5, 40),
                                            BigDecimal.valueOf(random.nextInt(900), 2)));
        }
        return events;
    }

    private static String branch(int number, Random random) {
        List<String> steps = new ArrayList<>(List.of("from: input, stage: select, with: {time: t}"));
        random.ints(random.nextInt(3), 0, STATELESS.size()).forEach(i -> steps.add(STATELESS.get(i)));
        if (random.nextBoolean()) {
            steps.add(pick(KEEPING_A_KEY, random));
        }
        steps.add(LAST.get(number % LAST.size()));
        // Only the events of one partition key keep their order.
        String key = number % LAST.size() < 2 ? "CAST(a AS STRING) || COALESCE(b, '-')" : "CAST(a AS STRING)";
        steps.add("stage: write-kafka, with: {topic: \"${OUT}\", key: \"'%s ' || %s\"}".formatted(number, key));
        return IntStream.range(0, steps.size())
                .mapToObj(i -> "  - {id: p%s-%s, %s}\n".formatted(number, i, steps.get(i)))
                .collect(joining());
    }

    private void write(String source, String steps) {
        Pipelines.onKafka(stagecraft, """
                settings: {shufflePartitions: 2, quietAfter: 1s}
                onError: skip
                steps:
                  - {id: input, source: %s, spec: "%s"}}
                """.formatted(source, SPEC) + steps);
    }

    private static Map<String, List<String>> byKey(List<Received> messages) {
        return messages.stream()
                .collect(groupingBy(
                        Received::key,
                        mapping(message -> message.raw().timestamp() + " " + message.value(), Collectors.toList())));
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
