package dev.stagecraft.internal.core.tables;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.internal.core.events.RowIds;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TableRole;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes exact changes of rows that a stage only sets and deletes.
 *
 * <p>When a row moves between partition keys, its old <em>holder</em> deletes it and its new one sets it, and the two can be
 * heard in either order. So each holder's word is kept apart. The old one also announces the move before it deletes, and the new
 * one confirms it after it has set. While a move is announced and not confirmed, a delete waits. While one is confirmed and not
 * announced, the old holder's row is known to be stale.
 *
 * <p>For a sink with a key of its own, the rows are those keys, and the holders are the table's rows that have one.
 */
final class SettledRows extends RowKeeper {
    private static final int MOST_HOLDERS = 100;
    private static final byte[] NOWHERE = new byte[0];

    /** @param row null if it failed on its way here, at the address {@code failedAt} */
    private record Holder(ByteBuffer name, @Nullable RuntimeEvent row, String failedAt) {}

    private record Move(ByteBuffer from, ByteBuffer to) {}

    /** What is known of one row. */
    private static final class Entry {
        @Nullable
        RuntimeEvent shown;

        /** The latest first. */
        List<Holder> holders = new ArrayList<>();

        /** How often each was announced, less how often it was confirmed; never 0. */
        final Map<Move, Long> moves = new LinkedHashMap<>();

        void count(Move move, long by) {
            if (moves.merge(move, by, Long::sum) == 0) {
                moves.remove(move);
            }
        }

        @Nullable
        RuntimeEvent rightRow() {
            for (Holder holder : holders) {
                if (holder.row() != null
                        && moves.entrySet().stream()
                                .noneMatch(move -> move.getValue() < 0
                                        && move.getKey().from().equals(holder.name()))) {
                    return holder.row();
                }
            }
            return moves.values().stream().anyMatch(count -> count > 0) ? shown : null;
        }
    }

    private final boolean isRekeyed;

    SettledRows(PlannedStep step, ChainContext chain) {
        super(step, chain);
        this.isRekeyed = step.role().kind() == TableRole.Kind.REKEYED_ROWS;
    }

    @Override
    @Nullable
    RuntimeEvent rowOf(byte[] id) {
        return entryOf(id).shown;
    }

    @Override
    void take(List<RuntimeEvent> events) {
        for (RuntimeEvent event : events) {
            RowMark row = event.row();
            byte[] location = requireNonNullElse(row.location(), NOWHERE);
            byte[] id = isRekeyed ? RowIds.of(location) : row.id();
            ByteBuffer name = ByteBuffer.wrap(isRekeyed ? row.id() : location);
            Entry entry = entryOf(id);
            switch (row.signal()) {
                case LEAVES -> {
                    entry.holders.removeIf(holder -> holder.name().equals(name));
                    entry.count(new Move(name, ByteBuffer.wrap(requireNonNull(row.peer()))), 1);
                }
                case ARRIVED -> entry.count(new Move(ByteBuffer.wrap(requireNonNull(row.peer())), name), -1);
                default -> hear(entry, name, event);
            }
            entry.shown = change(RowMark.of(id), entry.shown, entry.rightRow(), event);
            store(id, entry);
        }
    }

    private void hear(Entry entry, ByteBuffer name, RuntimeEvent event) {
        Holder failure = new Holder(name, null, event.envelope().position().address());
        if (event.row().signal() == RowMark.Signal.REPLAYED && !entry.holders.contains(failure)) {
            return;
        }
        entry.holders.removeIf(holder -> holder.name().equals(name));
        if (event.row().signal() == RowMark.Signal.FAILED) {
            // Without room, its letter can no longer be replayed.
            if (entry.holders.size() < MOST_HOLDERS) {
                entry.holders.add(failure);
            }
        } else if (!event.isDelete()) {
            entry.holders.add(0, new Holder(name, event, ""));
        }
        if (isRekeyed && entry.holders.size() > MOST_HOLDERS) {
            throw new BadValueException("more than " + MOST_HOLDERS
                    + " rows of the table have this key of the sink's, which must tell them apart;"
                    + " to write every change under any key, make a stream with the stage changes");
        }
    }

    private Entry entryOf(byte[] id) {
        Entry entry = new Entry();
        Unpacker in = read(id);
        if (in != null) {
            entry.shown = unpack(in);
            entry.holders = in.list(() -> new Holder(nameIn(in), in.flag() ? entry.shown : unpack(in), in.text()));
            in.list(() -> Map.entry(new Move(nameIn(in), nameIn(in)), in.number()))
                    .forEach(move -> entry.count(move.getKey(), move.getValue()));
        }
        return entry;
    }

    private static ByteBuffer nameIn(Unpacker in) {
        return ByteBuffer.wrap(in.bytes());
    }

    private void store(byte[] id, Entry entry) {
        RuntimeEvent shown = entry.shown;
        write(
                id,
                entry.holders.isEmpty() && entry.moves.isEmpty()
                        ? null
                        : out -> pack(out, shown)
                                .list(entry.holders, holder -> {
                                    boolean isShown =
                                            shown != null && holder.row() != null && shown.isSameRowAs(holder.row());
                                    out.value(holder.name().array()).flag(isShown);
                                    (isShown ? out : pack(out, holder.row())).text(holder.failedAt());
                                })
                                .list(
                                        entry.moves.entrySet(),
                                        move -> out.value(move.getKey().from().array())
                                                .value(move.getKey().to().array())
                                                .number(move.getValue())));
    }
}
