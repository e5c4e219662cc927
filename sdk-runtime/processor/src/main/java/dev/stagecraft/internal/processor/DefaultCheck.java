package dev.stagecraft.internal.processor;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.api.internal.values.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks the text of a {@link Default} against its option's type. For a list, a map or a record the text is flow-style
 * YAML, of which this reads brackets, braces, and plain and quoted scalars. It lets the rest of YAML pass unchecked.
 */
final class DefaultCheck {
    /** Anchors, aliases, tags, explicit keys, comments and escapes. */
    private static final Pattern RARE_YAML = Pattern.compile("(^|[\\[{,:])\\s*[&*!?]|(^|\\s)#|\\\\");

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"|'(?:[^']++|'')*+'");
    private static final Pattern PLAIN = Pattern.compile("(?![\"'])(?:[^,:\\[\\]{}]++|:(?=[^\\s,\\[\\]{}]))++");
    private static final Pattern NULL = Pattern.compile("(?:null|Null|NULL|~)?\\s*+(?=[,\\]}])");

    private final String text;
    private int position;

    private DefaultCheck(String text) {
        this.text = text;
    }

    /** Throws {@link ConfigurationException} if the text is certainly wrong. */
    static void check(OptionType type, String text) {
        try {
            if (type instanceof OptionType.Scalar || type instanceof OptionType.Choice) {
                checkScalar(type, text);
            } else if (!RARE_YAML.matcher(text).find()) {
                new DefaultCheck(text.strip()).whole(type);
            }
        } catch (ConfigurationException e) {
            throw new ConfigurationException("bad @Default: " + e.getMessage(), e);
        }
    }

    private static void checkScalar(OptionType type, String text) {
        if (type instanceof OptionType.Scalar scalar) {
            scalar.parser().accept(text);
        } else if (type instanceof OptionType.Choice choice) {
            OptionScalars.toChoice(text, choice.choices());
        }
    }

    private void whole(OptionType type) {
        value(type);
        if (position < text.length()) {
            throw expected("the end");
        }
    }

    private void value(OptionType type) {
        if (type instanceof OptionType.ListOf list) {
            if (position > 0 && !text.startsWith("[", position)) {
                // Inside a default, as in a pipeline file, one value serves as a list of one.
                value(list.element());
                return;
            }
            expect("[", "a list, such as [] or [a, b]");
            items("]", () -> element(list.element()));
        } else if (type instanceof OptionType.MapOf map) {
            expect("{", "a map, such as {} or {a: b}");
            items("}", () -> {
                key();
                nullOrValue(map.value());
            });
        } else if (type instanceof OptionType.Group group) {
            expect("{", "options, such as {} or {a: b}");
            options(group.options());
        } else {
            checkScalar(type, scalar("a single value"));
        }
    }

    private void element(OptionType type) {
        // In a list, a map of one entry may go without its braces.
        int start = position;
        boolean isPair = token(QUOTED).or(() -> token(PLAIN)).isPresent() && take(":");
        position = start;
        if (isPair && type instanceof OptionType.MapOf map) {
            key();
            nullOrValue(map.value());
        } else if (isPair && type instanceof OptionType.Group group) {
            requireGiven(group.options(), Set.of(option(group.options())));
        } else {
            nullOrValue(type);
        }
    }

    private void options(List<Option> options) {
        Set<String> given = new HashSet<>();
        items("}", () -> given.add(option(options)));
        requireGiven(options, given);
    }

    private String option(List<Option> options) {
        String name = key();
        Option option = options.stream()
                .filter(known -> known.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException(Names.unknown(
                        "option", name, options.stream().map(Option::name).toList())));
        nullOrValue(option.type());
        return name;
    }

    private static void requireGiven(List<Option> options, Set<String> given) {
        for (Option option : options) {
            if (option.required() && !given.contains(option.name())) {
                throw new ConfigurationException("it leaves out the required option \"" + option.name() + "\"");
            }
        }
    }

    private void nullOrValue(OptionType type) {
        if (token(NULL).isEmpty()) {
            value(type);
        }
    }

    private void items(String closing, Runnable item) {
        while (!take(closing)) {
            if (text.startsWith(",", position)) {
                throw expected("a value");
            }
            int start = position;
            item.run();
            if (position == start || !take(",")) {
                expect(closing, "\",\" or \"" + closing + "\"");
                return;
            }
        }
    }

    private String key() {
        String key = scalar("a key");
        expect(":", "\": \" after the key \"" + key + "\"");
        return key;
    }

    private String scalar(String what) {
        return token(QUOTED)
                .map(quoted -> {
                    String inner = quoted.substring(1, quoted.length() - 1);
                    return quoted.startsWith("'") ? inner.replace("''", "'") : inner;
                })
                .or(() -> token(PLAIN).map(String::strip))
                .orElseThrow(() -> expected(what));
    }

    private Optional<String> token(Pattern pattern) {
        skipSpace();
        Matcher matcher = pattern.matcher(text).region(position, text.length());
        if (!matcher.lookingAt()) {
            return Optional.empty();
        }
        position = matcher.end();
        return Optional.of(matcher.group());
    }

    private boolean take(String sign) {
        skipSpace();
        boolean seen = text.startsWith(sign, position);
        position += seen ? sign.length() : 0;
        return seen;
    }

    private void expect(String sign, String what) {
        if (!take(sign)) {
            throw expected(what);
        }
    }

    private void skipSpace() {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
    }

    private ConfigurationException expected(String what) {
        return new ConfigurationException("expected " + what + ", found "
                + (position == text.length() ? "the end" : Values.describe(text.substring(position))));
    }
}
