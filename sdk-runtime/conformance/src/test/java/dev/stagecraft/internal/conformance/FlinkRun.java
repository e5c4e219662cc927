package dev.stagecraft.internal.conformance;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.flink.FlinkPipeline;
import dev.stagecraft.flink.PipelineStreams;
import dev.stagecraft.internal.formats.values.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** A job on the one Flink cluster of the run, where Kryo is forbidden. */
final class FlinkRun {
    /** Marks a row that a table no longer has. */
    static final String TAKEN_BACK = "-";

    private static final MiniCluster CLUSTER = startCluster();

    final FlinkFeed feed;
    final Map<String, String> settings = new HashMap<>(Map.of(
            "pipeline.generic-types", "false",
            "execution.checkpointing.interval", "1 h",
            "execution.checkpointing.min-pause", "0 s",
            "execution.checkpointing.dir",
                    Fixtures.FOLDER.resolve("checkpoints").toUri().toString(),
            "execution.checkpointing.checkpoints-after-tasks-finish", "false",
            "restart-strategy.type", "fixed-delay",
            "restart-strategy.fixed-delay.delay", "10 ms"));
    private Job job;
    private JobID id;

    FlinkRun(Job job) {
        this.job = job;
        this.feed = new FlinkFeed(job);
        settings.put("restart-strategy.fixed-delay.attempts", job.restartAfter() > 0 ? "1" : "0");
    }

    private static MiniCluster startCluster() {
        Configuration configuration = Configuration.fromMap(Map.of(
                "jobmanager.bind-host", "127.0.0.1",
                "jobmanager.rpc.address", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1",
                "taskmanager.host", "127.0.0.1",
                "rest.address", "127.0.0.1",
                "rest.bind-address", "127.0.0.1",
                "rest.bind-port", "0",
                "io.tmp.dirs", Fixtures.write("flink/.keep", "").getParent().toString(),
                "metrics.reporter.test.factory.class", FlinkCounters.class.getName()));
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration)
                .setCommonBindAddress("127.0.0.1")
                .setNumSlotsPerTaskManager(8)
                .build());
        try {
            cluster.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return cluster;
    }

    static StreamExecutionEnvironment environment() {
        return new StreamExecutionEnvironment(Configuration.fromMap(Map.of("pipeline.generic-types", "false")))
                .setParallelism(2);
    }

    static void execute(StreamExecutionEnvironment environment) throws Exception {
        CLUSTER.executeJobBlocking(environment.getStreamGraph().getJobGraph());
    }

    FlinkPipeline pipeline() {
        return FlinkPipeline.load(job.write(
                        "- {source: host, with: {spec: %s%s}}"
                                .formatted(job.quotedSpec(), job.tableOptions("primaryKey: id")),
                        "")
                .toString());
    }

    void edit(String steps) {
        job = job.withSteps(steps);
    }

    /** @param savepoint null to start empty */
    void submit(int parallelism, String savepoint) throws Exception {
        submit(pipeline(), parallelism, savepoint);
    }

    @SuppressWarnings("deprecation") // As in FlinkFeed.
    void submit(FlinkPipeline pipeline, int parallelism, String savepoint) throws Exception {
        StreamExecutionEnvironment environment =
                new StreamExecutionEnvironment(Configuration.fromMap(settings)).setParallelism(parallelism);
        DataStream<Row> rows = environment
                .addSource(feed.source(), pipeline.inputType())
                .uid("feed")
                .keyBy(row -> (Integer) row.getField(0), Types.INT)
                .map(row -> row, pipeline.inputType());
        PipelineStreams streams = pipeline.applyTo(rows);
        collect(streams.output().map(new Spelling(job.gives().toString(), job.isTable()), Types.STRING), "outputs");
        if (job.hasLetters()) {
            collect(
                    streams.deadLetters(job.letters())
                            .map(row -> row.getField("step") + ": " + row.getField("error"), Types.STRING),
                    "letters");
        }
        JobGraph graph = environment.getStreamGraph().getJobGraph();
        if (savepoint != null) {
            graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(savepoint, false));
        }
        id = CLUSTER.submitJob(graph).get().getJobID();
    }

    private void collect(DataStream<String> texts, String what) {
        texts.addSink(new FlinkResults(job.name() + what)).uid(what).setParallelism(1);
    }

    /** Once the source has sent all that it is allowed to. */
    void checkpoint() {
        whenWaiting(() -> CLUSTER.triggerCheckpoint(id).get());
    }

    /** The bytes of a checkpoint that is taken now. */
    long checkpointSize() throws Exception {
        checkpoint();
        return CLUSTER.getArchivedExecutionGraph(id)
                .get()
                .getCheckpointStatsSnapshot()
                .getHistory()
                .getLatestCompletedCheckpoint()
                .getStateSize();
    }

    String stopWithSavepoint() throws Exception {
        checkpoint();
        return CLUSTER.stopWithSavepoint(
                        id,
                        Fixtures.FOLDER.resolve("savepoints").toUri().toString(),
                        false,
                        SavepointFormatType.CANONICAL)
                .get();
    }

    /** Flink refuses a checkpoint until every task runs. */
    private void whenWaiting(Callable<String> snapshot) {
        Fixtures.patiently()
                .ignoreExceptionsInstanceOf(ExecutionException.class)
                .until(() -> CLUSTER.getJobStatus(id).get().isTerminalState()
                        || (feed.isWaiting() && snapshot.call() != null));
    }

    Host.Outcome soFar() {
        return new Host.Outcome(
                FlinkResults.takenBy(job.name() + "outputs"), FlinkResults.takenBy(job.name() + "letters"));
    }

    /** Lets the input end. */
    Host.Outcome finish() throws Exception {
        feed.allow(Integer.MAX_VALUE);
        JobResult result = CLUSTER.requestJobResult(id).get(2, TimeUnit.MINUTES);
        result.toJobExecutionResult(getClass().getClassLoader());
        return soFar();
    }

    private record Spelling(String spec, boolean isTable) implements MapFunction<Row, String> {
        @Override
        public String map(Row row) {
            boolean isOld = row.getKind() == RowKind.DELETE || row.getKind() == RowKind.UPDATE_BEFORE;
            return isOld && !isTable
                    ? Job.spellDelete(row.getField("id"))
                    : (isOld ? TAKEN_BACK : "")
                            + Json.write(FlinkValues.fromFlink(DataType.struct(EventSpec.parse(spec)), row));
        }
    }
}
