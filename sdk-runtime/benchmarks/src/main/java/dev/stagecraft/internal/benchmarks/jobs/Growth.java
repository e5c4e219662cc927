package dev.stagecraft.internal.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.benchmarks.Figures;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.benchmarks.Rounds;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.KeyValue;

/** Stagecraft beside itself, with ten times the work. Each time is that of a whole command. */
public final class Growth {
    private static final int ROWS = 300_000;
    private static final int KEYS = 100_000;
    private static final String MERGE = """
            version: 2
            name: merge
            steps:
              - {source: file, with: {path: "${IN}", spec: "id:int, name:string"}}
              - {stage: select, with: {set: {all: "1"}}}
              - id: merge
                stage: continuous-merge-into-array
                with: {mode: window, maxWait: 1d, maxRows: "${SIZE}", keys: [all], into: names, element: {id: id, name: name}}
              - {stage: select, with: {keep: [], set: {size: CARDINALITY(names)}}}
              - {stage: print}
            """;
    private static final String COUNT = """
            version: 2
            name: count
            connections: {kafka: {properties: "${CONFIG_URI}/kafka.properties"}}
            steps:
              - {source: kafka, with: {topic: %s, spec: "id:int, name:string"}}
              - {id: count, stage: aggregate, with: {by: {id: id}, aggregates: {rows: count(*)}}}
              - {stage: write-kafka, with: {topic: counts}}
            """;

    private Growth() {}

    public static void run(Bench bench) throws Exception {
        Path few = rows(bench, ROWS);
        Path many = rows(bench, 10 * ROWS);
        Path merge = Files.writeString(bench.folder.resolve("merge.yaml"), MERGE);

        List<Figures> times = Rounds.alternate(
                List.of(many, few),
                file -> seconds(bench.stagecraft("run", merge, "--set", "IN=" + file, "--set", "SIZE=1000")));
        Report.within("3,000,000 rows of a file, merged", "a tenth of them", times.get(0), times.get(1), "s", 11);

        times = Rounds.alternate(
                List.of(10_000, 1_000),
                size -> seconds(bench.stagecraft("run", merge, "--set", "IN=" + many, "--set", "SIZE=" + size)));
        Report.within("The same rows in arrays of 10,000", "arrays of 1,000", times.get(0), times.get(1), "s", 1.1);

        for (int keys : List.of(10 * KEYS, KEYS)) {
            bench.create("keys" + keys, Map.of());
            bench.fill("keys" + keys, keys, id -> KeyValue.pair(null, row(id).getBytes(UTF_8)));
        }
        times = Rounds.alternate(List.of(10 * KEYS, KEYS), keys -> count(bench, keys));
        Report.within("1,000,000 keys of state, on Kafka", "a tenth of them", times.get(0), times.get(1), "s", 11);

        times = Rounds.alternate(
                List.of(bench.stagecraft("validate", merge, "--set", "IN=" + few, "--set", "SIZE=1000")),
                Growth::seconds);
        Report.within("`validate` of a file pipeline", "a second", times.get(0), new Figures(1, 0), "s", 1.25);
    }

    private static double count(Bench bench, int keys) throws Exception {
        long began = System.nanoTime();
        try (Run run = new Run(
                bench,
                Contender.pipeline(COUNT.formatted("keys" + keys)),
                List.of("counts"),
                Contender.Guarantee.EXACTLY_ONCE)) {
            run.awaitOutputs(keys);
            return (System.nanoTime() - began) / 1e9;
        }
    }

    private static double seconds(ProcessBuilder command) throws IOException, InterruptedException {
        long began = System.nanoTime();
        Process process =
                command.redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
        String log = new String(process.getErrorStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(log);
        }
        return (System.nanoTime() - began) / 1e9;
    }

    private static Path rows(Bench bench, int count) throws IOException {
        Path file = bench.folder.resolve(count + ".jsonl");
        try (Writer lines = Files.newBufferedWriter(file)) {
            for (int id = 0; id < count; id++) {
                lines.write(row(id) + "\n");
            }
        }
        return file;
    }

    private static String row(int id) {
        return "{\"id\":" + id + ",\"name\":\"Harbour Books " + id + "\"}";
    }
}
