package dev.stagecraft.api.internal.names;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.ConfigurationException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Matches and spells the names that users type. */
public final class Names {
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$#]*");
    private static final int LONGEST_COMPARED = 100;

    private Names() {}

    public static Matcher plainNameIn(String text) {
        return PLAIN.matcher(text);
    }

    /** The name as specs and expressions spell it, in backticks if it needs them. */
    public static String quote(String name) {
        return PLAIN.matcher(name).matches() ? name : backticked(name);
    }

    /** The name as an expression that means this attribute, even if it is also a keyword. */
    public static String backticked(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    /**
     * The known name that matches exactly, or else the only one that differs in letter case.
     *
     * @param what the kind of thing named, for the message
     */
    public static String resolve(String what, String name, Collection<String> known) {
        if (known.contains(name)) {
            return name;
        }
        List<String> matches = known.stream().filter(name::equalsIgnoreCase).toList();
        if (matches.isEmpty()) {
            throw new ConfigurationException(unknown(what, name, known));
        }
        if (matches.size() > 1) {
            throw new ConfigurationException("the %s \"%s\" could be %s; spell it exactly"
                    .formatted(
                            what,
                            name,
                            matches.stream().map(match -> '"' + match + '"').collect(joining(" or "))));
        }
        return matches.get(0);
    }

    /** Such as: {@code no attribute "mobil"; did you mean "mobile"?} */
    public static String unknown(String what, String name, Collection<String> known) {
        return "no " + what + " \"" + name + "\""
                + nearest(name, known)
                        .map(near -> "; did you mean \"" + near + "\"?")
                        .orElse("");
    }

    /** The known name that this one is likely a slip for. */
    public static Optional<String> nearest(String name, Collection<String> known) {
        if (name.length() > LONGEST_COMPARED) {
            return Optional.empty();
        }
        String typed = name.toLowerCase(Locale.ROOT);
        int fewest = Math.max(1, typed.length() / 3) + 1;
        String nearest = null;
        for (String candidate : known) {
            int slips = slipsBetween(typed, candidate.toLowerCase(Locale.ROOT));
            if (slips < fewest) {
                fewest = slips;
                nearest = candidate;
            }
        }
        return Optional.ofNullable(nearest);
    }

    /** Edit distance, with two swapped letters as one slip. */
    private static int slipsBetween(String a, String b) {
        int[][] slips = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    slips[i][j] = i + j;
                    continue;
                }
                int replaced = slips[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                slips[i][j] = Math.min(replaced, Math.min(slips[i - 1][j], slips[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    slips[i][j] = Math.min(slips[i][j], slips[i - 2][j - 2] + 1);
                }
            }
        }
        return slips[a.length()][b.length()];
    }
}
