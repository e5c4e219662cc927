package dev.stagecraft.internal.cli.reference;

import dev.stagecraft.internal.core.plugins.StageDeclaration;
import java.util.List;
import picocli.CommandLine.Help;
import picocli.CommandLine.Help.Column;
import picocli.CommandLine.Help.TextTable;

/** Describes stages on a terminal. */
public final class StageHelp {
    private static final int WIDTH = 100;
    private static final int LABEL_WIDTH = 32;
    private static final Help.ColorScheme PLAIN = Help.defaultColorScheme(Help.Ansi.OFF);

    private StageHelp() {}

    public static String list(Declarations declarations) {
        TextTable functions = table();
        declarations
                .functions()
                .forEach(function -> functions.addRowValues(function.signature(), function.description()));
        return "Sources\n" + summaries(declarations.sources())
                + "\nStages\n" + summaries(declarations.stages())
                + (declarations.formats().isEmpty()
                        ? ""
                        : "\nFormats from plugins\n" + summaries(declarations.formats()))
                + (declarations.functions().isEmpty() ? "" : "\nFunctions from plugins\n" + functions)
                + "\nFor one of them: stagecraft stages NAME\n";
    }

    public static String describe(StageDeclaration stage) {
        TextTable prose = TextTable.forColumns(PLAIN, new Column(WIDTH, 0, Column.Overflow.WRAP));
        prose.indentWrappedLines = 0;
        prose.addRowValues(stage.name() + (stage.description().isEmpty() ? "" : ": " + stage.description()));
        if (!stage.doc().isEmpty()) {
            ("\n" + stage.doc()).lines().forEach(prose::addRowValues);
        }
        TextTable options = table();
        OptionRow.of(stage.options())
                .forEach(row -> options.addRowValues(row.path(), row.type() + ", " + row.need() + "\n" + row.doc()));
        return prose
                + (stage.inputSpec().isEmpty() ? "" : "\nReads:  " + stage.inputSpec())
                + (stage.outputSpec().isEmpty() ? "" : "\nWrites: " + stage.outputSpec() + "\n")
                + (stage.options().isEmpty() ? "" : "\nOptions\n" + options);
    }

    private static TextTable summaries(List<StageDeclaration> stages) {
        TextTable table = table();
        stages.forEach(stage -> table.addRowValues(stage.name(), stage.description()));
        return table;
    }

    private static TextTable table() {
        TextTable table = TextTable.forColumns(
                PLAIN,
                new Column(LABEL_WIDTH, 2, Column.Overflow.SPAN),
                new Column(WIDTH - LABEL_WIDTH, 1, Column.Overflow.WRAP));
        table.indentWrappedLines = 0;
        return table;
    }
}
