package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.cli.console.Access;
import dev.stagecraft.internal.cli.monitoring.Address;
import dev.stagecraft.internal.cli.run.Monitoring;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags that let a run be watched. */
final class MonitoringArguments {
    private static final String CONSOLE_PORT = "7070";

    @Option(
            names = "--console",
            arity = "0..1",
            paramLabel = "ADDRESS",
            preprocessor = DefaultAddress.class,
            description = "Serve a page that shows the pipeline and its events, on PORT or HOST:PORT; by default"
                    + " 127.0.0.1:" + CONSOLE_PORT + ". Beyond loopback it needs " + Access.TOKEN_VARIABLE + ".")
    private @Nullable String console;

    @Option(
            names = "--console-host",
            paramLabel = "NAME",
            description = "A further host name by which browsers reach the console. May be repeated.")
    private List<String> consoleHosts = new ArrayList<>();

    @Option(
            names = "--metrics",
            paramLabel = "ADDRESS",
            description = "Serve /metrics, /health/live and /health/ready, and no events, on PORT or HOST:PORT.")
    private @Nullable String metrics;

    /** Keeps {@code --console pipeline.yaml} from taking the pipeline for an address. */
    static final class DefaultAddress implements IParameterPreprocessor {
        @Override
        public boolean preprocess(Stack<String> rest, CommandSpec command, ArgSpec flag, Map<String, Object> found) {
            if (!"=".equals(found.get("separator")) && (rest.isEmpty() || !Address.isOne(rest.peek()))) {
                rest.push(CONSOLE_PORT);
            }
            return false;
        }
    }

    /** Starts the servers that were asked for. */
    Monitoring open() {
        if (console == null && !consoleHosts.isEmpty()) {
            throw new ConfigurationException("--console-host needs --console");
        }
        Monitoring monitoring = new Monitoring();
        try {
            if (console != null) {
                Address address = Address.parse("--console", console);
                monitoring.serveConsole(
                        address, new Access(address, consoleHosts, System.getenv(Access.TOKEN_VARIABLE)));
            }
            if (metrics != null) {
                monitoring.serveProbes(Address.parse("--metrics", metrics));
            }
            return monitoring;
        } catch (RuntimeException e) {
            monitoring.close();
            throw e;
        }
    }
}
