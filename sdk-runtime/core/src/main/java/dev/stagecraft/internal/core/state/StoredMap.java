package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.MapState;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A map whose entries are the items of its cell, by key. */
record StoredMap<K, V>(StateDeclaration declaration, Supplier<Cell> cells, Class<K> keyType, Class<V> valueType)
        implements MapState<K, V> {
    @Override
    public @Nullable V get(K key) {
        byte[] stored = cells.get().item(itemKey(key));
        return stored == null ? null : valueOf(stored);
    }

    @Override
    public void put(K key, V value) {
        cells.get()
                .setEntry(
                        itemKey(key),
                        declaration
                                .write(declaration.start(StoredForm.STATE_ITEM), value)
                                .toBytes());
    }

    @Override
    public boolean remove(K key) {
        return cells.get().removeEntry(itemKey(key));
    }

    @Override
    public long size() {
        return cells.get().size();
    }

    @Override
    public List<Map.Entry<K, V>> entries() {
        return cells.get().items().stream()
                .map(item -> Map.entry(
                        keyType.cast(requireNonNull(new Unpacker(item.getKey(), 0).value(declaredKeyType()))),
                        valueOf(item.getValue())))
                .toList();
    }

    @Override
    public void clear() {
        cells.get().clear();
    }

    private byte[] itemKey(K key) {
        return new Packer().key(declaration.checked(declaredKeyType(), key)).toBytes();
    }

    private V valueOf(byte[] stored) {
        return valueType.cast(declaration.read(Unpacker.versioned(StoredForm.STATE_ITEM, stored)));
    }

    private DataType declaredKeyType() {
        return requireNonNull(declaration.keyType());
    }
}
