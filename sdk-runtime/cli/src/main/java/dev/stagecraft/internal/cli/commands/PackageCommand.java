package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.bundle.Packager;
import dev.stagecraft.internal.cli.process.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "package",
        description = "Packs a pipeline, its local files and its plugins into one bundle, which run and validate take."
                + " Variables stay as they are.")
public final class PackageCommand implements Runnable {
    @Parameters(paramLabel = "PIPELINE", description = "The pipeline file, local or on HDFS.")
    private String pipeline = "";

    @Mixin
    private PluginArguments plugins = new PluginArguments();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The bundle to write; by default the pipeline's name and .zip.")
    private @Nullable Path output;

    @Option(
            names = "--include",
            paramLabel = "PATH",
            description =
                    "A file, folder or glob that a stage reads though no option of the type uri names it. May be repeated.")
    private List<String> included = new ArrayList<>();

    @Option(names = "--allow-secrets", description = "Pack what looks like a password or a key too.")
    private boolean allowSecrets;

    @Override
    public void run() {
        Packager.Request request = new Packager.Request(
                Workspace.locate(pipeline),
                pipeline,
                Workspace.locate(plugins.locations()),
                Workspace.locate(included),
                allowSecrets,
                output);
        try (Workspace workspace = new Workspace()) {
            Packager.Result result =
                    Packager.pack(request, workspace.surroundings().storage(), workspace::catalogAt);
            result.entries().forEach(entry -> System.err.println("Packed " + entry));
            result.outside().forEach(place -> System.err.println("Left outside, to be read by the run: " + place));
            System.out.println(result.sha256() + "  " + result.file());
        }
    }
}
