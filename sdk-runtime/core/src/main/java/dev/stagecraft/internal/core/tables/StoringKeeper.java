package dev.stagecraft.internal.core.tables;

import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.state.PendingWrites;
import dev.stagecraft.internal.core.state.StateAddress;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredEvents;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A keeper that has an entry in its store for each row. */
abstract class StoringKeeper extends RowKeeper {
    final StoredEvents form;
    final PendingWrites writes;
    private int lastLength;

    StoringKeeper(PlannedStep step, ChainContext chain) {
        super(step, chain);
        this.form = new StoredEvents(step.input().upstream(), chain.plan()::keysOf);
        this.writes = new PendingWrites(chain.openStore(step));
    }

    @Override
    final void settle(boolean hasPassed) {
        if (hasPassed) {
            writes.commit();
        } else {
            writes.discard();
        }
    }

    final @Nullable Unpacker read(byte[] id) {
        byte[] stored = writes.get(StateAddress.ofHost(PlannedStep.ROWS, id));
        return stored == null ? null : Unpacker.versioned(StoredForm.ROW, stored);
    }

    /** @param content null to forget the row */
    final void write(byte[] id, @Nullable UnaryOperator<Packer> content) {
        byte[] stored = content == null
                ? null
                : content.apply(Packer.versioned(StoredForm.ROW, lastLength)).toBytes();
        lastLength = stored == null ? lastLength : stored.length;
        writes.put(StateAddress.ofHost(PlannedStep.ROWS, id), stored);
    }

    final Packer pack(Packer out, @Nullable RuntimeEvent row) {
        return row == null ? out.flag(false) : form.pack(out.flag(true), row);
    }

    final @Nullable RuntimeEvent unpack(Unpacker in) {
        return in.flag() ? form.unpack(in) : null;
    }
}
