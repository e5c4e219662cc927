package dev.stagecraft.api.internal.names;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds attributes for a stage's code, where a wrong name or type is a bug. */
public final class Attributes {
    private Attributes() {}

    public static List<String> names(EventSpec spec) {
        return spec.getAttrs().stream().map(AttrSpec::getName).toList();
    }

    public static int indexOf(EventSpec spec, String name) {
        int index = spec.indexOf(name);
        if (index < 0) {
            throw new IllegalArgumentException(
                    Names.unknown("attribute", name, names(spec)) + " (the spec is " + spec + ")");
        }
        return index;
    }

    public static <T> @Nullable T read(Struct struct, String name, Class<T> wanted) {
        return cast(struct, name, struct.get(name), wanted);
    }

    @SuppressWarnings("unchecked") // Every element is checked.
    public static <T> @Nullable List<T> readList(Struct struct, String name, Class<T> elementClass) {
        List<?> list = read(struct, name, List.class);
        if (list != null) {
            list.forEach(element -> cast(struct, name, element, elementClass));
        }
        return (List<T>) list;
    }

    @SuppressWarnings("unchecked") // Every value is checked, and keys are always strings.
    public static <T> @Nullable Map<String, T> readMap(Struct struct, String name, Class<T> valueClass) {
        Map<?, ?> map = read(struct, name, Map.class);
        if (map != null) {
            map.values().forEach(value -> cast(struct, name, value, valueClass));
        }
        return (Map<String, T>) map;
    }

    private static <T> @Nullable T cast(Struct struct, String name, @Nullable Object value, Class<T> wanted) {
        if (value != null && !wanted.isInstance(value)) {
            throw new IllegalArgumentException(
                    "cannot read " + struct.getSpec().getAttr(name) + " as " + wanted.getSimpleName());
        }
        return wanted.cast(value);
    }
}
