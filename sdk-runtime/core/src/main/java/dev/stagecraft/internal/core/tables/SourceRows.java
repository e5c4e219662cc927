package dev.stagecraft.internal.core.tables;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.DeferredWork;
import dev.stagecraft.internal.core.operators.KeyedStep;
import dev.stagecraft.internal.core.operators.RecordRunner;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.sources.SourceTable;
import dev.stagecraft.internal.core.state.KeyedState;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rows of a source, and fills in what a change did not capture. A row is hidden while a failed change of it is
 * outstanding: until that is replayed, or a later change makes it void.
 */
final class SourceRows extends StoringKeeper implements DeferredWork {
    /** Beyond these the earliest are void, so that a row which always fails takes bounded room. */
    private static final int MOST_FAILURES = 100;

    /** What is known of one row. */
    private static final class Entry {
        /** Null once it is deleted. */
        @Nullable
        RuntimeEvent row;

        /** The topic and partition of the last change that was applied. */
        String channel = "";

        long offset;

        /** The addresses of the changes that have failed since. */
        List<String> failures = new ArrayList<>();

        /** Then the entry outlives the row, so that a letter cannot bring it back. */
        boolean hasFailed;

        /** Then a deleted row is kept for a while, as a connector that restarts may send the partial change again. */
        boolean hadPartialChange;

        @Nullable
        RuntimeEvent shown() {
            return failures.isEmpty() ? row : null;
        }
    }

    private final boolean fillsWithNull;

    /** The position of the undeclared columns of change data; -1 for none. */
    private final int rest;

    private final KeyedState state;
    private final ValueState<byte[]> deleted;

    SourceRows(PlannedStep step, ChainContext chain) {
        super(step, chain);
        SourceTable table =
                requireNonNull(chain.plan().sourceTables().get(step.role().root()));
        this.fillsWithNull = table.fillsWithNull();
        EventSpec spec = step.input().upstream().spec();
        this.rest = IntStream.range(0, spec.getNoAttrs())
                .filter(i -> table.isChangeData() && spec.getAttr(i).isRest())
                .findFirst()
                .orElse(-1);
        this.state =
                new KeyedState(writes, step.state().states(), chain.runtime().clock());
        this.deleted = state.value(PlannedStep.DELETED_ROWS, byte[].class);
    }

    @Override
    @Nullable
    RuntimeEvent rowOf(byte[] id) {
        return entryOf(id).shown();
    }

    @Override
    void take(List<RuntimeEvent> changes) {
        RuntimeEvent previous = null;
        for (RuntimeEvent change : changes) {
            byte[] id = change.row().id();
            state.select(KeyedStep.bytesOf(new Object[] {id}));
            Entry entry = entryOf(id);
            RuntimeEvent old = entry.shown();
            RuntimeEvent stored =
                    change.row().signal() == RowMark.Signal.REKEYED && previous != null ? previous : entry.row;
            previous = old;
            if (change.row().signal() == RowMark.Signal.FAILED) {
                noteFailure(entry, change);
            } else if (!isVoid(entry, change)) {
                apply(entry, change, stored);
            }
            RuntimeEvent shown = change(RowMark.of(id), old, entry.shown(), change);
            entry.row = shown == null ? entry.row : shown;
            store(id, entry);
        }
    }

    private static void noteFailure(Entry entry, RuntimeEvent change) {
        entry.hasFailed = true;
        entry.failures.add(change.envelope().position().address());
        if (entry.failures.size() > MOST_FAILURES) {
            entry.failures.remove(0);
            entry.row = null;
        }
    }

    /** A letter whose key could not be read has left no failure here, so its offset has to tell. */
    private static boolean isVoid(Entry entry, RuntimeEvent change) {
        RecordPosition position = change.envelope().position();
        return change.row().signal() == RowMark.Signal.REPLAYED
                && !entry.failures.contains(position.address())
                && !(entry.failures.isEmpty()
                        && (entry.channel.isEmpty()
                                || (entry.channel.equals(channelOf(position)) && entry.offset < position.offset())));
    }

    /** @param stored the row that the change is of, under this key or its old one */
    private void apply(Entry entry, RuntimeEvent change, @Nullable RuntimeEvent stored) {
        RecordPosition position = change.envelope().position();
        int own = change.row().signal() == RowMark.Signal.REPLAYED ? entry.failures.indexOf(position.address()) : -1;
        List<String> earlier = entry.failures.subList(0, own < 0 ? entry.failures.size() : own);
        if (!change.isDelete()) {
            entry.row = completed(withUndeclaredOf(stored, change), stored, entry, earlier);
        } else if (entry.row != null) {
            if (entry.hadPartialChange) {
                deleted.set(
                        form.pack(Packer.versioned(StoredForm.ROW), entry.row).toBytes());
            }
            entry.row = null;
        }
        entry.failures.subList(0, own < 0 ? entry.failures.size() : own + 1).clear();
        entry.channel = channelOf(position);
        entry.offset = position.offset();
    }

    /** An update may leave out undeclared columns too. */
    private RuntimeEvent withUndeclaredOf(@Nullable RuntimeEvent stored, RuntimeEvent change) {
        if (rest < 0
                || stored == null
                || change.row().signal() == RowMark.Signal.INSERTED
                || !(stored.get(rest) instanceof Map<?, ?> earlier)) {
            return change;
        }
        Map<Object, @Nullable Object> all = new LinkedHashMap<>(earlier);
        if (change.get(rest) instanceof Map<?, ?> captured) {
            all.putAll(captured);
        }
        @Nullable Object[] values = change.copyOfValues(change.getSpec().getNoAttrs());
        values[rest] = Collections.unmodifiableMap(all);
        return new RuntimeEvent(change.getSpec(), values, change.envelope());
    }

    private RuntimeEvent completed(
            RuntimeEvent change, @Nullable RuntimeEvent stored, Entry entry, List<String> earlierFailures) {
        EventSpec spec = change.getSpec();
        if (!change.hasAbsent()) {
            return change;
        }
        int[] absent =
                IntStream.range(0, spec.getNoAttrs()).filter(change::isAbsent).toArray();
        String column = spec.getAttr(absent[0]).getName();
        if (!earlierFailures.isEmpty()) {
            throw new BadValueException(
                    column,
                    "the change did not capture this column, and the row's change at " + earlierFailures.get(0)
                            + " has failed; replay that first");
        }
        RowMark.Signal signal = change.row().signal();
        RuntimeEvent base = stored == null && signal == RowMark.Signal.NONE ? lastDeleted() : stored;
        if (base == null && signal == RowMark.Signal.REKEYED && step.isShuffled()) {
            throw new BadValueException(
                    column,
                    "the change gives the row another key and did not capture this column, and the old row is in another partition;"
                            + " have such changes capture every column, or partition the topic by table and give the source shuffle: never");
        }
        if (base == null && !fillsWithNull) {
            throw new BadValueException(
                    column,
                    "the change did not capture this column, and the table has no such row to take it from;"
                            + " read the topic from a snapshot on, or set whenAbsent: null on the source");
        }
        entry.hadPartialChange = true;
        @Nullable Object[] values = change.copyOfValues(spec.getNoAttrs());
        for (int i : absent) {
            values[i] = base == null ? ValueCheck.check(spec.getAttr(i), null) : base.get(i);
        }
        return new RuntimeEvent(spec, values, change.envelope());
    }

    private @Nullable RuntimeEvent lastDeleted() {
        byte[] stored = deleted.get();
        return stored == null ? null : form.unpack(Unpacker.versioned(StoredForm.ROW, stored));
    }

    private static String channelOf(RecordPosition position) {
        return position.topic() + ":" + position.partition();
    }

    /** @param in at what follows an entry's row */
    static List<String> failuresIn(Unpacker in) {
        return entryAfter(null, in).failures;
    }

    private Entry entryOf(byte[] id) {
        Unpacker in = read(id);
        return in == null ? new Entry() : entryAfter(unpack(in), in);
    }

    private static Entry entryAfter(@Nullable RuntimeEvent row, Unpacker in) {
        Entry entry = new Entry();
        entry.row = row;
        entry.channel = in.text();
        entry.offset = in.number();
        entry.failures = in.list(in::text);
        entry.hasFailed = in.flag();
        entry.hadPartialChange = in.flag();
        return entry;
    }

    private void store(byte[] id, Entry entry) {
        write(
                id,
                entry.row == null && !entry.hasFailed
                        ? null
                        : out -> pack(out, entry.row)
                                .text(entry.channel)
                                .number(entry.offset)
                                .list(entry.failures, out::text)
                                .flag(entry.hasFailed)
                                .flag(entry.hadPartialChange));
    }

    @Override
    public long nextDue() {
        return state.nextSweep();
    }

    @Override
    public boolean runDue(RecordRunner records) {
        return state.sweep();
    }

    @Override
    public long doneThrough() {
        return Long.MAX_VALUE;
    }

    @Override
    public void finish(RecordRunner records, Runnable afterEachPiece) {}
}
