package dev.stagecraft.api.internal.syntax;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.values.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows a path such as {@code items[0].price} into a value. */
public final class ValuePath {
    private ValuePath() {}

    public static @Nullable Object follow(Struct root, String path) {
        try {
            TextCursor cursor = new TextCursor(path);
            Object value = root.get(cursor.name("a name"));
            while (!cursor.atEnd()) {
                if (cursor.take("[")) {
                    value = element(value, cursor.number(), path);
                    cursor.expect("]");
                } else {
                    cursor.expect(".");
                    value = field(value, cursor.name("a name"), path);
                }
            }
            return value;
        } catch (ConfigurationException e) {
            throw new IllegalArgumentException("malformed path \"" + path + "\": " + e.getMessage(), e);
        }
    }

    private static @Nullable Object element(@Nullable Object parent, int index, String path) {
        if (parent instanceof List<?> list) {
            return index < list.size() ? list.get(index) : null;
        }
        return onlyNull(parent, "an array before [" + index + "]", path);
    }

    private static @Nullable Object field(@Nullable Object parent, String name, String path) {
        if (parent instanceof Struct struct) {
            return struct.get(name);
        }
        return parent instanceof Map<?, ?> map ? map.get(name) : onlyNull(parent, "an object before ." + name, path);
    }

    private static @Nullable Object onlyNull(@Nullable Object parent, String expected, String path) {
        if (parent != null) {
            throw new BadValueException(path, "expected " + expected + ", found " + Values.describe(parent));
        }
        return null;
    }
}
