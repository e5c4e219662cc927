package dev.stagecraft.api.internal.values;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An object of {@code json} values that its maker has checked and will not change, so that nobody need check or copy it. */
public final class JsonObject extends AbstractMap<String, @Nullable Object> {
    private final Map<String, @Nullable Object> fields;

    public JsonObject(Map<String, @Nullable Object> fields) {
        this.fields = Collections.unmodifiableMap(fields);
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
        return fields.get(key);
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return fields.containsKey(key);
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
        return fields.entrySet();
    }
}
