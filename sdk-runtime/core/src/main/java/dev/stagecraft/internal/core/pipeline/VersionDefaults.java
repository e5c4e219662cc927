package dev.stagecraft.internal.core.pipeline;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.yaml.Node;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The defaults in which version 1 of the pipeline file differs from the latest. They are written into the options that the
 * file leaves out, so nothing after the reader asks for a version.
 */
final class VersionDefaults {
    static final int FIRST = 1;
    static final int LATEST = 2;
    private static final Map<String, String> SETTINGS =
            Map.of("quietAfter", "10s", "maxAhead", "1d", "lateEvents", "count", "emptyCells", "text");
    private static final Map<String, String> OF_SOURCES = Map.of("as", "stream");

    private VersionDefaults() {}

    /** The whole file, with its version's settings. */
    static Node withSettings(Node file) {
        if (!(file instanceof Node.Mapping document)
                || !isFirst(document.entries().get("version"))) {
            return file;
        }
        Map<String, Node.Entry> entries = new LinkedHashMap<>(document.entries());
        Node.Entry given = entries.get("settings");
        Node.Entry settings = given == null || isUnset(given, "settings")
                ? new Node.Entry(file.location(), Node.Mapping.empty(file.location()))
                : given;
        entries.put("settings", new Node.Entry(settings.keyLocation(), completed(settings.value(), SETTINGS)));
        return new Node.Mapping(entries, file.location());
    }

    /** A version that is no number is reported when the file is bound. */
    private static boolean isFirst(Node.@Nullable Entry version) {
        try {
            return version != null
                    && version.value() instanceof Node.Scalar number
                    && OptionScalars.toInt(number.text()) == FIRST;
        } catch (ConfigurationException e) {
            return false;
        }
    }

    static Node options(int version, @Nullable String source, Node given) {
        return version == FIRST && ("kafka".equals(source) || "file".equals(source))
                ? completed(given, OF_SOURCES)
                : given;
    }

    private static Node completed(Node given, Map<String, String> defaults) {
        if (!(given instanceof Node.Mapping mapping)) {
            return given;
        }
        Map<String, Node.Entry> entries = new LinkedHashMap<>(mapping.entries());
        defaults.forEach((name, value) -> {
            if (isUnset(entries.get(name), name)) {
                entries.put(name, new Node.Entry(given.location(), new Node.Scalar(value, false, given.location())));
            }
        });
        return new Node.Mapping(entries, given.location());
    }

    /** The word null is a choice for empty cells, and elsewhere asks for the default. */
    private static boolean isUnset(Node.@Nullable Entry entry, String name) {
        return entry == null
                || (entry.value() instanceof Node.Scalar scalar
                        && scalar.isNull()
                        && !(name.equals("emptyCells") && scalar.text().equalsIgnoreCase("null")));
    }
}
