package dev.stagecraft.internal.core.local;

import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.FileSource;

/** Runs a pipeline that reads files, on the caller's thread, from the first record to the last. */
public final class InProcessHost {
    /** Bounds what sinks hold, and how late a failed send is noticed. */
    private static final int RECORDS_BETWEEN_FLUSHES = 50_000;

    private final PipelineRuntime runtime;
    private final LocalChains chains;
    private final boolean defersWork;
    private long records;

    private InProcessHost(PipelineRuntime runtime, LocalChains chains) {
        this.runtime = runtime;
        this.chains = chains;
        this.defersWork =
                runtime.plan().steps().stream().anyMatch(step -> step.state().needsStore());
    }

    /**
     * Returns when the files have ended, or a stop was requested.
     *
     * @param state with the plan's tables loaded
     * @throws RunFailedException if the run failed
     */
    public static void run(PipelineRuntime runtime, LocalState state) {
        try (LocalChains chains = new LocalChains(runtime, state)) {
            InProcessHost host = new InProcessHost(runtime, chains);
            runtime.plan()
                    .readOrder()
                    .sorted(runtime.plan().sources())
                    .forEach(source -> chains.read((FileSource) source, host::process));
            if (!runtime.isStopping()) {
                chains.finish();
            }
            chains.flush();
        }
    }

    private boolean process(Runnable record) {
        if (runtime.isStopping()) {
            return false;
        }
        record.run();
        if (defersWork && chains.nextDue() <= runtime.clock().millis()) {
            chains.tick();
        }
        if (++records % RECORDS_BETWEEN_FLUSHES == 0) {
            chains.flush();
        }
        return true;
    }
}
