package dev.stagecraft.internal.expressions.functions;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.PatternSyntaxException;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.expressions.terms.Limits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compiles regular expressions, and refuses those that RE2/J would never finish compiling. */
final class Regexes {
    private static final Pattern TOKEN = Pattern.compile("""
            (?<nothing> \\(\\?[a-zA-Z-]*+\\) | \\\\Q\\\\E )
            | (?<quoted> \\\\Q.*?(?:\\\\E|\\z) )
            | \\\\[pPx]\\{[^}]*+\\} | \\\\.
            | \\[\\^?+\\]?+(?: \\[:\\^?\\w++:\\] | \\\\. | [^\\]] )*+\\]
            | \\{(?:\\d++,(?=\\d))?+(?<times>\\d++),?\\}
            | .
            """, Pattern.COMMENTS | Pattern.DOTALL);

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU]*+i");
    private static final Pattern CHARACTER = Pattern.compile("\\\\x\\{0*\\p{XDigit}{1,6}\\}|\\\\?.", Pattern.DOTALL);

    /** Old forms of Cyrillic letters, whose other letter case RE2/J 1.8 looks for without end. */
    private static final int FIRST_UNFOLDABLE = 0x1C80;

    private static final int LAST_UNFOLDABLE = 0x1C88;

    private Regexes() {}

    static com.google.re2j.Pattern compile(String regex) {
        if (regex.length() > Limits.PATTERN_LENGTH || size(regex) > Limits.PATTERN_LENGTH) {
            throw refusal(
                    "of at most " + Limits.PATTERN_LENGTH + " characters with its repeats written out", regex, "");
        }
        if (IGNORES_CASE.matcher(regex).find() && coversUnfoldable(regex)) {
            throw refusal(
                    "that does not ignore case for U+1C80 to U+1C88",
                    regex,
                    "; narrow the range, or use LOWER instead of (?i)");
        }
        try {
            return com.google.re2j.Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw refusal("in RE2 syntax", regex, ": " + e.getDescription());
        }
    }

    private static BadValueException refusal(String expected, String regex, String more) {
        return new BadValueException(
                "expected a regular expression " + expected + ", found " + Values.describe(regex) + more);
    }

    private static boolean coversUnfoldable(String regex) {
        List<String> characters =
                CHARACTER.matcher(regex).results().map(MatchResult::group).toList();
        for (int i = 0; i < characters.size(); i++) {
            boolean range = i + 2 < characters.size() && characters.get(i + 1).equals("-");
            int low = codePoint(characters.get(i));
            int high = range ? Math.max(low, codePoint(characters.get(i + 2))) : low;
            if (low <= LAST_UNFOLDABLE && high >= FIRST_UNFOLDABLE) {
                return true;
            }
        }
        return false;
    }

    private static int codePoint(String character) {
        return character.startsWith("\\x{")
                ? Integer.parseInt(character, 3, character.length() - 1, 16)
                : character.codePointBefore(character.length());
    }

    /** RE2/J writes counted repeats out unchecked, so that twenty characters could take all the memory there is. */
    private static double size(String regex) {
        Deque<Double> groupStarts = new ArrayDeque<>();
        double total = 0;
        double repeatable = 0;
        for (Matcher token = TOKEN.matcher(regex); token.find(); ) {
            if (token.group("times") != null) {
                double times = Math.max(1, Double.parseDouble(token.group("times")));
                total += repeatable * (times - 1);
                repeatable *= times;
            } else if (token.group("nothing") == null) {
                String text = token.group();
                if (text.equals("(")) {
                    groupStarts.push(total);
                }
                total += token.group("quoted") == null ? 1 : text.length();
                repeatable = switch (text) {
                    case ")" -> total - requireNonNullElse(groupStarts.poll(), 0.0);
                    case "?", "*", "+" -> repeatable + 1;
                    default -> 1;
                };
            }
        }
        return total;
    }
}
