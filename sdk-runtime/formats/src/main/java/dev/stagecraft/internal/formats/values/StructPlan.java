package dev.stagecraft.internal.formats.values;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.internal.formats.values.FieldMatcher.Missing;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What every reader needs to fill one spec: which name feeds which attribute, and what becomes of the other names. */
public final class StructPlan {
    private final EventSpec spec;
    private final FieldMatcher matcher;
    private final Converter[] converters;
    private final Converter json = Converters.to(DataType.JSON);
    private final Consumer<String> undeclared;
    private final int rest;

    public StructPlan(EventSpec spec, ConversionRules rules, FieldPath path) {
        this.spec = spec;
        this.matcher = FieldMatcher.of(spec);
        this.converters = spec.getAttrs().stream()
                .map(attr -> Converters.to(attr.getType(), rules, path.field(attr.getName())))
                .toArray(Converter[]::new);
        this.undeclared = rules.undeclared().at(path, Attributes.names(spec));
        this.rest = Containers.restOf(spec);
    }

    public FieldMatcher matcher() {
        return matcher;
    }

    public boolean keepsUndeclared() {
        return rest >= 0;
    }

    /** Applies the policy to a field that is left out. */
    public void leaveOut(String name) {
        undeclared.accept(name);
    }

    /** Converts one attribute's value, and names the attribute in any error. */
    public @Nullable Object convert(int attribute, @Nullable Object value) {
        try {
            return converters[attribute].convert(value);
        } catch (BadValueException e) {
            throw e.inField(spec.getAttr(attribute).getName());
        }
    }

    /** Converts a map or a struct. */
    public Struct convert(Object value) {
        if (value instanceof ArrayStruct struct && struct.getSpec().equals(spec)) {
            return struct;
        }
        Map<String, @Nullable Object> others = keepsUndeclared() ? new LinkedHashMap<>() : null;
        @Nullable
        Object[] values = matcher.arrange(value, (name, extra) -> {
            if (others == null) {
                leaveOut(name);
            } else {
                others.put(name, extra);
            }
        });
        for (int i = 0; i < values.length; i++) {
            if (!(values[i] instanceof Missing)) {
                values[i] = convert(i, values[i] instanceof Absent ? null : values[i]);
            }
        }
        complete(values, others == null ? null : Containers.toMap(others, json), false);
        return new ArrayStruct(spec, values);
    }

    /** An array in which every attribute is still missing. */
    public @Nullable Object[] newValues() {
        @Nullable Object[] values = new Object[converters.length];
        Arrays.fill(values, Missing.VALUE);
        return values;
    }

    /**
     * Stores the undeclared fields, and settles the attributes that are still missing.
     *
     * @param partial whether a missing attribute is absent rather than null
     */
    public void complete(@Nullable Object[] values, @Nullable Map<String, @Nullable Object> others, boolean partial) {
        if (rest >= 0) {
            values[rest] = others == null ? Map.of() : Collections.unmodifiableMap(others);
        }
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Missing) {
                AttrSpec attr = spec.getAttr(i);
                if (!partial && !attr.getType().isNullable()) {
                    throw Mismatch.missing(attr.getName(), Mismatch.nameOf(attr.getType()) + " not null");
                }
                values[i] = partial ? Absent.VALUE : null;
            }
        }
    }
}
