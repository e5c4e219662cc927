package dev.stagecraft.internal.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.cli.dryrun.DryRunSurroundings;
import dev.stagecraft.internal.cli.logging.ProgressLine;
import dev.stagecraft.internal.cli.process.Termination;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.cli.shell.Prompt;
import dev.stagecraft.internal.cli.shell.RowPrinter;
import dev.stagecraft.internal.cli.shell.Session;
import dev.stagecraft.internal.core.yaml.Variables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Runs SQL statements on topics and files: from files, from -e, or at a prompt.")
public final class SqlCommand implements Runnable {
    @Parameters(paramLabel = "FILE", description = "Files of statements, which run in turn.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = {"-e", "--execute"},
            paramLabel = "SQL",
            description = "Statements, which run after the files'. May be repeated.")
    private List<String> texts = new ArrayList<>();

    @Option(
            names = "--pipeline",
            paramLabel = "FILE",
            description = "A pipeline file or script, whose steps the queries can read.")
    private @Nullable String pipeline;

    @Option(
            names = "--drain",
            description = "End each query at the present end of its topics, and print a table's final rows.")
    private boolean drain;

    @Option(
            names = "--output",
            paramLabel = "FORM",
            description = "table or json. By default a table on a terminal, and otherwise JSON Lines.")
    private RowPrinter.@Nullable Form output;

    @Mixin
    private KafkaArguments kafka = new KafkaArguments();

    @Mixin
    private VariableArguments variables = new VariableArguments();

    @Mixin
    private PluginArguments plugins = new PluginArguments();

    @Override
    public void run() {
        boolean isTerminal = ProgressLine.isTerminal("out");
        RowPrinter.Form form = requireNonNullElse(output, isTerminal ? RowPrinter.Form.TABLE : RowPrinter.Form.JSON);
        try (Workspace workspace = new Workspace();
                Workspace dry = new Workspace(DryRunSurroundings::new)) {
            if (pipeline != null) {
                kafka.requireUseFor(pipeline);
            }
            Session session = new Session(
                    workspace,
                    dry,
                    new Variables(kafka.addTo(variables.values()), System.getenv()),
                    pipeline,
                    plugins.locations(),
                    drain,
                    form);
            if (files.isEmpty() && texts.isEmpty() && isTerminal && ProgressLine.isTerminal("in")) {
                Prompt.run(session);
                return;
            }
            Termination.onSignal(session::stop);
            files.forEach(file -> session.run(file, workspace.textOf(file)));
            texts.forEach(text -> session.run("-e", text));
            if (files.isEmpty() && texts.isEmpty()) {
                session.run("standard input", new String(System.in.readAllBytes(), UTF_8));
            }
        } catch (IOException e) {
            throw new TransientException("cannot read the statements: " + e.getMessage(), e);
        }
    }
}
