package dev.stagecraft.internal.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.benchmarks.Rounds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A merge of rows in a file, beside the first release. */
public final class Merge {
    private static final int ROWS = 2_000_000;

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

    private record Trial(Path distribution, int size) {}

    private Merge() {}

    /** Each time is that of a whole command. {@code -Drelease=FOLDER} names the distribution of the first release. */
    public static void run(Bench bench) throws Exception {
        Path release = Path.of(System.getProperty(
                "release", "sdk-runtime/cli/target/baseline/release-1/checkout/sdk-runtime/cli/target/stagecraft"));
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
                        new Trial(Contender.DISTRIBUTION, 1_000),
                        new Trial(release, 1_000),
                        new Trial(Contender.DISTRIBUTION, 10_000)),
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
