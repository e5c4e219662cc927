package dev.stagecraft.internal.cli.run;

import dev.stagecraft.internal.cli.console.Access;
import dev.stagecraft.internal.cli.console.Console;
import dev.stagecraft.internal.cli.monitoring.Address;
import dev.stagecraft.internal.cli.monitoring.Probes;
import dev.stagecraft.internal.cli.monitoring.RunStatus;
import dev.stagecraft.internal.cli.monitoring.WebServer;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunPhase;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The servers that show one run. They start before it is planned, which can take longer than a supervisor waits. */
public final class Monitoring implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitoring.class);

    private final RunStatus status = new RunStatus();
    private @Nullable Console console;
    private @Nullable WebServer probes;

    public void serveConsole(Address address, Access access) {
        console = new Console(address, access, status);
        LOG.info("The console is at {}", console.url());
    }

    public void serveProbes(Address address) {
        probes = new WebServer(address, new Probes(status)::answer);
        LOG.info("Metrics are at {}metrics", probes.url());
    }

    public Optional<String> consoleUrl() {
        return Optional.ofNullable(console).map(Console::url);
    }

    /** Does a command's work. If that fails before the run has begun, as when the pipeline has problems, the console says why. */
    public void watch(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            if (!status.hasEnded()) {
                status.fail(e);
            }
            throw e;
        }
    }

    RunStatus status() {
        return status;
    }

    /** A runtime that the console shows, if there is one. */
    PipelineRuntime runtimeFor(Plan plan) {
        PipelineRuntime runtime =
                new PipelineRuntime(plan, Clock.systemUTC(), console == null ? null : console.observer());
        if (console != null) {
            console.show(runtime);
        }
        return runtime;
    }

    @Override
    public void close() {
        if (!status.hasEnded()) {
            status.end(RunPhase.FAILED);
        }
        if (console != null) {
            console.close();
        }
        if (probes != null) {
            probes.close();
        }
    }
}
