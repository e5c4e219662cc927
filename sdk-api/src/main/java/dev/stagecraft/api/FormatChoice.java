package dev.stagecraft.api;

import dev.stagecraft.api.internal.syntax.OptionScalars;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A message format by its name, which may be a {@linkplain FormatPlugin plugin's}, and its options. As an option it is
 * written {@code protobuf}, or {@code {name: protobuf, message: Order}}.
 */
public sealed interface FormatChoice permits Format, NamedFormat {
    /** The format of this name, in any letter case. For the name of a {@link Format}, it is that constant. */
    static FormatChoice of(String name) {
        return of(name, Map.of());
    }

    /** The same, with options for a plugin's format. */
    static FormatChoice of(String name, Map<String, String> options) {
        String plain = OptionScalars.choiceOf(name.strip());
        return Arrays.<FormatChoice>stream(Format.values())
                .filter(format -> options.isEmpty() && format.getName().equals(plain))
                .findFirst()
                .orElseGet(() -> new NamedFormat(plain, Collections.unmodifiableMap(new TreeMap<>(options))));
    }

    /** The name as pipeline files spell it. */
    String getName();

    /** The options, as text. */
    Map<String, String> getOptions();
}
