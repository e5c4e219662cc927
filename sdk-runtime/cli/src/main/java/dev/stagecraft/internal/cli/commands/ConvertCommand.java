package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DateOrder;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.internal.cli.convert.Conversion;
import dev.stagecraft.internal.cli.convert.DataFormat;
import dev.stagecraft.internal.cli.convert.Input;
import dev.stagecraft.internal.cli.convert.InputArguments;
import dev.stagecraft.internal.cli.convert.Output;
import dev.stagecraft.internal.cli.logging.ProgressLine;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.TextFiles;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.net.URI;
import java.util.Locale;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "convert", description = "Converts between JSON, JSON Lines, CSV and Avro container files.")
public final class ConvertCommand implements Runnable {
    /** Avro's names for them. */
    enum Codec {
        NULL,
        DEFLATE,
        SNAPPY,
        ZSTANDARD,
        BZIP2
    }

    @Parameters(index = "0", paramLabel = "IN", description = "A file, local or on HDFS, or - for standard input.")
    private String in = "";

    @Parameters(index = "1", paramLabel = "OUT", description = "A local file, or - for standard output.")
    private String out = "";

    @Option(
            names = "--schema",
            paramLabel = "AVSC",
            description =
                    "The Avro schema to convert each record to, local or on HDFS. Without it, records stay as they are.")
    private @Nullable String schema;

    @Option(names = "--to", paramLabel = "FORMAT", description = "The output's format. By default its name tells.")
    private @Nullable DataFormat to;

    @Mixin
    private InputArguments reading = new InputArguments();

    @Option(
            names = "--extra-fields",
            paramLabel = "CHOICE",
            description = "For fields that the schema lacks: warn (the default), ignore or fail.")
    private ExtraFields extraFields = ExtraFields.WARN;

    @Option(names = "--date-order", paramLabel = "ORDER", description = "For dates such as 01/02/2024: dmy or mdy.")
    private @Nullable DateOrder dateOrder;

    @Option(names = "--base64-decimals", description = "Text for a decimal is base64, as Kafka Connect writes it.")
    private boolean base64Decimals;

    @Option(
            names = "--codec",
            paramLabel = "CODEC",
            description = "How Avro output is compressed: deflate (the default), null, snappy, zstandard or bzip2.")
    private Codec codec = Codec.DEFLATE;

    @Option(
            names = "--keep-formulas",
            description = "Put no apostrophe before text that a spreadsheet would run as a formula.")
    private boolean keepFormulas;

    @Override
    public void run() {
        if (schema == null && (dateOrder != null || base64Decimals)) {
            throw new ConfigurationException(
                    "--date-order and --base64-decimals need --schema, which says where the dates and decimals are");
        }
        Output output = new Output(out, to);
        try (Workspace workspace = new Workspace();
                Input input = inputOn(workspace.surroundings().storage())) {
            Conversion.Settings settings = new Conversion.Settings(
                    schema == null
                            ? null
                            : read(
                                    Workspace.locate(schema),
                                    workspace.surroundings().storage()),
                    new ConversionRules(
                            new UndeclaredFields(extraFields, input.name()),
                            new Notation(dateOrder, reading.decimalMark(), base64Decimals)),
                    CodecFactory.fromString(codec.name().toLowerCase(Locale.ROOT)),
                    !keepFormulas);
            boolean fillsTerminal = out.equals(DataFormat.STANDARD_STREAM) && ProgressLine.isTerminal("out");
            ProgressLine progress =
                    new ProgressLine(!fillsTerminal, input::recordsRead, () -> input.passes() > 1 ? "second pass" : "");
            try (progress) {
                new Conversion(input, output, settings).run();
            }
        }
    }

    private Input inputOn(Storage storage) {
        return in.equals(DataFormat.STANDARD_STREAM)
                ? Input.standard(reading)
                : Input.of(Workspace.locate(in), storage, reading);
    }

    private static Schema read(URI file, Storage storage) {
        String text = TextFiles.decode(file, storage.read(file));
        try {
            Schema parsed = AvroSchemas.parse(text);
            // One that is too large to have a type would otherwise be blamed on the input.
            AvroSchemas.typeOf(parsed);
            return parsed;
        } catch (ConfigurationException e) {
            throw new ConfigurationException(Uris.show(file) + ": " + e.getMessage(), e);
        }
    }
}
