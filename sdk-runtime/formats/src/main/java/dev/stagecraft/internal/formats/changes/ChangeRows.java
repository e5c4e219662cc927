package dev.stagecraft.internal.formats.changes;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.Numbers;
import dev.stagecraft.internal.formats.values.StructPlan;
import dev.stagecraft.internal.formats.values.TimeScale;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the rows of a change from its images, whichever product wrote it. It is thread-safe. */
final class ChangeRows {
    private static final Map<String, TimeScale> UNITS =
            Map.of("ts_ms", TimeScale.MILLIS, "ts_us", TimeScale.MICROS, "ts_ns", TimeScale.NANOS);

    private final EventSpec spec;
    private final ChangeOptions options;
    private final StructPlan newRows;
    private final StructPlan oldRows;
    private final Converter json = Converters.to(DataType.JSON);

    ChangeRows(EventSpec spec, ConversionRules rules, ChangeOptions options) {
        this.spec = spec;
        this.options = options;
        this.newRows = new StructPlan(spec, rules, FieldPath.ROOT);
        this.oldRows = new StructPlan(nullable(spec), rules, FieldPath.ROOT);
    }

    /** An image, with the default or the null of each column that the latest schema has and its own lacks. */
    static Map<?, ?> withAddedColumns(Map<?, ?> image, ConnectType own, ConnectType latest) {
        if (!own.name().equals(latest.name())
                || own.fields().keySet().containsAll(latest.fields().keySet())) {
            return image;
        }
        Map<Object, @Nullable Object> columns = new LinkedHashMap<>(image);
        latest.fields().forEach((name, column) -> {
            if (!own.fields().containsKey(name)
                    && (column.defaultValue() != null || column.stored().isNullable())) {
                columns.put(name, column.defaultValue());
            }
        });
        return columns;
    }

    /** An old row is exempt from {@code not null}. */
    static EventSpec nullable(EventSpec spec) {
        return EventSpec.of(spec.getAttrs().stream()
                .map(attr -> attr.isRest()
                        ? attr
                        : AttrSpec.of(attr.getName(), attr.getType().withNullable(true)))
                .toList());
    }

    static BadValueException missingImage(boolean delete) {
        return delete
                ? new BadValueException("before", "a delete needs the old row, but the image is missing")
                : new BadValueException("after", "an insert or update needs the new row, but the image is missing");
    }

    /** The attribute that a column feeds, or null. */
    @Nullable
    AttrSpec attributeOf(String column) {
        int index = newRows.matcher().fieldOf(column);
        return index < 0 ? null : spec.getAttr(index);
    }

    boolean keepsUndeclared() {
        return newRows.keepsUndeclared();
    }

    /** Gives what a column's value means, as a type asks for it. */
    interface Meaning {
        /** @param attribute the name of the one that the column feeds, or else its own */
        @Nullable
        Object of(String column, @Nullable Object value, DataType wanted, String attribute);
    }

    /** The values of an image whose columns are still as their feed stores them. */
    @Nullable
    Object[] valuesOf(Map<?, ?> image, boolean old, Meaning meaning) {
        Map<String, @Nullable Object> columns = new LinkedHashMap<>();
        image.forEach((key, value) -> {
            String name = String.valueOf(key);
            AttrSpec attribute = attributeOf(name);
            try {
                columns.put(
                        name,
                        attribute != null
                                ? meaning.of(name, value, attribute.getType(), attribute.getName())
                                : keepsUndeclared()
                                        ? json.convert(meaning.of(name, value, DataType.JSON, name))
                                        : null);
            } catch (BadValueException e) {
                throw e.inField(name);
            }
        });
        return valuesOf(columns, old);
    }

    /** The values of an image, in which the columns that it lacks are absent. */
    private @Nullable Object[] valuesOf(Map<String, @Nullable Object> columns, boolean old) {
        StructPlan plan = old ? oldRows : newRows;
        Map<String, @Nullable Object> others = new LinkedHashMap<>();
        @Nullable Object[] values = plan.matcher().arrange(columns, others::put);
        for (int i = 0; i < values.length; i++) {
            if (!(values[i] instanceof FieldMatcher.Missing)) {
                values[i] = plan.convert(i, values[i]);
            }
        }
        if (!plan.keepsUndeclared()) {
            others.keySet().forEach(plan::leaveOut);
        }
        plan.complete(values, others, true);
        return values;
    }

    /** @param change the fields around the images */
    Row row(@Nullable Object[] values, boolean delete, Map<?, ?> change) {
        options.metadata().forEach((attribute, path) -> {
            int index = spec.indexOf(attribute);
            values[index] = newRows.convert(
                    index, fieldAt(change, path, spec.getAttr(index).getType()));
        });
        return new Row(values, delete);
    }

    /** An update is its new row, after a delete of the old one if it changes one of the key's columns. */
    List<Row> update(@Nullable Object[] before, @Nullable Object[] after, List<?> keyColumns, Map<?, ?> change) {
        boolean moved = keyColumns.stream()
                .mapToInt(column -> newRows.matcher().fieldOf(String.valueOf(column)))
                .anyMatch(i -> i >= 0
                        && before[i] != null
                        && !(before[i] instanceof Absent)
                        && !(after[i] instanceof Absent)
                        && !Values.equal(before[i], after[i]));
        if (!moved) {
            for (Object column : keyColumns) {
                int i = newRows.matcher().fieldOf(String.valueOf(column));
                if (i >= 0 && after[i] instanceof Absent && before[i] != null) {
                    after[i] = before[i];
                }
            }
            return List.of(row(after, false, change));
        }
        // Nothing downstream knows the new key, so it gets all that is known of the row.
        for (int i = 0; i < after.length; i++) {
            if (after[i] instanceof Absent
                    && (before[i] != null || spec.getAttr(i).getType().isNullable())) {
                after[i] = before[i];
            }
        }
        return List.of(row(before, true, change), from(Row.Origin.OLD_KEY, row(after, false, change)));
    }

    Row insert(@Nullable Object[] values, Map<?, ?> change) {
        return from(Row.Origin.NEW_ROW, row(values, false, change));
    }

    private Row from(Row.Origin origin, Row row) {
        return options.asTable() ? new Row(row.values(), false, origin) : row;
    }

    private static @Nullable Object fieldAt(Map<?, ?> change, String path, DataType type) {
        Object value = change;
        for (String name : path.split("\\.", -1)) {
            if (value instanceof Map<?, ?> object && !object.containsKey(name)) {
                throw new BadValueException(path, "the option \"metadata\" names this field, but the change lacks it");
            }
            value = value instanceof Map<?, ?> object ? object.get(name) : null;
        }
        TimeScale unit = unitOf(path);
        boolean isMoment = type.getKind() == DataType.Kind.TIMESTAMP || type.getKind() == DataType.Kind.LOCAL_TIMESTAMP;
        return value instanceof Number && isMoment && unit != null ? unit.instant(Numbers.toLong(value)) : value;
    }

    /** Of Debezium's own times, which are named after it. */
    static @Nullable TimeScale unitOf(String path) {
        return UNITS.get(path.substring(path.lastIndexOf('.') + 1));
    }
}
