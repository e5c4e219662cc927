package dev.stagecraft.internal.core.tables;

import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Remembers what a run of stages gave for each row of its input, which is those outputs' <em>owner</em>, and compares. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole id.
final class RunRows extends RunEnd {
    /** @param others the ids of the owner's further rows, each of which has an entry of its own */
    private record Entry(@Nullable RuntimeEvent row, List<ByteBuffer> others) {}

    private static final Entry NONE = new Entry(null, List.of());

    RunRows(PlannedStep step, ChainContext chain) {
        super(step, chain);
    }

    @Override
    @Nullable
    RuntimeEvent rowOf(byte[] id) {
        return entryOf(id).row();
    }

    /** New rows go out before deletes, so that a group which keeps a row is never empty in between. */
    @Override
    void take(List<RuntimeEvent> outputs) {
        byte[] owner = cause().row().id();
        Entry old = entryOf(owner);
        RuntimeEvent own = null;
        Set<ByteBuffer> others = new LinkedHashSet<>();
        Set<ByteBuffer> gone = new LinkedHashSet<>(old.others());
        for (RuntimeEvent output : outputs) {
            byte[] id = output.row().id();
            if (Arrays.equals(id, owner)) {
                own = change(id, old.row(), output);
            } else {
                others.add(ByteBuffer.wrap(id));
                replace(id, gone.remove(ByteBuffer.wrap(id)) ? rowOf(id) : null, output);
            }
        }
        if (own == null) {
            change(owner, old.row(), null);
        }
        gone.forEach(id -> replace(id.array(), rowOf(id.array()), null));
        store(owner, old, new Entry(own, List.copyOf(others)));
    }

    private void replace(byte[] id, @Nullable RuntimeEvent old, @Nullable RuntimeEvent now) {
        store(id, new Entry(old, List.of()), new Entry(change(id, old, now), List.of()));
    }

    private @Nullable RuntimeEvent change(byte[] id, @Nullable RuntimeEvent old, @Nullable RuntimeEvent now) {
        return change(RowMark.of(id).at(cause().row().location(), null), old, now, cause());
    }

    private Entry entryOf(byte[] id) {
        Unpacker in = read(id);
        return in == null ? NONE : new Entry(unpack(in), in.list(() -> ByteBuffer.wrap(in.bytes())));
    }

    private void store(byte[] id, Entry old, Entry entry) {
        if (!entry.equals(old)) {
            write(
                    id,
                    entry.equals(NONE)
                            ? null
                            : out -> pack(out, entry.row()).list(entry.others(), other -> out.value(other.array())));
        }
    }
}
