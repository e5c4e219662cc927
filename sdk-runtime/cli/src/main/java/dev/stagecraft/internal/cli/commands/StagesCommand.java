package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.cli.reference.Declarations;
import dev.stagecraft.internal.cli.reference.StageHelp;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "stages",
        description =
                "Lists the sources, stages, and the formats and functions of plugins, or describes one. It runs no plugin's code.")
public final class StagesCommand implements Runnable {
    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The source, stage or format to describe.")
    private @Nullable String name;

    @Mixin
    private PluginArguments plugins = new PluginArguments();

    @Override
    public void run() {
        try (Workspace workspace = new Workspace()) {
            Declarations declarations = Declarations.of(workspace.catalog(plugins.locations()));
            System.out.print(
                    name == null ? StageHelp.list(declarations) : StageHelp.describe(declarations.named(name)));
        }
    }
}
