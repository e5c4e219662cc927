package dev.stagecraft.internal.cli.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One style of text in a drawing. No font is at hand to measure, so it reckons with the widths of the widest common one.
 *
 * @param size in pixels, with an allowance for bold letters
 */
record Lettering(double size, int lineHeight) {
    static final Lettering NAME = new Lettering(13, 16);
    static final Lettering SMALL = new Lettering(10, 14);

    private static final Pattern AFTER_A_WORD = Pattern.compile("(?<=[-_. ])(?![-_. ])");

    double widthOf(String text) {
        return text.codePoints().mapToDouble(Lettering::widthOfLetter).sum() * size;
    }

    double widthOf(List<String> lines) {
        return lines.stream().mapToDouble(this::widthOf).max().orElse(0);
    }

    /** Loses no letter. Lines end between words where they can. */
    List<String> wrap(String text, double width) {
        List<String> lines = new ArrayList<>();
        String line = "";
        for (String word : AFTER_A_WORD.splitAsStream(text).toList()) {
            if (!line.isEmpty() && widthOf(line + word) > width) {
                lines.add(line);
                line = "";
            }
            line += word;
            while (widthOf(line) > width) {
                String start = startOf(line, width);
                lines.add(start);
                line = line.substring(start.length());
            }
        }
        lines.add(line);
        return lines;
    }

    String shorten(String text, double width) {
        return widthOf(text) <= width ? text : startOf(text, width - widthOf("…")) + "…";
    }

    /** At least one letter. */
    private String startOf(String text, double width) {
        int end = text.offsetByCodePoints(0, 1);
        while (end < text.length() && widthOf(text.substring(0, text.offsetByCodePoints(end, 1))) <= width) {
            end = text.offsetByCodePoints(end, 1);
        }
        return text.substring(0, end);
    }

    private static double widthOfLetter(int letter) {
        if ("ijlI.,:;' ".indexOf(letter) >= 0) {
            return 0.39;
        }
        if ("frt-_".indexOf(letter) >= 0) {
            return 0.5;
        }
        if (letter > '~' || "mwMW@%".indexOf(letter) >= 0) {
            return 1.11;
        }
        return Character.isLowerCase(letter) || Character.isDigit(letter) ? 0.72 : 0.87;
    }
}
