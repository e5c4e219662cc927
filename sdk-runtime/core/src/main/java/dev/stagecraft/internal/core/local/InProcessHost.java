package dev.stagecraft.internal.core.local;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.Uris;
import java.net.URI;

/** Runs a pipeline that reads files, on the caller's thread, from the first record to the last. */
public final class InProcessHost {
    /** Bounds what sinks hold, and how late a failed send is noticed. */
    private static final int RECORDS_BETWEEN_FLUSHES = 50_000;

    /** Files are never quiet: they end. */
    private static final long NEVER_CAUGHT_UP = Long.MIN_VALUE;

    private final PipelineRuntime runtime;
    private final LocalChains chains;
    private final boolean keepsTime;
    private long records;

    private InProcessHost(PipelineRuntime runtime, LocalChains chains) {
        this.runtime = runtime;
        this.chains = chains;
        this.keepsTime =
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
            runtime.plan().sources().forEach(source -> host.read((FileSource) source));
            if (!runtime.isStopping()) {
                chains.finish();
            }
            chains.flush();
        }
    }

    private void read(FileSource source) {
        Storage storage = runtime.plan().services().surroundings().storage();
        for (URI file : source.files().keySet()) {
            try {
                source.read(file, storage, runtime.clock(), record -> process(source, record));
            } catch (ConfigurationException | TransientException e) {
                throw RunFailedException.of("step \"" + source.id() + "\", reading " + Uris.show(file), e);
            }
        }
    }

    private boolean process(FileSource source, SourceRecord record) {
        if (runtime.isStopping()) {
            return false;
        }
        chains.process(source, record);
        if (keepsTime && chains.nextDue() <= runtime.clock().millis()) {
            chains.tick(NEVER_CAUGHT_UP);
        }
        if (++records % RECORDS_BETWEEN_FLUSHES == 0) {
            chains.flush();
        }
        return true;
    }
}
