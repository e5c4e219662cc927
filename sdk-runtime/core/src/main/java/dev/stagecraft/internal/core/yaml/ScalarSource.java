package dev.stagecraft.internal.core.yaml;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A value as its file spells it, to find the line and column of one of its characters. Indentation and folding change only
 * white space, so the characters are found by counting the others.
 */
public final class ScalarSource {
    private static final Pattern ESCAPE = Pattern.compile("\\\\(x..|u....|U........|[\\s\\S])");

    private final String raw;
    private final String written;
    private final Variables variables;

    /** @param written its value, before variables are replaced */
    public ScalarSource(String raw, String written, Variables variables) {
        this.raw = raw;
        this.written = written;
        this.variables = variables;
    }

    String written() {
        return written;
    }

    Location locate(int position, Location start) {
        long before = written.codePoints()
                .limit(beforeVariables(position - 1))
                .filter(ScalarSource::counts)
                .count();
        int line = start.line();
        int column = start.column();
        Location afterLast = start;
        for (int character : withoutMarkup().codePoints().toArray()) {
            if (counts(character)) {
                if (before-- == 0) {
                    return new Location(start.file(), line, column);
                }
                afterLast = new Location(start.file(), line, column + 1);
            }
            line += character == '\n' ? 1 : 0;
            column = character == '\n' ? 1 : column + 1;
        }
        return afterLast;
    }

    /** A character within a variable's value is put at its start. */
    private int beforeVariables(int offset) {
        int grown = 0;
        for (Matcher reference = Variables.REFERENCE.matcher(written); reference.find(); ) {
            int start = written.codePointCount(0, reference.start());
            int length = lengthOf(variables.replace(reference.group(), missing -> {}));
            if (offset < start + grown + length) {
                return Math.min(start, offset - grown);
            }
            grown += length - lengthOf(reference.group());
        }
        return offset - grown;
    }

    /** As long as the raw text, with spaces for its quotes, escapes and header. */
    private String withoutMarkup() {
        if (raw.startsWith("|") || raw.startsWith(">")) {
            return raw.replaceFirst(".*", "");
        }
        if (raw.length() < 2 || !(raw.startsWith("'") || raw.startsWith("\""))) {
            return raw;
        }
        String inside = raw.substring(1, raw.length() - 1);
        return " "
                + (raw.startsWith("'")
                        ? inside.replace("''", "' ")
                        : ESCAPE.matcher(inside)
                                .replaceAll(escape -> escape.group(1).matches("[ntr]")
                                        ? "  "
                                        : escape.group(1).isBlank()
                                                ? " " + escape.group(1)
                                                : "?"
                                                        + " "
                                                                .repeat(escape.group(1)
                                                                        .length())));
    }

    private static boolean counts(int character) {
        return !Character.isWhitespace(character);
    }

    private static int lengthOf(String text) {
        return text.codePointCount(0, text.length());
    }
}
