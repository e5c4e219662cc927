package dev.stagecraft.internal.cli.support;

import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.local.InProcessHost;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.planning.PipelineLoader;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.yaml.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;

/** A pipeline on files, planned in the test's own process. */
public final class LocalPipeline implements AutoCloseable {
    private final LiveSurroundings surroundings = new LiveSurroundings(Map.of());
    private final PipelineLoader loader = new PipelineLoader(surroundings);
    private final Plan plan;

    /** @param rest the file after its version and name */
    public LocalPipeline(Path folder, String rest) throws IOException {
        Path file = Files.writeString(folder.resolve("pipeline.yaml"), "version: 1\nname: local\n" + rest);
        plan = loader.plan(
                loader.read(file.toUri(), "pipeline.yaml", Variables.NONE),
                PluginCatalog.of(PluginLoader.onClassPath(getClass().getClassLoader())));
    }

    public Plan plan() {
        return plan;
    }

    /** Runs it to its end, unobserved. */
    public PipelineRuntime run() {
        PipelineRuntime runtime = new PipelineRuntime(plan, Clock.systemUTC(), null);
        InProcessHost.run(runtime, new LocalState());
        return runtime;
    }

    @Override
    public void close() {
        loader.close();
        surroundings.close();
    }
}
