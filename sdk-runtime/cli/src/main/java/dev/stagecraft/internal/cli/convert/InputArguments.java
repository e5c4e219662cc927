package dev.stagecraft.internal.cli.convert;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DecimalMark;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.files.CsvLayout;
import dev.stagecraft.internal.formats.files.CsvSyntax;
import dev.stagecraft.internal.formats.files.EmptyCells;
import dev.stagecraft.internal.formats.files.FileWarnings;
import dev.stagecraft.internal.formats.files.ReadOptions;
import dev.stagecraft.internal.formats.files.TextEncoding;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the commands read their input. */
public final class InputArguments {
    @Option(
            names = "--from",
            paramLabel = "FORMAT",
            description = "The input's format: json, jsonl, csv, tsv or avro. By default its name tells.")
    private @Nullable DataFormat from;

    @Option(names = "--header-line", paramLabel = "N", description = "The line of a table's header, from 1.")
    private @Nullable Integer headerLine;

    @Option(
            names = "--separator",
            paramLabel = "CHAR",
            description = "What separates the cells of a table that is read.")
    private @Nullable Character separator;

    @Option(
            names = "--decimal-mark",
            paramLabel = "MARK",
            description = "For numbers in text: comma reads 1.234,5 and point reads 1,234.5.")
    private @Nullable DecimalMark decimalMark;

    @Option(
            names = "--encoding",
            paramLabel = "CHARSET",
            description = "The input's charset, such as windows-1252 or UTF-16; by default UTF-8.")
    private @Nullable String encoding;

    @Option(
            names = "--quote",
            paramLabel = "CHAR",
            description = "What encloses a cell of a table that is read, or none; by default the double quote.")
    private @Nullable String quote;

    @Option(
            names = "--escape",
            paramLabel = "CHAR",
            description = "What escapes inside a table's quotes, or anywhere with --quote none; by default none.")
    private @Nullable String escape;

    @Option(
            names = "--null-marker",
            paramLabel = "TEXT",
            description = "The cell without quotes that means null, such as NULL, or none.")
    private @Nullable String nullMarker;

    public @Nullable DecimalMark decimalMark() {
        return decimalMark;
    }

    DataFormat formatOf(String name) {
        return DataFormat.of(from, name, "--from");
    }

    CsvLayout layout() {
        if (separator != null && (separator > '~' || "\" \r\n".indexOf(separator) >= 0)) {
            throw new ConfigurationException(
                    "--separator takes an ASCII character other than a quote, a space or a line break");
        }
        return new CsvLayout(headerLine, separator);
    }

    ReadOptions options(String name) {
        return new ReadOptions(
                new ConversionRules(UndeclaredFields.IGNORED, new Notation(null, decimalMark, false)),
                TextEncoding.named(encoding),
                ChangeOptions.NONE,
                EmptyCells.TEXT,
                CsvSyntax.of(quote, escape, nullMarker),
                new FileWarnings(name));
    }
}
