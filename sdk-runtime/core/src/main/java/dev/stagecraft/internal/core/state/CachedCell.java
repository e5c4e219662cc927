package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What is known of one {@link Cell}: its head, and some of its items or all. Each row that the host keeps is a head alone. */
final class CachedCell {
    private static final int OVERHEAD = 120;

    /** A walk through the store costs more than so many items do, so one walk fetches them all. */
    private static final int MOST_FETCHED = 64;

    private static final byte[] BEFORE_ALL = new byte[0];

    /** Where a head is. */
    record Name(CachedStepStore owner, StateAddress head) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Name name
                    && owner == name.owner
                    && head.isInCellOf(name.head)
                    && Arrays.equals(head.item(), name.head.item());
        }

        @Override
        public int hashCode() {
            int hash = 31 * owner.hashCode() + head.state().hashCode();
            // Keys differ in few bytes, and Java's own factor of 31 would give many the same hash.
            for (byte next : requireNonNullElse(head.item(), head.key())) {
                hash = (hash ^ next) * 0x01000193;
            }
            return hash;
        }
    }

    private enum Form {
        NONE,
        SMALL_CELL,
        OWN_KEYS
    }

    final Name name;

    /** Whether its owner will write it back. */
    boolean isListed;

    /** Whether it was asked for since it came, or since its last turn to leave the cache. */
    boolean isUsedAgain;

    private final CachedEntry head;
    private @Nullable NavigableMap<byte[], CachedEntry> items;
    private List<CachedEntry> changedItems = List.of();

    /** Whether the items here are all that the cell has. Then none of them is null. */
    private boolean isWhole;

    /** How the store has the items. */
    private Form form;

    private boolean isChanged;
    private int voidChanges;
    private long weight;

    private CachedCell(Name name, byte @Nullable [] stored) {
        this.name = name;
        SmallCell small = stored == null || name.head().isOfHost() ? null : SmallCell.read(stored);
        this.head = new CachedEntry(
                requireNonNullElse(name.head().item(), name.head().key()),
                small == null ? stored : small.head(),
                stored != null);
        this.form = stored == null ? Form.NONE : small == null ? Form.OWN_KEYS : Form.SMALL_CELL;
        this.isWhole = form != Form.OWN_KEYS;
        grow(OVERHEAD + head.weight());
        if (small != null) {
            small.items().forEach(item -> add(new CachedEntry(item.getKey(), item.getValue(), false)));
        }
    }

    static CachedCell read(Name name) {
        return new CachedCell(name, name.owner().behind().get(name.head()));
    }

    long weight() {
        return weight;
    }

    byte @Nullable [] head() {
        return head.value;
    }

    void putHead(byte @Nullable [] value) {
        set(head, value);
    }

    byte @Nullable [] item(byte[] key) {
        fetchAllIfAtMost(0);
        CachedEntry item = items == null ? null : items.get(key);
        if (item == null && !isWhole) {
            byte[] stored = store().get(name.head().withItem(key));
            item = add(new CachedEntry(key, stored, stored != null));
        }
        return item == null ? null : item.value;
    }

    void putItem(byte[] key, byte @Nullable [] value) {
        CachedEntry known = items().get(key);
        CachedEntry item = known != null ? known : add(new CachedEntry(key, null, !isWhole));
        if (set(item, value)) {
            changedItems = changedItems.isEmpty() ? new ArrayList<>() : changedItems;
            changedItems.add(item);
        }
        if (value == null && isWhole) {
            // It stays among the changes, ahead of any that sets its key again.
            items().remove(key);
            if (item.isVoid()) {
                dropVoidChanges();
            }
        }
    }

    /** @param after null to begin at the first */
    List<Map.Entry<byte[], byte[]>> itemsAfter(byte @Nullable [] after, int limit) {
        fetchAllIfAtMost(MOST_FETCHED);
        if (!isWhole) {
            writeBack();
            return after == null ? store().itemsOf(name.head()) : store().itemsAfter(name.head(), after, limit);
        }
        List<Map.Entry<byte[], byte[]>> found = new ArrayList<>();
        Iterator<CachedEntry> rest = (after == null ? items() : items().tailMap(after, false))
                .values()
                .iterator();
        while (found.size() < limit && rest.hasNext()) {
            CachedEntry item = rest.next();
            found.add(Map.entry(item.key, requireNonNull(item.value)));
        }
        return found;
    }

    void writeBack() {
        if (!isChanged) {
            return;
        }
        byte[] small = asSmallCell();
        if (small == null) {
            writeEach();
        } else {
            store().put(name.head(), small);
            head.settle(true);
            changedItems.forEach(item -> item.settle(false));
            form = Form.SMALL_CELL;
        }
        for (CachedEntry item : changedItems) {
            if (item.value == null) {
                items().remove(item.key, item);
                grow(-item.weight());
            }
        }
        changedItems = List.of();
        voidChanges = 0;
        isChanged = false;
    }

    /** Null unless it can be stored as one. */
    private byte @Nullable [] asSmallCell() {
        if (form == Form.OWN_KEYS || items == null || head.value == null) {
            return null;
        }
        byte[] small = SmallCell.write(head.value, items.values());
        try {
            if (small != null) {
                store().checkSize(name.head(), small);
            }
            return small;
        } catch (BadValueException e) {
            // Each of its entries has passed that check alone.
            return null;
        }
    }

    private void writeEach() {
        BiConsumer<byte[], byte @Nullable []> itemWriter =
                (key, value) -> store().put(name.head().withItem(key), value);
        if (form == Form.SMALL_CELL) {
            head.set(head.value);
            for (CachedEntry item : items().values()) {
                item.set(item.value);
                item.writeBack(itemWriter);
            }
        }
        head.writeBack((key, value) -> store().put(name.head(), value));
        changedItems.forEach(item -> item.writeBack(itemWriter));
        form = head.value == null && isWhole ? Form.NONE : Form.OWN_KEYS;
    }

    /** A queue's items come and go unwritten, and would otherwise fill the cache. */
    private void dropVoidChanges() {
        if (++voidChanges > changedItems.size() / 2) {
            changedItems.removeIf(item -> {
                grow(item.isVoid() ? -item.weight() : 0);
                return item.isVoid();
            });
            voidChanges = 0;
        }
    }

    private void fetchAllIfAtMost(int most) {
        long size = isWhole ? Long.MAX_VALUE : Cell.sizeIn(head.value);
        if (size <= most) {
            writeBack();
            items().values().forEach(item -> grow(-item.weight()));
            items().clear();
            if (size > 0) {
                store().itemsAfter(name.head(), BEFORE_ALL, (int) size)
                        .forEach(item -> add(new CachedEntry(item.getKey(), item.getValue(), true)));
            }
            isWhole = true;
        }
    }

    private CachedEntry add(CachedEntry item) {
        items().put(item.key, item);
        grow(item.weight());
        return item;
    }

    private boolean set(CachedEntry entry, byte @Nullable [] value) {
        isChanged = true;
        int before = entry.weight();
        boolean isFirst = entry.set(value);
        grow(entry.weight() - before);
        return isFirst;
    }

    private NavigableMap<byte[], CachedEntry> items() {
        if (items == null) {
            items = new TreeMap<>(Arrays::compareUnsigned);
        }
        return items;
    }

    private void grow(long bytes) {
        weight += bytes;
        name.owner().cache().grow(bytes);
    }

    private StepStore store() {
        return name.owner().behind();
    }
}
