package dev.stagecraft.internal.core.state;

import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What one state holds for one partition key: a head, and for a list or a map its items, each under a key of its own.
 * The head says when the cell was last written, and holds the value or the number of items.
 */
final class Cell {
    private static final long NO_SWEEP = 0;

    private final PendingWrites store;
    private final TimerQueue sweeps;
    private final StateAddress address;
    private final StateDeclaration declaration;

    private final long now;
    private long sweepAt = NO_SWEEP;
    private long writtenAt;
    private byte @Nullable [] head;
    private @Nullable Unpacker content;

    /** Reads the head, and clears the cell if it has expired. */
    Cell(PendingWrites store, TimerQueue sweeps, StateAddress address, StateDeclaration declaration, long now) {
        this.store = store;
        this.sweeps = sweeps;
        this.address = address;
        this.declaration = declaration;

        this.now = now;
        this.head = store.get(address);
        if (head != null) {
            content = Unpacker.versioned(StoredForm.STATE_HEAD, head);
            writtenAt = content.number();
            sweepAt = content.number();
            Duration expiry = declaration.expiry();
            if (expiry != null && now - writtenAt >= expiry.toMillis()) {
                clear();
            }
        }
    }

    /** The array that the store holds, which each write replaces; null for an empty cell. */
    byte @Nullable [] head() {
        return head;
    }

    int hashOfKey() {
        return Arrays.hashCode(address.key());
    }

    /** The rest of the head, to be read once; null for an empty cell. */
    @Nullable
    Unpacker content() {
        return content;
    }

    /** Replaces the head. A sweep that is set stays where it is, and sets the next when it finds the cell in use. */
    void write(UnaryOperator<Packer> rest) {
        Duration expiry = declaration.expiry();
        if (expiry != null && sweepAt == NO_SWEEP) {
            sweepAt = now + expiry.toMillis();
            store.addTimer(sweeps, sweep());
        }
        head = rest.apply(declaration.start(StoredForm.STATE_HEAD).number(now).number(sweepAt))
                .toBytes();
        store.put(address, head);
    }

    /** For a sweep that found the cell in use. */
    void sweepAgain() {
        if (head != null) {
            int restStart = Packer.versioned(StoredForm.STATE_HEAD)
                    .number(writtenAt)
                    .number(sweepAt)
                    .toBytes()
                    .length;
            Duration expiry = declaration.expiry();
            sweepAt = expiry == null ? NO_SWEEP : writtenAt + expiry.toMillis();
            if (sweepAt != NO_SWEEP) {
                store.addTimer(sweeps, sweep());
            }
            store.put(
                    address,
                    Packer.versioned(StoredForm.STATE_HEAD)
                            .number(writtenAt)
                            .number(sweepAt)
                            .raw(Arrays.copyOfRange(head, restStart, head.length))
                            .toBytes());
        }
    }

    /** For a list or a map: reads the head. */
    long size() {
        return content == null ? 0 : content.number();
    }

    /** The number of items that the head of a list or a map gives. */
    static long sizeIn(byte @Nullable [] head) {
        if (head == null) {
            return 0;
        }
        Unpacker in = Unpacker.versioned(StoredForm.STATE_HEAD, head);
        in.number();
        in.number();
        return in.number();
    }

    void resize(long size) {
        if (size == 0) {
            clear();
        } else {
            write(out -> out.number(size));
        }
    }

    byte @Nullable [] item(byte[] key) {
        return store.get(address.withItem(key));
    }

    /** Adds or replaces an entry of a map. */
    void setEntry(byte[] key, byte[] value) {
        boolean isNew = item(key) == null;
        putItem(key, value);
        resize(size() + (isNew ? 1 : 0));
    }

    /** Says whether the map held it. */
    boolean removeEntry(byte[] key) {
        boolean held = item(key) != null;
        if (held) {
            putItem(key, null);
            resize(size() - 1);
        }
        return held;
    }

    /** @param value null to delete */
    void putItem(byte[] key, byte @Nullable [] value) {
        store.put(address.withItem(key), value);
    }

    Collection<Map.Entry<byte[], byte[]>> items() {
        return content == null || declaration.kind() == StateDeclaration.Kind.VALUE
                ? List.of()
                : store.itemsOf(address);
    }

    List<Map.Entry<byte[], byte[]>> itemsAfter(byte[] key, int limit) {
        return content == null ? List.of() : store.itemsAfter(address, key, limit);
    }

    private TimerQueue.Entry sweep() {
        return new TimerQueue.Entry(sweepAt, address.key(), address.state());
    }

    void clear() {
        if (content != null) {
            items().forEach(item -> putItem(item.getKey(), null));
            store.put(address, null);
            if (sweepAt != NO_SWEEP) {
                store.removeTimer(sweeps, sweep());
            }
        }
        head = null;
        content = null;
        sweepAt = NO_SWEEP;
    }
}
