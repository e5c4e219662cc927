package dev.stagecraft.internal.cli.monitoring;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunPhase;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a run stands, from before it is planned until after its end. Safe for several threads. */
public final class RunStatus {
    private record Begun(PipelineRuntime runtime, Supplier<RunPhase> host, LagReadings lag) {}

    private volatile @Nullable Begun begun;
    private volatile @Nullable RunPhase ending;
    private volatile String failure = "";

    /**
     * @param host what the host is doing
     * @param lag by step; it may block, or throw during an outage
     */
    public void begin(PipelineRuntime runtime, Supplier<RunPhase> host, Supplier<Map<String, Long>> lag) {
        begun = new Begun(runtime, host, new LagReadings(lag));
    }

    public void end(RunPhase how) {
        ending = how;
    }

    public void fail(Throwable cause) {
        failure = requireNonNullElse(cause.getMessage(), cause.toString());
        ending = RunPhase.FAILED;
    }

    /** Empty until the pipeline is planned. */
    public Optional<PipelineRuntime> runtime() {
        return Optional.ofNullable(begun).map(Begun::runtime);
    }

    public RunPhase phase() {
        RunPhase end = ending;
        Begun run = begun;
        if (end != null || run == null) {
            return end == null ? RunPhase.STARTING : end;
        }
        RunPhase host = run.host().get();
        if (host == RunPhase.FAILED) {
            return host;
        }
        if (run.runtime().isStopping()) {
            return RunPhase.STOPPING;
        }
        return run.runtime().isInOutage() ? RunPhase.WAITING : host;
    }

    public boolean hasEnded() {
        return ending != null;
    }

    /** Why the run failed, or else empty. It may quote an event. */
    public String failure() {
        return failure;
    }

    /** Offsets behind, by source or shuffled step. Empty for files, after the end, and while it is not known. */
    public Map<String, Long> lag() {
        Begun run = begun;
        return run == null || hasEnded() ? Map.of() : run.lag().get();
    }
}
