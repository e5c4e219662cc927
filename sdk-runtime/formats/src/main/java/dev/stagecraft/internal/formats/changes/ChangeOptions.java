package dev.stagecraft.internal.formats.changes;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.values.TimeScale;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user says about a feed of changes.
 *
 * @param table the one table to read, or null for all
 * @param metadata for attributes that are no columns, the path of their field in a change
 * @param asTable whether the changes keep a table, which a truncate cannot pass
 * @param timeUnits for attributes that Debezium counts without saying in what
 */
public record ChangeOptions(
        @Nullable String table,
        List<String> primaryKey,
        Map<String, String> metadata,
        Map<String, TimeScale> timeUnits,
        boolean asTable) {
    public static final ChangeOptions NONE = of(null, null, null, null);

    public static ChangeOptions of(
            @Nullable String table,
            @Nullable List<String> primaryKey,
            @Nullable Map<String, String> metadata,
            @Nullable Map<String, TimeScale> timeUnits) {
        return new ChangeOptions(
                table,
                requireNonNullElse(primaryKey, List.of()),
                requireNonNullElse(metadata, Map.of()),
                requireNonNullElse(timeUnits, Map.of()),
                false);
    }

    public ChangeOptions forTable(boolean isTable) {
        return new ChangeOptions(table, primaryKey, metadata, timeUnits, isTable);
    }

    /** For reading nothing but the key of a change. */
    public ChangeOptions ofKey() {
        Map<String, String> inKey = new HashMap<>(metadata);
        inKey.keySet().retainAll(primaryKey);
        return new ChangeOptions(table, primaryKey, inKey, timeUnits, asTable);
    }

    /** Gives these options, unless one would have no effect in the source's format, or names no attribute. */
    public ChangeOptions check(EventSpec spec, boolean goldenGate, boolean debezium) {
        if (!goldenGate
                && !debezium
                && (table != null
                        || !metadata.isEmpty()
                        || !timeUnits.isEmpty()
                        || (!asTable && !primaryKey.isEmpty()))) {
            throw new ConfigurationException(
                    "table, primaryKey, metadata and timeUnits need the format goldengate-json or debezium-json"
                            + (primaryKey.isEmpty() ? "" : "; for primaryKey, as: table will do too"));
        }
        if (!debezium && !timeUnits.isEmpty()) {
            throw new ConfigurationException("timeUnits needs the format debezium-json");
        }
        List<String> names = spec.getAttrs().stream()
                .filter(attr -> !attr.isRest())
                .map(AttrSpec::getName)
                .toList();
        Stream.of(primaryKey, metadata.keySet(), timeUnits.keySet())
                .flatMap(given -> given.stream())
                .filter(name -> !names.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new ConfigurationException(
                            "the spec has no attribute \"" + name + "\"" + UndeclaredFields.suggestion(name, names));
                });
        return this;
    }
}
