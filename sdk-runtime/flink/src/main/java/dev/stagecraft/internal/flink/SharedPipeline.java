package dev.stagecraft.internal.flink;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.pipeline.HostProfile;
import dev.stagecraft.internal.core.planning.EmbeddedPipeline;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.TopicTable;
import dev.stagecraft.internal.core.surroundings.SharedObjects;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;

/** What the subtasks of one pipeline share within a task manager: its plugins, plan, connections and tables. */
final class SharedPipeline implements AutoCloseable {
    private static final SharedObjects<List<Object>> OPEN = new SharedObjects<>();

    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final Map<String, FollowedTable> tables = new HashMap<>();
    private final PipelineRuntime runtime;

    private SharedPipeline(Blueprint blueprint) {
        try {
            LiveSurroundings surroundings = new LiveSurroundings(System.getenv());
            closers.push(surroundings::close);
            EmbeddedPipeline pipeline = new EmbeddedPipeline(blueprint.text(), surroundings);
            closers.push(pipeline::close);
            Plan plan = pipeline.plan(HostProfile.EMBEDDED);
            requireSame(blueprint, Blueprint.of(blueprint.text(), plan));
            this.runtime = new PipelineRuntime(plan, Clock.systemUTC(), null);
            plan.tables().forEach((topic, source) -> {
                FollowedTable table = FollowedTable.load(source, runtime);
                closers.push(table::close);
                tables.put(topic, table);
            });
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    static SharedObjects.Lease<SharedPipeline> acquire(JobID job, Blueprint blueprint) throws Exception {
        return OPEN.acquire(List.of(job, blueprint), SharedPipeline.class, () -> new SharedPipeline(blueprint));
    }

    private static void requireSame(Blueprint submitted, Blueprint here) {
        if (!submitted.equals(here)) {
            throw new ConfigurationException(
                    "the pipeline plans differently here than where the job was built, so a plugin, a variable, a schema or a table differs or has changed; submit the job again\nthere: %s\nhere: %s"
                            .formatted(submitted, here));
        }
    }

    PipelineRuntime runtime() {
        return runtime;
    }

    TopicTable.Rows rowsOf(String topic) {
        return requireNonNull(tables.get(topic));
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
