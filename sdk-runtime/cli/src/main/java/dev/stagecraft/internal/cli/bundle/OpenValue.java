package dev.stagecraft.internal.cli.bundle;

import dev.stagecraft.internal.core.script.Script;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Variables;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;

/** A value of a pipeline file whose variables are still in it. */
record OpenValue(String text) {
    /** Stands for what only the run will know. YAML cannot hold this character unescaped. */
    static final String UNKNOWN = "\0";

    /** Reads a pipeline file, or other YAML, and replaces nothing. */
    static Node readYaml(String file, String text) {
        return Script.readAnyPipeline(file, text, Variables.KEPT);
    }

    boolean hasVariables() {
        return Variables.REFERENCE.matcher(text).results().anyMatch(reference -> reference.group(1) != null);
    }

    /** What a reader of the file can see: the text with its defaults, and {@link #UNKNOWN} for the other variables. */
    String visible() {
        return replace(OpenValue::defaultOf);
    }

    /**
     * A glob for every file that the value can name. A variable at the start may lead anywhere, so only its default
     * counts; without one, the glob starts with {@link #UNKNOWN}.
     */
    String glob() {
        return replace(reference -> reference.start() > 0 ? "*" : defaultOf(reference));
    }

    private static String defaultOf(MatchResult reference) {
        return reference.group(2) == null ? UNKNOWN : new OpenValue(reference.group(2)).visible();
    }

    private String replace(Function<MatchResult, String> variable) {
        return Variables.REFERENCE
                .matcher(text)
                .replaceAll(reference ->
                        Matcher.quoteReplacement(reference.group(1) == null ? "${" : variable.apply(reference)));
    }
}
