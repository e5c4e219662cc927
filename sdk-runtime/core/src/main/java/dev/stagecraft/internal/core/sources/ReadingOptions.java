package dev.stagecraft.internal.core.sources;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DateOrder;
import dev.stagecraft.api.DecimalMark;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.changes.ChangeSchema;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.TimeScale;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options that the sources {@code file} and {@code kafka} share, which say how records become rows. */
public interface ReadingOptions {
    @Nullable
    EventSpec spec();

    ExtraFields extraFields();

    @Nullable
    DateOrder dateOrder();

    @Nullable
    DecimalMark decimalMark();

    boolean base64Decimals();

    @Nullable
    String zone();

    @Nullable
    Map<String, TimeScale> timeUnits();

    @Nullable
    String table();

    @Nullable
    List<String> primaryKey();

    @Nullable
    Map<String, String> metadata();

    @Nullable
    ReadAs as();

    WhenAbsent whenAbsent();

    /** Whose changes the records are, if they are any. */
    ChangeFeed.@Nullable Product product();

    default boolean isChangeData() {
        return product() != null;
    }

    default boolean isTable() {
        return as() == null ? isChangeData() : as() == ReadAs.TABLE;
    }

    default Notation notation() {
        return new Notation(
                dateOrder(),
                decimalMark(),
                base64Decimals(),
                zoneNamed(zone()),
                requireNonNullElse(timeUnits(), Map.of()));
    }

    default ConversionRules rules(StepDefinition step) {
        return new ConversionRules(SourceSpecs.undeclared(extraFields(), step), notation());
    }

    /**
     * @param latest the newest schema of the records
     * @param schemasKey the primary key where the options name none
     */
    default ChangeOptions changes(ConnectType latest, List<String> schemasKey) {
        return new ChangeOptions(
                table(),
                requireNonNullElse(primaryKey(), schemasKey),
                requireNonNullElse(metadata(), Map.of()),
                isTable(),
                latest);
    }

    /** The spec of change data: the declared one, or else that of its schema. */
    default EventSpec specOf(ChangeSchema schema) {
        return spec() != null || !schema.type().isKnown()
                ? SourceSpecs.declared(spec())
                : schema.spec(requireNonNullElse(metadata(), Map.of()), zone() != null);
    }

    /** Gives the spec, unless an option would have no effect in the source's format, or names no attribute. */
    default EventSpec check(EventSpec spec) {
        List<String> key = requireNonNullElse(primaryKey(), List.of());
        Map<String, String> filled = requireNonNullElse(metadata(), Map.of());
        if (!isChangeData() && (table() != null || !filled.isEmpty() || (!isTable() && !key.isEmpty()))) {
            throw new ConfigurationException(
                    "table, primaryKey and metadata need the format goldengate-json or debezium-json, or their Avro"
                            + (key.isEmpty() ? "" : "; for primaryKey, as: table will do too"));
        }
        List<String> names = spec.getAttrs().stream()
                .filter(attr -> !attr.isRest())
                .map(AttrSpec::getName)
                .toList();
        Stream.of(key, filled.keySet())
                .flatMap(Collection::stream)
                .filter(name -> !names.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new ConfigurationException(
                            "the spec has no attribute \"" + name + "\"" + UndeclaredFields.suggestion(name, names));
                });
        for (String name : notation().timeUnits().keySet()) {
            DataType type = typeAt(spec, name);
            // For Debezium the option may list every time, also those that are kept as their counts.
            if (product() != ChangeFeed.Product.DEBEZIUM
                    && (type.getKind() == DataType.Kind.STRING || Converters.isAssignable(DataType.INT, type))) {
                throw new ConfigurationException(
                        "timeUnits: " + name + " is " + type + ", so it has no unit; declare it as a timestamp");
            }
        }
        return spec;
    }

    private static DataType typeAt(EventSpec spec, String path) {
        String first = spec.indexOf(path) >= 0 || !path.contains(".") ? path : path.substring(0, path.indexOf('.'));
        if (spec.indexOf(first) < 0) {
            throw new ConfigurationException("the spec has no attribute \"" + first + "\""
                    + UndeclaredFields.suggestion(first, Attributes.names(spec)));
        }
        DataType type = spec.getAttr(first).getType();
        while (type.getKind() == DataType.Kind.ARRAY || type.getKind() == DataType.Kind.MAP) {
            type = type.getElement();
        }
        return first.equals(path)
                ? type
                : typeAt(
                        type.getKind() == DataType.Kind.STRUCT ? type.getFields() : EventSpec.of(List.of()),
                        path.substring(first.length() + 1));
    }

    /** @throws IllegalArgumentException if there is no such zone */
    static @Nullable ZoneId zoneNamed(@Nullable String name) {
        try {
            return name == null ? null : ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "zone: expected a zone such as Europe/Paris or +02:00, found " + Values.describe(name), e);
        }
    }
}
