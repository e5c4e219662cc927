package dev.stagecraft.internal.testkit.data;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.values.Converters;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds where one output departs from what a test expects. A number never equals text, at any depth. */
final class Differences {
    private static final Map<Class<?>, DataType> SPELT_AS_TEXT = Map.of(
            Instant.class, DataType.TIMESTAMP,
            LocalDateTime.class, DataType.LOCAL_TIMESTAMP,
            LocalDate.class, DataType.DATE,
            LocalTime.class, DataType.TIME,
            byte[].class, DataType.BYTES);

    private final boolean partial;
    private final List<String> found = new ArrayList<>();

    private Differences(boolean partial) {
        this.partial = partial;
    }

    /** @param partial whether fields that the test does not name are passed over */
    static List<String> between(Map<String, @Nullable Object> expected, Output actual, boolean partial) {
        Differences differences = new Differences(partial);
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(actual.fields());
        fields.keySet().removeIf(name -> actual.optional().contains(name) && !expected.containsKey(name));
        Map<String, @Nullable Object> wanted = new LinkedHashMap<>(expected);
        if (fields.containsKey(MockEvents.DELETE)) {
            wanted.putIfAbsent(MockEvents.DELETE, false);
        }
        differences.compareFields("", wanted, fields);
        return differences.found;
    }

    private void compareFields(
            String prefix, Map<String, @Nullable Object> expected, Map<String, @Nullable Object> actual) {
        expected.forEach((name, value) -> {
            if (actual.containsKey(name)) {
                compare(prefix + name, value, actual.get(name));
            } else {
                found.add(prefix + name + ": expected " + Spelling.of(value) + ", found "
                        + Names.unknown("field", name, actual.keySet()));
            }
        });
        actual.forEach((name, value) -> {
            if (!partial && !expected.containsKey(name)) {
                found.add(prefix + name + ": not expected, found " + Spelling.of(value));
            }
        });
    }

    private void compare(String path, @Nullable Object expected, @Nullable Object actual) {
        Map<String, @Nullable Object> expectedFields = Spelling.fieldsOf(expected);
        Map<String, @Nullable Object> actualFields = Spelling.fieldsOf(actual);
        if (expectedFields != null && actualFields != null) {
            compareFields(path + ".", expectedFields, actualFields);
        } else if (expected instanceof List<?> left && actual instanceof List<?> right && left.size() == right.size()) {
            for (int i = 0; i < left.size(); i++) {
                compare(path + "[" + i + "]", left.get(i), right.get(i));
            }
        } else if (!matches(expected, actual)) {
            found.add(path + ": expected " + Spelling.of(expected) + ", found " + Spelling.of(actual));
        }
    }

    private boolean matches(@Nullable Object expected, @Nullable Object actual) {
        if (expected == null || actual == null) {
            return expected == null && actual == null;
        }
        if (actual instanceof Output.AbsentNames absent) {
            return Set.copyOf(MockEvents.namesOf(expected)).equals(Set.copyOf(absent.names()));
        }
        if (actual instanceof Output.HeaderList list && (expected instanceof Map || Literals.isHeaderList(expected))) {
            Map<String, List<Header>> wanted = Spelling.byName(Literals.headersOf(expected));
            Map<String, List<Header>> headers = Spelling.byName(list.headers());
            return partial ? headers.entrySet().containsAll(wanted.entrySet()) : headers.equals(wanted);
        }
        if (expected instanceof Number left && actual instanceof Number right) {
            return sameNumber(left, right);
        }
        DataType type = SPELT_AS_TEXT.get(actual.getClass());
        if (expected instanceof String text && type != null) {
            try {
                return Values.equal(Converters.to(type).convert(text), actual);
            } catch (BadValueException e) {
                return false;
            }
        }
        return Values.equal(expected, actual)
                || (isNotFinite(actual) && actual.toString().equals(expected));
    }

    /** By their digits, so that 1.50 is 1.5, and 0.1 is the float that prints so. */
    private static boolean sameNumber(Number left, Number right) {
        if (isNotFinite(left) || isNotFinite(right)) {
            return left.toString().equals(right.toString());
        }
        return new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString())) == 0;
    }

    private static boolean isNotFinite(Object value) {
        return (value instanceof Double || value instanceof Float) && !Double.isFinite(((Number) value).doubleValue());
    }
}
