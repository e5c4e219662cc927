package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.SortedState;
import dev.stagecraft.api.Struct;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.SortKeys;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A map whose entries are the items of its cell, under bytes that sort as their keys do. An item holds its key too. */
record StoredSortedMap<K, V>(StateDeclaration declaration, Supplier<Cell> cells, Class<K> keyType, Class<V> valueType)
        implements SortedState<K, V> {
    private static final byte[] BEFORE_ALL = {StateAddress.SORTED};

    @Override
    public @Nullable V get(K key) {
        Object checked = checked(key);
        Cell cell = cells.get();
        byte[] stored = cell.content() == null ? null : cell.item(itemKey(checked));
        return stored == null ? null : entryOf(stored).getValue();
    }

    @Override
    public void put(K key, V value) {
        Object checked = checked(key);
        cells.get()
                .setEntry(
                        itemKey(checked),
                        declaration
                                .write(declaration.start(StoredForm.STATE_ITEM).value(checked), value)
                                .toBytes());
    }

    @Override
    public boolean remove(K key) {
        return cells.get().removeEntry(itemKey(checked(key)));
    }

    @Override
    public long size() {
        return cells.get().size();
    }

    @Override
    public List<Map.Entry<K, V>> entries() {
        return after(null, Integer.MAX_VALUE);
    }

    @Override
    public List<Map.Entry<K, V>> after(@Nullable K key, int limit) {
        Cell cell = cells.get();
        // Never more than there are, so that a read does not go on through what was deleted behind them.
        int most = (int) Math.min(limit, cell.size());
        if (most == 0) {
            return List.of();
        }
        List<Map.Entry<K, V>> found = new ArrayList<>();
        for (var item : cell.itemsAfter(key == null ? BEFORE_ALL : itemKey(checked(key)), most)) {
            found.add(entryOf(item.getValue()));
        }
        return Collections.unmodifiableList(found);
    }

    @Override
    public void clear() {
        cells.get().clear();
    }

    private Object checked(K key) {
        return requireNonNull(declaration.checked(requireNonNull(declaration.keyType()), key));
    }

    private byte[] itemKey(Object key) {
        SortKeys sorted = new SortKeys();
        if (key instanceof Struct fields) {
            for (int i = 0; i < fields.getSpec().getNoAttrs(); i++) {
                sorted.add(
                        fields.get(i),
                        declaration
                                .descending()
                                .contains(fields.getSpec().getAttr(i).getName()));
            }
        } else {
            sorted.add(key, false);
        }
        return new Packer().raw(BEFORE_ALL).raw(sorted.toBytes()).toBytes();
    }

    private Map.Entry<K, V> entryOf(byte[] stored) {
        Unpacker in = Unpacker.versioned(StoredForm.STATE_ITEM, stored);
        K key = keyType.cast(requireNonNull(in.value(requireNonNull(declaration.keyType()))));
        return Map.entry(key, valueType.cast(declaration.read(in)));
    }
}
