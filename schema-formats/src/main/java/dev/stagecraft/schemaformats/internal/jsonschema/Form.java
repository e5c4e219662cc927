package dev.stagecraft.schemaformats.internal.jsonschema;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.schemaformats.internal.ConnectDecimals;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a schema tells of its values: their type, and how JSON spells them. */
sealed interface Form {

    /** What is read may always be null, since an older version of the schema may not have required it. */
    DataType type(boolean toWrite);

    /** From parsed JSON. What is not spelt as expected is left to the host's conversion. */
    default Object decode(Object json) {
        return json;
    }

    /** From a value of the type to write, to one that JSON spells in the plain way. */
    default Object encode(Object value) {
        return value;
    }

    /** A value that the host converts by itself. */
    record Plain(DataType held) implements Form {
        /** Whatever JSON it is. */
        static final Form ANY = new Plain(DataType.JSON);

        @Override
        public DataType type(boolean toWrite) {
            return held;
        }
    }

    /** A {@code number}. On the way out it is no double, which would round a decimal. */
    record Real() implements Form {
        @Override
        public DataType type(boolean toWrite) {
            return toWrite ? DataType.JSON : DataType.DOUBLE;
        }
    }

    /** Connect's decimal, which its converter writes as a number or in base64. */
    record Decimal(DataType held, int scale) implements Form {
        @Override
        public DataType type(boolean toWrite) {
            return held;
        }

        @Override
        public Object decode(Object json) {
            try {
                return json instanceof String text && !text.isEmpty()
                        ? ConnectDecimals.valueOf(Base64.getDecoder().decode(text), scale)
                        : json;
            } catch (IllegalArgumentException e) {
                throw new BadValueException("expected a decimal as a number or in base64, found other text");
            }
        }
    }

    /** A time as a count of units since 1970, or since midnight. */
    record Count(DataType held, ChronoUnit unit) implements Form {
        @Override
        public DataType type(boolean toWrite) {
            return held;
        }

        @Override
        public Object decode(Object json) {
            if (!(json instanceof Integer || json instanceof Long)) {
                return json;
            }
            long count = ((Number) json).longValue();
            try {
                Instant time = Instant.EPOCH.plus(count, unit);
                return switch (held.getKind()) {
                    case DATE -> LocalDate.ofEpochDay(count);
                    case TIME ->
                        LocalTime.ofNanoOfDay(
                                Duration.between(Instant.EPOCH, time).toNanos());
                    case LOCAL_TIMESTAMP -> LocalDateTime.ofInstant(time, ZoneOffset.UTC);
                    default -> time;
                };
            } catch (DateTimeException | ArithmeticException e) {
                throw new BadValueException("%s %s are out of the range of a %s".formatted(count, unitName(), held));
            }
        }

        @Override
        public Object encode(Object value) {
            Instant time = switch (held.getKind()) {
                case DATE -> ((LocalDate) value).atStartOfDay().toInstant(ZoneOffset.UTC);
                case TIME -> Instant.EPOCH.plusNanos(((LocalTime) value).toNanoOfDay());
                case LOCAL_TIMESTAMP -> ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
                default -> (Instant) value;
            };
            if (!time.truncatedTo(unit).equals(time)) {
                throw new BadValueException(
                        "the schema counts %s, so a part of %s would be lost".formatted(unitName(), value));
            }
            try {
                return Duration.between(Instant.EPOCH, time).dividedBy(unit.getDuration());
            } catch (ArithmeticException e) {
                throw new BadValueException(value + " is too far from 1970 to count in " + unitName());
            }
        }

        private String unitName() {
            return unit.name().toLowerCase(Locale.ROOT);
        }
    }

    /** An array, or an object that is a map. */
    record Items(boolean isMap, Form item) implements Form {
        @Override
        public DataType type(boolean toWrite) {
            return isMap ? DataType.map(item.type(toWrite)) : DataType.array(item.type(toWrite));
        }

        @Override
        public Object decode(Object json) {
            return each(json, item::decode);
        }

        @Override
        public Object encode(Object value) {
            return each(value, item::encode);
        }

        private Object each(Object value, UnaryOperator<Object> change) {
            if (isMap || !(value instanceof List<?> items)) {
                return isMap ? eachField(value, name -> change) : value;
            }
            List<@Nullable Object> changed = new ArrayList<>();
            for (Object one : items) {
                try {
                    changed.add(one == null ? null : change.apply(one));
                } catch (BadValueException e) {
                    throw e.inElement(changed.size());
                }
            }
            return changed;
        }
    }

    /**
     * @param spellsNull whether null is written, and not left out
     * @param needsValue whether it can be neither
     */
    record Property(Form form, boolean spellsNull, boolean needsValue) {}

    /** @param isOpen whether the schema says that there are other properties, and does not merely allow them */
    record Fields(Map<String, Property> properties, boolean isOpen) implements Form {
        private static final String OTHERS = "additionalProperties";

        @Override
        public DataType type(boolean toWrite) {
            List<AttrSpec> attrs = new ArrayList<>();
            properties.forEach((name, property) -> attrs.add(
                    AttrSpec.of(name, property.form().type(toWrite).withNullable(!toWrite || !property.needsValue()))));
            if (isOpen && !properties.containsKey(OTHERS)) {
                attrs.add(AttrSpec.rest(OTHERS));
            }
            return DataType.struct(EventSpec.of(attrs));
        }

        @Override
        public Object decode(Object json) {
            return eachField(
                    json,
                    name -> (properties.containsKey(name) ? properties.get(name).form() : Plain.ANY)::decode);
        }

        @Override
        public Object encode(Object value) {
            Struct struct = (Struct) value;
            Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
            properties.forEach((name, property) -> {
                Object field = struct.get(name);
                if (field != null || property.spellsNull()) {
                    fields.put(name, inField(name, field, property.form()::encode));
                }
            });
            if (struct.getSpec().getNoAttrs() > properties.size() && struct.get(OTHERS) instanceof Map<?, ?> others) {
                fields.putAll(others);
            }
            return fields;
        }
    }

    private static Object eachField(Object value, Function<String, UnaryOperator<Object>> changes) {
        if (!(value instanceof Map<?, ?> fields)) {
            return value;
        }
        Map<String, @Nullable Object> changed = new LinkedHashMap<>();
        fields.forEach((key, field) -> {
            String name = String.valueOf(key);
            changed.put(name, inField(name, field, changes.apply(name)));
        });
        return changed;
    }

    private static @Nullable Object inField(String name, @Nullable Object value, UnaryOperator<Object> change) {
        try {
            return value == null ? null : change.apply(value);
        } catch (BadValueException e) {
            throw e.inField(name);
        }
    }
}
