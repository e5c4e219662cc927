package dev.stagecraft.internal.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.benchmarks.Rounds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Stagecraft beside itself: with ten times the work, and beside its first release. */
public final class Growth {
    private static final int ROWS = 2_000_000;
    private static final int CHANGES = 30_000;

    /** In version 1, which the first release reads too. */
    private static final String MERGE = """
            version: 1
            name: merge
            steps:
              - {source: file, with: {path: "${IN}", spec: "id:int, name:string"}}
              - {stage: select, with: {set: {all: "1"}}}
              - id: merge
                stage: continuous-merge-into-array
                with: {mode: window, maxWait: 1d, maxRows: "${SIZE}", keys: [all], into: names, element: {id: id, name: name}}
              - {stage: select, with: {keep: [], set: {size: CARDINALITY(names), last: "names[CARDINALITY(names) - 1].id"}}}
              - {stage: print}
            """;

    private record Merge(Path distribution, int size) {}

    private Growth() {}

    /** Each time is that of a whole command. {@code -Drelease=FOLDER} names the distribution of the first release. */
    public static void merge(Bench bench) throws Exception {
        Path release = Path.of(System.getProperty(
                "release", "sdk-runtime/cli/target/baseline/checkout/sdk-runtime/cli/target/stagecraft"));
        Path rows = bench.folder.resolve("rows.jsonl");
        Files.write(
                rows,
                () -> IntStream.range(0, ROWS)
                        .<CharSequence>mapToObj(id -> "{\"id\":" + id + ",\"name\":\"Harbour Books " + id + "\"}")
                        .iterator());
        Path pipeline = Files.writeString(bench.folder.resolve("merge.yaml"), MERGE);
        Map<Integer, String> printed = new HashMap<>();
        List<List<Cost>> times = Rounds.alternate(
                List.of(
                        new Merge(Contender.DISTRIBUTION, 1_000),
                        new Merge(release, 1_000),
                        new Merge(Contender.DISTRIBUTION, 10_000)),
                (merge, round) -> time(
                        bench.stagecraft(
                                merge.distribution(),
                                Bench.HEAP,
                                "run",
                                pipeline,
                                "--set",
                                "IN=" + rows,
                                "--set",
                                "SIZE=" + merge.size()),
                        output -> printed.computeIfAbsent(merge.size(), unused -> output)
                                .equals(output)));
        Report.faster(
                "2,000,000 rows of a file, merged into arrays",
                "the first release",
                times.get(0),
                times.get(1),
                "s",
                4);
        Report.within("The same rows in arrays of 10,000", "arrays of 1,000", times.get(2), times.get(0), "s", 1.1);
        List<Cost> validate = Rounds.alternate(
                        List.of(bench.stagecraft(
                                Contender.DISTRIBUTION,
                                List.of(),
                                "validate",
                                pipeline,
                                "--set",
                                "IN=" + rows,
                                "--set",
                                "SIZE=1000")),
                        (command, round) -> time(command, output -> output.contains("valid")))
                .get(0);
        Report.within(
                "`validate` of a file pipeline",
                "a second",
                validate,
                Collections.nCopies(validate.size(), Cost.ofTime(1)),
                "s",
                1.25);
    }

    /** Each backlog goes to a new process, whose warming up is part of the time. */
    public static void run(Bench bench) throws Exception {
        Map<Integer, List<Cost>> memory = new HashMap<>();
        List<List<Cost>> times = Rounds.alternate(List.of(10 * CHANGES, CHANGES), (changes, round) -> {
            Job job = Orders.job(new Shop());
            try (Run run = new Run(bench, Orders.ours(), job)) {
                run.awaitStart();
                Cost each = run.work(job.rounds().apply(changes), false);
                memory.computeIfAbsent(changes, unused -> new ArrayList<>()).add(Cost.ofTime(run.peakMegabytes()));
                return Cost.ofTime(each.time() * changes / 1e6);
            }
        });
        Report.within("300,000 changes in `orders`", "a tenth of them", times.get(0), times.get(1), "s", 11);
        Report.within(
                "The process's peak memory for them",
                "a tenth of them",
                requireNonNull(memory.get(10 * CHANGES)),
                requireNonNull(memory.get(CHANGES)),
                "MB",
                1.1);
    }

    private static Cost time(ProcessBuilder command, Predicate<String> isRight)
            throws IOException, InterruptedException {
        long began = System.nanoTime();
        Process process = command.redirectError(ProcessBuilder.Redirect.DISCARD).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0 || !isRight.test(output)) {
            throw new IllegalStateException(command.command() + " failed, or printed something else than before");
        }
        return Cost.ofTime((System.nanoTime() - began) / 1e9);
    }
}
