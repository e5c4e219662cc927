package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.cli.process.Installation;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.cli.reference.Declarations;
import dev.stagecraft.internal.cli.scaffold.NewProject;
import dev.stagecraft.internal.cli.scaffold.Sdk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "new", description = "Makes a Maven project with a stage, a pipeline and a test of each.")
public final class NewCommand implements Runnable {
    @Parameters(paramLabel = "NAME", description = "The project's folder, whose name is also the stage's.")
    private Path folder = Path.of("");

    @Option(
            names = "--package",
            paramLabel = "NAME",
            description = "The Java package and Maven group; by default com.example.")
    private String javaPackage = "com.example";

    @Override
    public void run() {
        NewProject project = new NewProject(folder.toAbsolutePath().normalize(), javaPackage);
        try (Workspace workspace = new Workspace()) {
            if (Declarations.of(workspace.catalog(List.of())).stages().stream()
                    .anyMatch(stage -> stage.name().equals(project.name()))) {
                throw new ConfigurationException(
                        "a built-in stage is called \"" + project.name() + "\"; choose another name");
            }
            project.write(Sdk.read(Installation.sdk(), Installation.version()));
        } catch (IOException e) {
            throw new ConfigurationException("cannot make the project " + folder + ": " + e, e);
        }
        System.out.println(
                "Made " + project.folder() + ". In that folder:\n  mvn package\n  stagecraft run pipeline.yaml");
    }
}
