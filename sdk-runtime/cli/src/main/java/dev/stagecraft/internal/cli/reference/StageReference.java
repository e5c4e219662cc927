package dev.stagecraft.internal.cli.reference;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.internal.core.plugins.StageDeclaration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The stage reference, as Markdown. */
public final class StageReference {
    private static final String INTRODUCTION = """
            # Stages

            `stagecraft reference FOLDER` writes this page from the stages' declarations, and `stagecraft stages NAME` prints
            one entry of it. Options go under a step's `with:`.

            | Type | Written as |
            |---|---|
            | `duration` | `500ms`, `30s`, `1h 30m`, `1d`, or ISO-8601 |
            | `expression` | SQL over the step's input |
            | `spec`, `type` | attributes, as in `id:int not null, tags:array<string>`; the type of one of them |
            | `format` | a format's name; with options, as in `{name: protobuf, message: Order}` |
            | `uri` | a path, relative to the pipeline file, or a `file:` or `hdfs:` URI |
            | `secret` | text that is never printed |
            | `list<T>` | a list, or one value alone |
            | `map<T>`, `record` | keys and values; a record's keys are listed below it |
            """;

    private StageReference() {}

    public static String of(Declarations declarations) {
        StringBuilder page = new StringBuilder(INTRODUCTION);
        page.append(contents("Source", declarations.sources())).append(contents("Stage", declarations.stages()));
        if (!declarations.formats().isEmpty()) {
            page.append(contents("Format", declarations.formats()));
        }
        declarations.sources().forEach(source -> page.append(entry("Source", source)));
        declarations.stages().forEach(stage -> page.append(entry("Stage", stage)));
        declarations.formats().forEach(format -> page.append(entry("Format", format)));
        if (!declarations.functions().isEmpty()) {
            page.append("\n## Functions from plugins\n\n| Function | Gives |\n|---|---|\n");
            declarations
                    .functions()
                    .forEach(function -> page.append(row(code(function.signature()), function.description())));
        }
        return page.toString();
    }

    private static String contents(String kind, List<StageDeclaration> stages) {
        return "\n| " + kind + " | Does |\n|---|---|\n"
                + stages.stream()
                        .map(stage -> row(
                                "[%s](#%s)"
                                        .formatted(
                                                code(stage.name()),
                                                (kind + "-" + stage.name()).toLowerCase(Locale.ROOT)),
                                stage.description()))
                        .collect(joining());
    }

    private static String entry(String kind, StageDeclaration stage) {
        return Stream.of(
                        "## " + kind + " " + code(stage.name()),
                        stage.description(),
                        stage.doc(),
                        stage.inputSpec().isEmpty() ? "" : "Reads " + code(stage.inputSpec()) + ".",
                        stage.outputSpec().isEmpty() || stage.outputSpec().equals("*")
                                ? ""
                                : "Writes " + code(stage.outputSpec()) + ".",
                        stage.options().isEmpty() ? "" : options(stage))
                .filter(paragraph -> !paragraph.isBlank())
                .map(paragraph -> "\n" + paragraph.strip() + "\n")
                .collect(joining());
    }

    private static String options(StageDeclaration stage) {
        return "| Option | Type | Need | Meaning |\n|---|---|---|---|\n"
                + OptionRow.of(stage.options()).stream()
                        .map(option -> row(code(option.path()), code(option.type()), option.need(), option.doc()))
                        .collect(joining());
    }

    private static String row(String... cells) {
        return Stream.of(cells)
                .map(cell -> cell.replace("|", "\\|").replaceAll("\\s*\\R\\s*", " "))
                .collect(joining(" | ", "| ", " |\n"));
    }

    private static String code(String text) {
        return text.contains("`") ? "`` " + text + " ``" : "`" + text + "`";
    }
}
