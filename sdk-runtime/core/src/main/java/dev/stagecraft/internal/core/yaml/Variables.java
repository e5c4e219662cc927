package dev.stagecraft.internal.core.yaml;

import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.secrets.Redaction;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Replaces <code>${NAME}</code> and <code>${NAME:-default}</code> in a value. A doubled dollar sign escapes one. */
public final class Variables {
    public static final Variables NONE = new Variables(Map.of(), Map.of());

    /**
     * An escape, or a name and any default, which may hold references itself. Other forms, such as a Kafka config
     * provider's <code>${file:path:key}</code>, are not ours and stay as they are.
     */
    public static final Pattern REFERENCE =
            Pattern.compile("\\$\\$\\{|\\$\\{([A-Za-z_][\\w.-]*)(?::-((?:\\$\\{[^{}]*+}|[^}])*+))?}");

    /** The shell's working folder, though it reads like a password. */
    private static final String WORKING_FOLDER = "PWD";

    /** Leaves every reference as it is, to read a file whose variables only its run will know. */
    public static final Variables KEPT = new Variables(Map.of(), Map.of());

    private final Map<String, String> values;

    /** Values that were set explicitly win over the environment's. */
    public Variables(Map<String, String> set, Map<String, String> environment) {
        this.values = new HashMap<>(environment);
        this.values.putAll(set);
    }

    public Optional<String> find(String name) {
        return Optional.ofNullable(values.get(name)).filter(value -> !value.isEmpty());
    }

    /** The text with its variables replaced; each that has no value goes to {@code missing} as a message. */
    public String replace(String text, Consumer<String> missing) {
        if (equals(KEPT)) {
            return text;
        }
        return REFERENCE.matcher(text).replaceAll(reference -> {
            String name = reference.group(1);
            return Matcher.quoteReplacement(name == null ? "${" : valueOf(name, reference.group(2), missing));
        });
    }

    private String valueOf(String name, @Nullable String fallback, Consumer<String> missing) {
        String value = values.get(name);
        if (fallback != null && (value == null || value.isEmpty())) {
            return replace(fallback, missing);
        }
        if (value == null) {
            missing.accept(Names.unknown("variable", name, values.keySet())
                    + "\ngive it with --set %1$s=VALUE or in the environment, or write ${%1$s:-default}"
                            .formatted(name));
            return "";
        }
        if (!name.equals(WORKING_FOLDER)) {
            Redaction.learn(name, value);
        }
        return value;
    }
}
