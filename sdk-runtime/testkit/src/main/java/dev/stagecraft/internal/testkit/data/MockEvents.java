package dev.stagecraft.internal.testkit.data;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes events from their fields. Beside the attributes, these may be the marks {@code _key}, {@code _time},
 * {@code _headers}, {@code _delete} and {@code _absent}; an attribute of the same name comes first.
 */
public final class MockEvents {
    public static final String PARTITION = "_partition";
    public static final String KEY = "_key";
    public static final String TIME = "_time";
    public static final String HEADERS = "_headers";
    public static final String DELETE = "_delete";
    public static final String ABSENT = "_absent";
    static final List<String> MARKS = List.of(KEY, TIME, HEADERS, DELETE, ABSENT);

    private MockEvents() {}

    /**
     * @param keyType null to take the key as it is
     * @param position its timestamp is the time of an event that has no other
     * @throws ConfigurationException if the fields do not fit the spec
     */
    public static RuntimeEvent of(
            Map<String, @Nullable Object> fields, EventSpec spec, @Nullable DataType keyType, RecordPosition position) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>(fields);
        Map<String, @Nullable Object> marks = new HashMap<>();
        MARKS.stream().filter(mark -> spec.indexOf(mark) < 0).forEach(mark -> marks.put(mark, values.remove(mark)));
        try {
            boolean delete = Objects.equals(convert(DELETE, DataType.BOOLEAN, marks.get(DELETE)), true);
            Object key = keyType == null ? marks.get(KEY) : convert(KEY, keyType.withNullable(true), marks.get(KEY));
            Instant time = Literals.timeOf(marks.get(TIME), position.getTimestamp());
            Envelope envelope = new Envelope(
                    MessageKey.of(key),
                    nanosOf(time),
                    Literals.headersOf(marks.get(HEADERS)),
                    new RecordPosition(
                            position.topic(),
                            position.partition(),
                            position.offset(),
                            time.toEpochMilli(),
                            position.inFile()),
                    delete);
            return new RuntimeEvent(spec, valuesOf(values, spec, namesOf(marks.get(ABSENT)), delete), envelope);
        } catch (BadValueException | ConfigurationException e) {
            throw new ConfigurationException(
                    "the test's data does not fit: " + e.getMessage() + "\nthe spec is: " + spec, e);
        }
    }

    /** A table's row, by the same rules. */
    public static Struct rowOf(Map<String, @Nullable Object> fields, EventSpec spec) {
        return of(fields, spec, null, new RecordPosition("", 0, 0, 0, false));
    }

    static List<String> namesOf(@Nullable Object given) {
        return (given instanceof List<?> names ? names.stream() : Stream.ofNullable(given))
                .map(String::valueOf)
                .toList();
    }

    private static @Nullable Object[] valuesOf(
            Map<String, @Nullable Object> given, EventSpec spec, List<String> absent, boolean delete) {
        for (String name :
                Stream.concat(given.keySet().stream(), absent.stream()).toList()) {
            if (spec.indexOf(name) < 0) {
                throw new ConfigurationException(Names.unknown("attribute", name, Attributes.names(spec)));
            }
        }
        @Nullable Object[] values = new Object[spec.getNoAttrs()];
        for (int i = 0; i < values.length; i++) {
            String name = spec.getAttr(i).getName();
            DataType type = spec.getAttr(i).getType();
            if (absent.contains(name) && given.containsKey(name)) {
                throw new BadValueException(name, "it cannot both have a value and be absent");
            }
            values[i] = absent.contains(name)
                    ? Absent.VALUE
                    : convert(name, delete ? type.withNullable(true) : type, given.get(name));
        }
        return values;
    }

    private static @Nullable Object convert(String name, DataType type, @Nullable Object value) {
        try {
            return Converters.to(type, new UndeclaredFields(ExtraFields.FAIL, "the test"))
                    .convert(value);
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }

    private static long nanosOf(Instant time) {
        try {
            return Duration.between(Instant.EPOCH, time).toNanos();
        } catch (ArithmeticException e) {
            throw new BadValueException(TIME, "expected a time in the years 1678 to 2261, found " + time);
        }
    }
}
