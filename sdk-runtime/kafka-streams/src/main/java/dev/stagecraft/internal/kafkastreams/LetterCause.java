package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Gives errors that differ only in their values one short id. Nothing stores it. */
final class LetterCause {
    static final Pattern ID = Pattern.compile("[0-9a-f]{8}");

    private static final int LONGEST_COMPARED = 500;

    /** Such as {@code items[1].phone2: }, in which only the index is a value. */
    private static final Pattern FIELD = Pattern.compile("[\\p{L}_][\\p{L}\\w.\\[\\]]*+: ");

    /** A long value is cut short before its closing quote. */
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"?|(?<!\\w)'[^']*+'?");

    /** A number, a time or an id. */
    private static final Pattern WORD_WITH_A_DIGIT = Pattern.compile("(?<![\\w.:+-])(?=[\\w.:+-]*\\d)[\\w.:+-]++");

    private LetterCause() {}

    static String idOf(String error) {
        String line = error.substring(0, Math.min(error.length(), LONGEST_COMPARED))
                .lines()
                .findFirst()
                .orElse("");
        Matcher field = FIELD.matcher(line);
        int split = field.lookingAt() ? field.end() : 0;
        String unquoted = QUOTED.matcher(line.substring(split)).replaceAll("\"\"");
        CRC32 hash = new CRC32();
        hash.update((line.substring(0, split).replaceAll("\\[\\d+]", "[]")
                        + WORD_WITH_A_DIGIT.matcher(unquoted).replaceAll("0"))
                .getBytes(UTF_8));
        return HexFormat.of().toHexDigits((int) hash.getValue());
    }
}
