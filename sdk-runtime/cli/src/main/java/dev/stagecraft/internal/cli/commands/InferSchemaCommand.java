package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.convert.DataFormat;
import dev.stagecraft.internal.cli.convert.Input;
import dev.stagecraft.internal.cli.convert.InputArguments;
import dev.stagecraft.internal.cli.convert.Samples;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.core.storage.FileFinder;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.formats.avro.AvroNames;
import dev.stagecraft.internal.formats.inference.Inference;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.SchemaFormatter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "infer-schema",
        description = "Prints an Avro schema that holds every record of some JSON or CSV files.")
public final class InferSchemaCommand implements Runnable {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "A file, a folder or a glob, local or on HDFS, or - for standard input.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--spec", description = "Print a spec, for a pipeline's source, instead.")
    private boolean spec;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The top record's name, with any namespace (default: ${DEFAULT-VALUE}).")
    private String name = Samples.DEFAULT_NAME;

    @Option(
            names = "--map",
            paramLabel = "PATH",
            description = "An object whose keys are data, such as items[].labels. May be repeated.")
    private Set<String> maps = new HashSet<>();

    @Option(names = "--record", paramLabel = "PATH", description = "An object whose keys are names. May be repeated.")
    private Set<String> records = new HashSet<>();

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Mixin
    private InputArguments reading = new InputArguments();

    @Override
    public void run() {
        AvroNames.requireRecordName(name);
        Samples samples = new Samples(new Inference(maps, records));
        try (Workspace workspace = new Workspace()) {
            Storage storage = workspace.surroundings().storage();
            // A wrong name is found before the first file is read.
            List<Input> inputs =
                    files.stream().flatMap(file -> inputsAt(file, storage)).toList();
            inputs.forEach(samples::add);
        }
        PrintWriter out = command.commandLine().getOut();
        out.println(spec ? samples.spec() : SchemaFormatter.format("json/pretty", samples.schema(name)));
        out.flush();
    }

    private Stream<Input> inputsAt(String location, Storage storage) {
        return location.equals(DataFormat.STANDARD_STREAM)
                ? Stream.of(Input.standard(reading))
                : new FileFinder(storage)
                        .find(Workspace.locate(location)).stream().map(file -> Input.of(file, storage, reading));
    }
}
