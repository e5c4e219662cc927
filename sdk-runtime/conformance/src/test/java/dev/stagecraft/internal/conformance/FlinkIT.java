package dev.stagecraft.internal.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.flink.FlinkPipeline;
import dev.stagecraft.flink.PipelineStreams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only Flink has: snapshots, rescaling, watermarks and metrics. */
@Tag("flink-rocksdb")
class FlinkIT {
    private static final int KEYS = 40;
    private static final int ROWS = 3000;
    private static final Duration GAP = Duration.ofSeconds(5);

    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void windowedMergeIsExactThroughAFailure(String backend) throws Exception {
        Job job = merge();
        FlinkRun run = new FlinkRun(job);
        run.settings.putAll(Map.of("state.backend.type", backend, "restart-strategy.fixed-delay.attempts", "1"));
        run.feed.allow(ROWS / 3);
        run.submit(2, null);
        run.checkpoint();
        run.feed.allow(2 * ROWS / 3);
        int before = run.soFar().outputs().size();
        Fixtures.patiently()
                .until(() -> run.feed.isWaiting() && run.soFar().outputs().size() > before);

        run.feed.failOnceAtTheEnd();

        assertThat(ConformanceIT.byKey(run.finish().outputs())).isEqualTo(ConformanceIT.byKey(groupsOf(job)));
        assertThat(run.feed.starts()).isEqualTo(2);
    }

    @Test
    void windowedMergeIsExactThroughSavepointsAtOtherParallelisms() throws Exception {
        Job job = merge();
        FlinkRun run = new FlinkRun(job);
        run.feed.allow(ROWS / 3);
        run.submit(2, null);
        String first = run.stopWithSavepoint();
        run.feed.allow(2 * ROWS / 3);
        run.settings.put("state.backend.type", "rocksdb");
        run.submit(3, first);
        String second = run.stopWithSavepoint();
        assertThat(run.soFar().outputs())
                .isNotEmpty()
                .hasSizeLessThan(groupsOf(job).size());

        run.submit(1, second);

        assertThat(ConformanceIT.byKey(run.finish().outputs())).isEqualTo(ConformanceIT.byKey(groupsOf(job)));
    }

    @Test
    void resultsOfAWindowWithAGraceAreNotLateInTheNext() throws Exception {
        Job job = Job.of("id:int", """
                        - {stage: aggregate, id: each, with: {by: {id: id}, window: 1s, grace: 5s, aggregates: {rows: count(*)}}}
                        - {stage: aggregate, id: all, with: {window: 1s, aggregates: {rows: sum(rows)}}}
                        - {stage: select, with: {keep: rows}}""", "rows:long")
                .readingAt(Duration.ZERO, "{'id': 1}")
                .readingAt(Duration.ofSeconds(3), "{'id': 2}")
                .readingAt(Duration.ofSeconds(30), "{'id': 3}");
        FlinkRun run = new FlinkRun(job);
        run.submit(2, null);

        assertThat(run.finish().outputs())
                .containsExactlyElementsOf(job.expected("{'rows': 1}", "{'rows': 1}", "{'rows': 1}"));
    }

    @Test
    void windowThatClosedBeforeASavepointStaysClosed() throws Exception {
        Job job = Job.of(
                        "id:int",
                        "- {stage: aggregate, id: count, with: {by: {id: id}, window: 1s, aggregates: {rows: count(*)}}}\n- {stage: select, with: {keep: [id, rows]}}",
                        "id:int, rows:long")
                .reading("{'id': 1}")
                .readingAt(Duration.ofMinutes(1), "{'id': 2}")
                .reading("{'id': 1}");
        FlinkRun run = new FlinkRun(job);
        run.feed.allow(2);
        run.submit(2, null);

        run.submit(2, run.stopWithSavepoint());

        assertThat(run.finish().outputs())
                .containsExactlyElementsOf(job.expected("{'id': 1, 'rows': 1}", "{'id': 2, 'rows': 1}"));
    }

    @Test
    void savepointWhoseStateNoLongerFitsIsRefused() throws Exception {
        FlinkRun run = new FlinkRun(ConformanceIT.tally().reading("{'id': 1, 'amount': 1}"));
        run.feed.allow(1);
        run.submit(2, null);
        String savepoint = run.stopWithSavepoint();

        run.edit("- {stage: tally, id: tally, with: {totalType: string}}");
        run.submit(2, savepoint);

        assertThatThrownBy(run::finish)
                .hasStackTraceContaining(
                        "step \"tally\": its stored state does not fit the pipeline any more: in the state \"total\"");
    }

    @Test
    void checkpointWaitsForBatchesAndFlushes() throws Exception {
        Path file = Fixtures.write(UUID.randomUUID() + ".txt", "");
        Job job = Job.of("id:int, amount:int", """
                - {stage: halve-in-batches, id: halve, with: {maxWait: 1d}}
                - {stage: write-on-flush, with: {file: %s}, onError: {deadLetter: LETTERS}}""".formatted(file.toUri()), "id:int, amount:int")
                .reading("{'id': 3, 'amount': 0}", "{'id': 1, 'amount': 2}", "{'id': -1, 'amount': 2}");
        FlinkRun run = new FlinkRun(job);
        run.feed.allow(3);
        run.submit(2, null);

        run.checkpoint();

        assertThat(Files.readAllLines(file)).containsExactlyInAnyOrder("3", "1");
        assertThat(run.soFar().letters()).containsExactly("write-on-flush: the id is negative");
        run.finish();
    }

    @Test
    void batchRunsOnceItHasWaited() throws Exception {
        FlinkRun run = new FlinkRun(
                Job.of("id:int, amount:int", "- {stage: halve-in-batches, id: halve}", "id:int, amount:int")
                        .reading("{'id': 1, 'amount': 2}", "{'id': 1, 'amount': 4}"));
        run.feed.allow(2);

        run.submit(2, null);

        Fixtures.patiently().until(() -> run.soFar().outputs().size() == 2);
        assertThat(run.finish().outputs()).hasSize(2);
    }

    @Test
    void wallClockTimerFiresWhileInputIsQuiet() throws Exception {
        FlinkRun run = new FlinkRun(remind("wall-clock", "20ms"));
        run.feed.allow(1);

        run.submit(2, null);

        Fixtures.patiently().until(() -> run.soFar().outputs().size() >= 3);
        assertThat(run.finish().outputs()).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"wall-clock", "event-time"})
    void repeatingTimerFiresOnceAtTheEndOfInput(String domain) throws Exception {
        FlinkRun run = new FlinkRun(remind(domain, "1d"));

        run.submit(2, null);

        assertThat(run.finish().outputs()).hasSize(1);
    }

    @Test
    void expiredStateLeavesTheSavepoints() throws Exception {
        Job job = ConformanceIT.tally()
                .withSteps(
                        "- {stage: tally, id: tally, with: {expiry: 50ms}}\n- {stage: filter, with: {where: 'false'}}")
                .reading(IntStream.range(0, 500)
                        .mapToObj(id -> "{'id': " + id + ", 'amount': 1}")
                        .toArray(String[]::new));
        FlinkRun run = new FlinkRun(job);
        run.feed.allow(500);

        run.submit(1, null);

        // 500 keys with three states each take more than 50 kB.
        Fixtures.patiently().until(() -> run.checkpointSize() < 10_000);
        assertThat(FlinkCounters.total(job.name(), ".stagecraft.step.tally.events_in"))
                .isEqualTo(500);
        run.finish();
    }

    @Test
    void tableFollowsItsTopic() throws Exception {
        String topic = Fixtures.createTopic("names-" + UUID.randomUUID());
        Job job = ConformanceIT.lookupIn(topic)
                .reading(Collections.nCopies(2000, "{'id': 1}").toArray(String[]::new));
        FlinkRun run = new FlinkRun(job);
        AtomicInteger allowed = new AtomicInteger(1);
        run.feed.allow(1);
        run.submit(2, null);
        Fixtures.patiently().until(() -> run.soFar().outputs().equals(job.expected("{'id': 1}")));

        Fixtures.send(topic, 1, "{\"name\": \"late\"}", Job.START);

        Fixtures.patiently().untilAsserted(() -> {
            run.feed.allow(allowed.incrementAndGet());
            assertThat(run.soFar().outputs()).containsAll(job.expected("{'id': 1, 'name': 'late'}"));
        });
        run.finish();
    }

    @Test
    void countsOfStepsAndStagesAreMetrics() throws Exception {
        Job job = ConformanceIT.tally()
                .reading("{'id': 1, 'amount': 1}", "{'id': 2, 'amount': -1}", "{'id': 3, 'amount': 1}");

        new OnFlink().run(job);

        assertThat(Stream.of("events_in", "events_out", "events_failed", "counter_checked")
                        .map(name -> FlinkCounters.total(job.name(), ".stagecraft.step.refuse-negative." + name)))
                .containsExactly(3L, 2L, 1L, 3L);
    }

    @Test
    void twoSourcesMeetInOneKeyedStepAndNamedOutputsAreStreams() throws Exception {
        FlinkPipeline pipeline =
                FlinkPipeline.load(Fixtures.write("two.yaml", """
                version: 1
                name: two
                onError: {deadLetter: bad}
                steps:
                - {source: host, id: web, with: {spec: "id:int not null"}}
                - {source: host, id: shop, with: {spec: "id:int not null"}}
                - {stage: deduplicate, id: once, from: [web, shop], with: {by: [id], within: 1d}}
                - {stage: route, with: {routes: {big: "id > ${LIMIT}"}}}
                """).toString(), Map.of("LIMIT", "10"));
        StreamExecutionEnvironment environment = FlinkRun.environment();
        PipelineStreams streams = pipeline.applyTo(Map.of(
                "web", environment.fromData(pipeline.inputType("web"), Row.of(1), Row.of(20)),
                "shop",
                        environment.fromData(
                                Types.ROW_NAMED(new String[] {"ID"}, Types.STRING),
                                Row.of("1"),
                                Row.of("30"),
                                Row.of("x"))));
        streams.output()
                .map(row -> "small " + row.getField("id"), Types.STRING)
                .union(streams.output("route.big").map(row -> "big " + row.getField("id"), Types.STRING))
                .union(streams.deadLetters("bad")
                        .map(row -> row.getField("step") + " " + row.getField("content"), Types.STRING))
                .addSink(new FlinkResults("two"))
                .setParallelism(1);

        FlinkRun.execute(environment);

        assertThat(FlinkResults.takenBy("two"))
                .containsExactlyInAnyOrder("small 1", "big 20", "big 30", "shop {\"ID\":\"x\"}");
        assertThatThrownBy(() -> streams.output("route.bg")).hasMessageContaining("did you mean \"route.big\"");
    }

    @Test
    void oldRowOfAnUpdateIsADeleteOnlyWithoutItsNewOne() throws Exception {
        FlinkPipeline pipeline =
                FlinkPipeline.load(Fixtures.write("changelog.yaml", """
            version: 2
            name: changelog
            steps:
            - {source: host, id: rows, with: {spec: "id:int, n:int", primaryKey: id}}
            - {stage: select, with: {set: {n: n + 1}}}
            """).toString());
        StreamExecutionEnvironment environment = FlinkRun.environment().setParallelism(1);
        pipeline.applyTo(environment.fromData(
                        pipeline.inputType(),
                        Row.of(1, 10),
                        Row.of(2, 20),
                        Row.ofKind(RowKind.UPDATE_BEFORE, 1, 10),
                        Row.ofKind(RowKind.UPDATE_BEFORE, 2, 20),
                        Row.ofKind(RowKind.UPDATE_AFTER, 1, 30)))
                .output()
                .map(Row::toString, Types.STRING)
                .addSink(new FlinkResults("changelog"));

        FlinkRun.execute(environment);

        assertThat(FlinkResults.takenBy("changelog"))
                .containsExactly("+I[1, 11]", "+I[2, 21]", "-U[1, 11]", "+U[1, 31]", "-D[2, 21]");
    }

    @Test
    void rowsWithoutTimestampsCannotFeedEventTime() {
        FlinkPipeline pipeline = new FlinkRun(remind("event-time", "1s")).pipeline();
        StreamExecutionEnvironment environment = FlinkRun.environment();
        pipeline.applyTo(environment.fromData(pipeline.inputType(), Row.of(1)));

        assertThatThrownBy(() -> FlinkRun.execute(environment)).hasStackTraceContaining("have no timestamps");
    }

    @Test
    void batchModeIsRefused() {
        FlinkPipeline pipeline = new FlinkRun(ConformanceIT.tally()).pipeline();
        DataStream<Row> rows = FlinkRun.environment()
                .setRuntimeMode(RuntimeExecutionMode.BATCH)
                .fromData(pipeline.inputType(), Row.of(1, 1));

        assertThatThrownBy(() -> pipeline.applyTo(rows)).hasMessageContaining("runtime mode STREAMING");
    }

    private static Job remind(String domain, String after) {
        return Job.of(
                        "id:int",
                        "- {stage: remind, id: remind, with: {domain: %s, after: %s, again: true}}"
                                .formatted(domain, after),
                        "id:int, due:timestamp")
                .reading("{'id': 1}");
    }

    private static Job merge() {
        Random random = new Random(7);
        Job job = Job.of("id:int, n:int", """
                - stage: continuous-merge-into-array
                  id: merge
                  with: {keys: [id], into: ns, value: n, mode: window, gap: 5s, maxRows: 4}""", "id:int, ns:array<int>");
        long millis = 0;
        for (int n = 0; n < ROWS; n++) {
            millis += 50L * random.nextInt(5);
            job = job.readingAt(Duration.ofMillis(millis), "{'id': %s, 'n': %s}".formatted(random.nextInt(KEYS), n));
        }
        return job;
    }

    /** The windows of {@link #merge}, worked out without the product. */
    private static List<String> groupsOf(Job job) {
        List<List<Job.Input>> groups = new ArrayList<>();
        Map<Integer, List<Job.Input>> open = new HashMap<>();
        for (Job.Input row : job.inputs()) {
            List<Job.Input> group = open.get(row.id());
            if (group == null
                    || group.size() == 4
                    || !row.time().isBefore(group.get(group.size() - 1).time().plus(GAP))) {
                group = new ArrayList<>();
                groups.add(group);
                open.put(row.id(), group);
            }
            group.add(row);
        }
        return groups.stream()
                .map(group -> job.spell(Map.of(
                        "id",
                        group.get(0).id(),
                        "ns",
                        group.stream().map(row -> row.value().get("n")).toList())))
                .toList();
    }
}
