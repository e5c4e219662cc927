package dev.stagecraft.internal.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.flink.FlinkPipeline;
import dev.stagecraft.internal.formats.values.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    private static final Path FORMAT_TWO = FIXTURE.resolveSibling("format-2");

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

    /**
     * The savepoint was taken after the row 201, and holds the outputs up to then. The 70 children of parent 1 are more than
     * one node of an index takes, and the 30 that follow split a node again.
     */
    private static Job jobOnATable() {
        return Job.of("id:int, parent:int, amount:int", "", "gone:string, come:string")
                .readingAt(Duration.ofMinutes(5), childrenOfParentOne(100, 170))
                .readingAt(Duration.ofMinutes(10), "{'id': 1, 'amount': 1000}", "{'id': 2, 'amount': 2000}")
                .readingAt(Duration.ofMinutes(40), "{'id': 200, 'parent': 2, 'amount': 7}")
                .readingAt(Duration.ofMinutes(50), "{'id': 201, 'parent': 2, 'amount': 9}")
                .readingAt(Duration.ofMinutes(55), "{'id': 202, 'parent': 2, 'amount': 7}")
                .readingAt(Duration.ofMinutes(56), childrenOfParentOne(170, 200))
                .readingAt(
                        Duration.ofMinutes(57), "{'id': 150, 'parent': 2, 'amount': 51}", "{'id': 1, 'amount': 1500}")
                .deleting(100);
    }

    private static String[] childrenOfParentOne(int from, int until) {
        return IntStream.range(from, until)
                .mapToObj(id -> "{'id': %s, 'parent': 1, 'amount': %s}".formatted(id, id - 99))
                .toArray(String[]::new);
    }

    @ParameterizedTest
    @CsvSource({"hashmap, 1", "rocksdb, 3"})
    void rowsIndexesJoinsAndWindowsOfFormatTwoOpenWhole(String backend, int parallelism) throws Exception {
        FlinkRun run = new FlinkRun(jobOnATable());
        run.settings.put("state.backend.type", backend);

        run.submit(
                FlinkPipeline.load(FORMAT_TWO.resolve("pipeline.yaml").toString()),
                parallelism,
                FORMAT_TWO.toUri().toString());

        String from199To101Without150 = IntStream.iterate(199, id -> id > 100, id -> id - 1)
                .filter(id -> id != 150)
                .mapToObj(Integer::toString)
                .collect(joining(","));
        assertThat(whatRemainsOf(run.finish().outputs()))
                .containsExactlyInAnyOrder(
                        "nested {id:1,amount:1500,ids:[" + from199To101Without150 + "]}",
                        "nested {id:2,amount:2000,ids:[150,201,200,202]}",
                        "totals {parent:1,sum:4998,min:2,max:100,kinds:98}",
                        "totals {parent:2,sum:74,min:7,max:51,kinds:3}",
                        "least {parent:1,place:1,id:101}",
                        "least {parent:1,place:2,id:102}",
                        "least {parent:2,place:1,id:200}",
                        "least {parent:2,place:2,id:202}",
                        "sums {amount:1500,total:4998}",
                        "sums {amount:2000,total:74}",
                        "tumbling {parent:1,total:5050,kinds:100}",
                        "tumbling {parent:2,total:23,kinds:2}",
                        "hopping {window_start:2025-03-01T11:30:00Z,total:2485,kinds:70}",
                        "hopping {window_start:2025-03-01T12:00:00Z,total:5073,kinds:100}",
                        "hopping {window_start:2025-03-01T12:30:00Z,total:2588,kinds:32}",
                        "session {parent:1,window_start:2025-03-01T12:05:00Z,total:2485}",
                        "session {parent:1,window_start:2025-03-01T12:56:00Z,total:2565}",
                        "session {parent:2,window_start:2025-03-01T12:40:00Z,total:23}",
                        "top {place:1,id:100}",
                        "top {place:2,id:101}",
                        "merged [200,201,202]",
                        "pair {id:200,next_id:201}",
                        "pair {id:201,next_id:202}",
                        "pair {id:202,next_id:null}",
                        "named {id:200,parent_amount:2000}",
                        "named {id:201,parent_amount:2000}",
                        "named {id:202,parent_amount:2000}");
    }

    /** The texts that have come and not gone again, without their quotes. */
    private static List<String> whatRemainsOf(List<String> outputs) {
        List<String> remaining = new ArrayList<>(textsIn(outputs, "come"));
        for (String gone : textsIn(outputs, "gone")) {
            assertThat(remaining).contains(gone);
            remaining.remove(gone);
        }
        return remaining;
    }

    private static List<String> textsIn(List<String> outputs, String attribute) {
        return outputs.stream()
                .map(output -> (String) ((Map<?, ?>) Json.parse(output)).get(attribute))
                .filter(Objects::nonNull)
                .map(text -> text.replace("\"", ""))
                .toList();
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
