package dev.stagecraft.internal.processor;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** One stage, source, format, function or aggregate function in the index. Its keys lack the prefix, such as {@code stage.0.}. */
record IndexEntry(Kind kind, Map<String, String> values) {
    enum Kind {
        STAGE,
        SOURCE,
        FUNCTION,
        AGGREGATE,
        FORMAT;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final Pattern PARAMETER_NAME_OR_RESULT = Pattern.compile("(?<=\\(|, )[^ ()]+ | -> .*");

    String get(String key) {
        return values.getOrDefault(key, "");
    }

    String className() {
        return get("class");
    }

    /** What no two entries of a kind may share: the name, and for a function the types of its parameters too. */
    String identity() {
        return kind == Kind.FUNCTION
                ? PARAMETER_NAME_OR_RESULT
                        .matcher(get("signature"))
                        .replaceAll("")
                        .toLowerCase(Locale.ROOT)
                : get("name");
    }
}
