package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.cli.reference.Declarations;
import dev.stagecraft.internal.cli.reference.PipelineSchema;
import dev.stagecraft.internal.cli.reference.StageReference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "reference",
        description = "Writes stages.md, the stage reference, and pipeline.schema.json, a JSON Schema for editors.")
public final class ReferenceCommand implements Runnable {
    @Parameters(paramLabel = "FOLDER", description = "Where the two files go, in place of any of their names.")
    private Path folder = Path.of("");

    @Mixin
    private PluginArguments plugins = new PluginArguments();

    @Override
    public void run() {
        try (Workspace workspace = new Workspace()) {
            Declarations declarations = Declarations.of(workspace.catalog(plugins.locations()));
            Files.createDirectories(folder);
            System.out.println(Files.writeString(folder.resolve("stages.md"), StageReference.of(declarations)));
            System.out.println(
                    Files.writeString(folder.resolve("pipeline.schema.json"), PipelineSchema.of(declarations)));
        } catch (IOException e) {
            throw new ConfigurationException("cannot write in " + folder + ": " + e, e);
        }
    }
}
