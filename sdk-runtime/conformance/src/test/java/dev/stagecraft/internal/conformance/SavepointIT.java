package dev.stagecraft.internal.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.flink.FlinkPipeline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Opens the Flink savepoint that an earlier release took. A new format gets a fixture of its own. */
@Tag("flink-rocksdb")
class SavepointIT {
    private static final Path FIXTURE =
            Path.of("src/test/resources/savepoints/format-1").toAbsolutePath();

    /** The savepoint was taken after the first four rows, and holds the outputs up to then. */
    private static Job job() {
        return Job.of("id:int, n:int, amount:int", "", "id:int, what:string")
                .reading("{'id': 3, 'n': 0, 'amount': 5}")
                .readingAt(Duration.ofMinutes(61), "{'id': 1, 'n': 1, 'amount': 10}", "{'id': 2, 'n': 2, 'amount': 20}")
                .readingAt(Duration.ofMinutes(62), "{'id': 1, 'n': 3, 'amount': 30}")
                .readingAt(Duration.ofMinutes(63), "{'id': 1, 'n': 1, 'amount': 11}")
                .readingAt(Duration.ofMinutes(90), "{'id': 1, 'n': 4, 'amount': 10}");
    }

    @ParameterizedTest
    @CsvSource({"hashmap, 2", "rocksdb, 3"})
    void stateAndTimersOfFormatOneOpenWhole(String backend, int parallelism) throws Exception {
        Job job = job();
        FlinkRun run = new FlinkRun(job);
        run.settings.put("state.backend.type", backend);

        run.submit(
                FlinkPipeline.load(
                        FIXTURE.resolve("pipeline.yaml").toString(),
                        Map.of("PLUGIN", Fixtures.PLUGIN.toUri().toString())),
                parallelism,
                FIXTURE.toUri().toString());

        // The last two rows reach their running array through different subtasks, so either may be applied first.
        assertThat(run.finish().outputs())
                .filteredOn(output -> !output.contains("running [11,30]") && !output.contains("running [10,30,10]"))
                .containsExactlyInAnyOrderElementsOf(job.expected(
                        "{'id': 3, 'what': 'once 0'}",
                        "{'id': 1, 'what': 'once 1'}",
                        "{'id': 2, 'what': 'once 2'}",
                        "{'id': 1, 'what': 'once 3'}",
                        "{'id': 1, 'what': 'once 4'}",
                        "{'id': 3, 'what': 'hourly 5'}",
                        "{'id': 1, 'what': 'hourly 61'}",
                        "{'id': 2, 'what': 'hourly 20'}",
                        "{'id': 3, 'what': 'window [0]'}",
                        "{'id': 1, 'what': 'window [1,3,1]'}",
                        "{'id': 1, 'what': 'window [4]'}",
                        "{'id': 2, 'what': 'window [2]'}",
                        "{'id': 3, 'what': 'running [5]'}",
                        "{'id': 2, 'what': 'running [20]'}",
                        "{'id': 1, 'what': 'running [10]'}",
                        "{'id': 1, 'what': 'running [10,30]'}",
                        "{'id': 1, 'what': 'running [11,30,10]'}",
                        "{'id': 3, 'what': 'tally 5 [5] [5=1]'}",
                        "{'id': 2, 'what': 'tally 20 [20] [20=1]'}",
                        "{'id': 1, 'what': 'tally 10 [10] [10=1]'}",
                        "{'id': 1, 'what': 'tally 40 [10, 30] [10=1, 30=1]'}",
                        "{'id': 1, 'what': 'tally 51 [10, 30, 11] [10=1, 11=1, 30=1]'}",
                        "{'id': 1, 'what': 'tally 61 [10, 30, 11, 10] [10=2, 11=1, 30=1]'}",
                        "{'id': 3, 'what': 'event timer 2025-03-01T14:00:00Z'}",
                        "{'id': 2, 'what': 'event timer 2025-03-01T15:01:00Z'}",
                        "{'id': 1, 'what': 'event timer 2025-03-01T15:30:00Z'}",
                        "{'id': 1, 'what': 'clock timer'}",
                        "{'id': 2, 'what': 'clock timer'}",
                        "{'id': 3, 'what': 'clock timer'}"));
    }

    /** It is here for the RocksDB that this class has. Of two timers in one millisecond, the second may sort first. */
    @Test
    void timerThatReplacesAnotherFiresAtTheEndOfTheInput() throws Exception {
        Job job = Job.of(
                        "id:int",
                        "- {stage: remind, id: remind, with: {domain: wall-clock, after: 1d}}",
                        "id:int, due:timestamp")
                .reading(IntStream.range(0, 600)
                        .mapToObj(i -> "{'id': " + i / 10 + "}")
                        .toArray(String[]::new));
        FlinkRun run = new FlinkRun(job);
        run.settings.put("state.backend.type", "rocksdb");
        run.submit(2, null);
        assertThat(run.finish().outputs()).hasSize(60);
    }
}
