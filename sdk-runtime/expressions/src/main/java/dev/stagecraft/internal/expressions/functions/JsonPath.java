package dev.stagecraft.internal.expressions.functions;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.internal.values.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of JSONPath that names places: {@code $.a}, {@code ['a']}, {@code [0]}, {@code [-1]}, {@code [*]} and {@code .*}. */
final class JsonPath {
    private static final Pattern STEP = Pattern.compile("""
            \\.(?<name> [^.\\[\\]*()?@'"\\s]++ )
            | \\[\\s*+ (?: '(?<single> [^'\\\\]*+ )' | "(?<double> [^"\\\\]*+ )" | (?<index> -?\\d{1,9} ) | \\* ) \\s*+\\]
            | \\.\\*
            """, Pattern.COMMENTS);

    private interface Step {
        Collection<?> matchesIn(@Nullable Object parent);
    }

    private final List<Step> steps = new ArrayList<>();
    private boolean wildcard;

    JsonPath(String text) {
        if (!text.startsWith("$")) {
            throw malformed(text);
        }
        Matcher step = STEP.matcher(text);
        for (int end = 1; end < text.length(); end = step.end()) {
            if (!step.region(end, text.length()).lookingAt()) {
                throw malformed(text);
            }
            Optional<String> key = Stream.of("name", "single", "double")
                    .map(step::group)
                    .filter(Objects::nonNull)
                    .findFirst();
            if (key.isPresent()) {
                steps.add(member(key.get()));
            } else if (step.group("index") != null) {
                steps.add(element(Integer.parseInt(step.group("index"))));
            } else {
                steps.add(JsonPath::children);
                wildcard = true;
            }
        }
    }

    /** An array of the matches if the path has a wildcard; otherwise the match, or null. */
    @Nullable
    Object read(Object document) {
        List<?> matches = matchesIn(document);
        return wildcard ? matches : matches.isEmpty() ? null : matches.get(0);
    }

    List<?> matchesIn(Object document) {
        List<?> matches = List.of(document);
        for (Step step : steps) {
            matches = matches.stream()
                    .flatMap(parent -> step.matchesIn(parent).stream())
                    .toList();
        }
        return matches;
    }

    private static Step member(String key) {
        return parent -> (parent instanceof Map<?, ?> map && map.containsKey(key))
                ? Collections.singletonList(map.get(key))
                : List.of();
    }

    private static Step element(int index) {
        return parent -> {
            List<?> list = parent instanceof List<?> elements ? elements : List.of();
            int position = index < 0 ? list.size() + index : index;
            return (position >= 0 && position < list.size()) ? list.subList(position, position + 1) : List.of();
        };
    }

    private static Collection<?> children(@Nullable Object parent) {
        return parent instanceof Map<?, ?> map ? map.values() : parent instanceof List<?> list ? list : List.of();
    }

    private static BadValueException malformed(String text) {
        return new BadValueException(
                "expected a path of $ and then .name, ['name'], [0] or [*], found " + Values.describe(text));
    }
}
