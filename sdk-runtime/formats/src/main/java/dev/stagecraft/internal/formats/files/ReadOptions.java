package dev.stagecraft.internal.formats.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.nio.charset.Charset;

/**
 * How a file is read.
 *
 * @param encoding of every format but Avro
 */
public record ReadOptions(
        ConversionRules rules,
        Charset encoding,
        ChangeOptions changes,
        EmptyCells emptyCells,
        CsvSyntax syntax,
        FileWarnings warnings) {

    public ReadOptions(ConversionRules rules, Charset encoding, ChangeOptions changes) {
        this(rules, encoding, changes, EmptyCells.TEXT, CsvSyntax.UNSTATED, new FileWarnings("the file"));
    }

    public ReadOptions(ConversionRules rules, Charset encoding) {
        this(rules, encoding, ChangeOptions.NONE);
    }

    public static ReadOptions of(UndeclaredFields undeclared) {
        return new ReadOptions(ConversionRules.of(undeclared), UTF_8);
    }
}
