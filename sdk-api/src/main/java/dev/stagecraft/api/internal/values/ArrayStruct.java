package dev.stagecraft.api.internal.values;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A struct over an array of values that its maker has checked and will not change. */
public final class ArrayStruct implements Struct {
    private final EventSpec spec;
    private final @Nullable Object[] values;

    public ArrayStruct(EventSpec spec, @Nullable Object[] values) {
        this.spec = spec;
        this.values = values;
    }

    /** The array itself, which must not be changed. */
    public @Nullable Object[] values() {
        return values;
    }

    @Override
    public EventSpec getSpec() {
        return spec;
    }

    @Override
    public @Nullable Object get(int index) {
        return values[index];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof ArrayStruct struct) || !spec.equals(struct.spec)) {
            return false;
        }
        for (int i = 0; i < values.length; i++) {
            if (!Values.equal(values[i], struct.values[i])) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = 1;
        for (Object value : values) {
            hash = 31 * hash + Values.hash(value);
        }
        return hash;
    }

    @Override
    public String toString() {
        return IntStream.range(0, values.length)
                .mapToObj(i -> spec.getAttr(i).getName() + "=" + Values.show(values[i]))
                .collect(joining(", ", "{", "}"));
    }
}
