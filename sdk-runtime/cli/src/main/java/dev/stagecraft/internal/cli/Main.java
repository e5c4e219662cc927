package dev.stagecraft.internal.cli;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.cli.commands.ConvertCommand;
import dev.stagecraft.internal.cli.commands.DeadLettersCommand;
import dev.stagecraft.internal.cli.commands.DemoCommand;
import dev.stagecraft.internal.cli.commands.DismissCommand;
import dev.stagecraft.internal.cli.commands.GraphCommand;
import dev.stagecraft.internal.cli.commands.InferSchemaCommand;
import dev.stagecraft.internal.cli.commands.NewCommand;
import dev.stagecraft.internal.cli.commands.PackageCommand;
import dev.stagecraft.internal.cli.commands.ReferenceCommand;
import dev.stagecraft.internal.cli.commands.RemoveCommand;
import dev.stagecraft.internal.cli.commands.ReplayCommand;
import dev.stagecraft.internal.cli.commands.ResetCommand;
import dev.stagecraft.internal.cli.commands.RunCommand;
import dev.stagecraft.internal.cli.commands.SandboxCommand;
import dev.stagecraft.internal.cli.commands.SqlCommand;
import dev.stagecraft.internal.cli.commands.StagesCommand;
import dev.stagecraft.internal.cli.commands.StateCommand;
import dev.stagecraft.internal.cli.commands.TailCommand;
import dev.stagecraft.internal.cli.commands.TestCommand;
import dev.stagecraft.internal.cli.commands.ValidateCommand;
import dev.stagecraft.internal.cli.logging.Logging;
import dev.stagecraft.internal.cli.logging.RedactedOutput;
import dev.stagecraft.internal.cli.process.ExitStatus;
import dev.stagecraft.internal.cli.process.Installation;
import dev.stagecraft.internal.cli.process.Termination;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.LoggerFactory;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code stagecraft} command. */
@Command(
        name = "stagecraft",
        description = "Runs stream pipelines made of stages.",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            SandboxCommand.class,
            RunCommand.class,
            ValidateCommand.class,
            StateCommand.class,
            GraphCommand.class,
            TestCommand.class,
            NewCommand.class,
            PackageCommand.class,
            StagesCommand.class,
            ReferenceCommand.class,
            InferSchemaCommand.class,
            ConvertCommand.class,
            TailCommand.class,
            SqlCommand.class,
            DeadLettersCommand.class,
            ReplayCommand.class,
            DismissCommand.class,
            ResetCommand.class,
            RemoveCommand.class,
            AutoComplete.GenerateCompletion.class
        })
public final class Main {
    @Option(
            names = {"-v", "--verbose"},
            scope = ScopeType.INHERIT,
            description = "Show stack traces, and what the libraries log.")
    private boolean verbose;

    private final Map<String, String> limits = new LinkedHashMap<>();

    /** A field would keep only those given after the command's name, or only those before it. */
    @Option(
            names = "--limit",
            paramLabel = "NAME=N",
            scope = ScopeType.INHERIT,
            description = "Move a limit on input, such as recordMib=64. May be repeated.")
    void addLimits(Map<String, String> more) {
        limits.putAll(more);
    }

    @Option(names = "--json-logs", scope = ScopeType.INHERIT, description = "Log one JSON object a line.")
    private boolean jsonLogs;

    public static void main(String[] arguments) {
        RedactedOutput.install(arguments);
        Termination.exitAfter(() -> commandLine().execute(arguments));
    }

    public static CommandLine commandLine() {
        Main main = new Main();
        return new CommandLine(main)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpAutoWidth(false)
                .setUsageHelpWidth(100)
                .setExecutionStrategy(parsed -> {
                    Logging.setVerbose(main.verbose);
                    if (main.jsonLogs) {
                        Logging.useJson();
                    }
                    try {
                        Limit.configure(main.limits);
                    } catch (ConfigurationException e) {
                        return main.report(e, parsed.commandSpec().commandLine().getErr());
                    }
                    return new CommandLine.RunLast().execute(parsed);
                })
                .setExecutionExceptionHandler((thrown, command, parsed) -> main.report(thrown, command.getErr()));
    }

    private int report(Exception thrown, PrintWriter err) {
        if (!jsonLogs) {
            return ExitStatus.report(thrown, verbose, err);
        }
        StringWriter report = new StringWriter();
        int status = ExitStatus.report(thrown, verbose, new PrintWriter(report));
        LoggerFactory.getLogger(Main.class)
                .atError()
                .addKeyValue("status", status)
                .log("{}", report.toString().strip());
        return status;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"stagecraft " + Installation.version()};
        }
    }
}
