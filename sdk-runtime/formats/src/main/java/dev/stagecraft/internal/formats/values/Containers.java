package dev.stagecraft.internal.formats.values;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.api.internal.values.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The conversions to arrays and maps, and one view of the maps and structs that are objects in JSON. */
public final class Containers {
    private Containers() {}

    public static boolean isObject(@Nullable Object value) {
        return value instanceof JsonObject
                || value instanceof ArrayStruct
                || value instanceof Struct
                || value instanceof Map;
    }

    /** The position of the attribute that holds undeclared fields, or -1. */
    public static int restOf(EventSpec spec) {
        for (int i = 0; i < spec.getNoAttrs(); i++) {
            if (spec.getAttr(i).isRest()) {
                return i;
            }
        }
        return -1;
    }

    /** A struct's value, or {@link Absent#VALUE} where an event did not capture it. */
    public static @Nullable Object valueAt(Struct struct, int index) {
        Object value = struct.get(index);
        return value == null
                        && !(struct instanceof ArrayStruct)
                        && struct instanceof Event event
                        && event.isAbsent(index)
                ? Absent.VALUE
                : value;
    }

    /** Visits the entries of a map, or a struct's {@linkplain #valueAt values} with its undeclared fields spread back. */
    public static <E extends Exception> void forEachField(Object object, FieldVisitor<E> visitor) throws E {
        if (object instanceof JsonObject checked) {
            for (Map.Entry<String, @Nullable Object> entry : checked.entrySet()) {
                visitor.visit(entry.getKey(), entry.getValue());
            }
        } else if (object instanceof Struct struct) {
            EventSpec spec = struct.getSpec();
            for (int i = 0; i < spec.getNoAttrs(); i++) {
                AttrSpec attr = spec.getAttr(i);
                if (attr.isRest()) {
                    spread(spec, attr, struct.get(i), visitor);
                } else {
                    visitor.visit(attr.getName(), valueAt(struct, i));
                }
            }
        } else if (object instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                if (!(entry.getKey() instanceof String key)) {
                    throw Mismatch.of("keys that are strings", entry.getKey());
                }
                visitor.visit(Texts.wellFormed(key), entry.getValue());
            }
        } else {
            throw Mismatch.of("an object", object);
        }
    }

    private static <E extends Exception> void spread(
            EventSpec spec, AttrSpec rest, @Nullable Object fields, FieldVisitor<E> visitor) throws E {
        if (fields == null) {
            return;
        }
        if (!isObject(fields)) {
            throw Mismatch.of("an object of undeclared fields", fields).inField(rest.getName());
        }
        Containers.<E>forEachField(fields, (name, value) -> {
            // An attribute that a later step added takes the place of the field of its name.
            if (spec.indexOf(name) < 0 || name.equals(rest.getName())) {
                visitor.visit(name, value);
            }
        });
    }

    public static List<@Nullable Object> toList(Object value, Converter element) {
        if (!(value instanceof List<?> list)) {
            throw Mismatch.of("an array", value);
        }
        List<@Nullable Object> converted = new ArrayList<>(list.size());
        for (Object item : list) {
            try {
                converted.add(element.convert(item));
            } catch (BadValueException e) {
                throw e.inElement(converted.size());
            }
        }
        return Collections.unmodifiableList(converted);
    }

    public static Map<String, @Nullable Object> toMap(Object value, Converter element) {
        Map<String, @Nullable Object> converted = new LinkedHashMap<>();
        forEachField(value, (name, item) -> {
            try {
                if (!(item instanceof Absent)) {
                    converted.put(name, element.convert(item));
                }
            } catch (BadValueException e) {
                throw e.inField(name);
            }
        });
        return Collections.unmodifiableMap(converted);
    }

    /** Takes the fields of an object one by one. */
    public interface FieldVisitor<E extends Exception> {
        void visit(String name, @Nullable Object value) throws E;
    }
}
