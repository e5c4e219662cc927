package dev.stagecraft.internal.core.state;

import dev.stagecraft.api.ListState;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.List;
import java.util.function.Supplier;

/** A list whose elements are the items of its cell, by position. */
record StoredList<T>(StateDeclaration declaration, Supplier<Cell> cells, Class<T> type) implements ListState<T> {
    @Override
    public void add(T element) {
        Cell cell = cells.get();
        long size = cell.size();
        cell.putItem(
                new Packer().sortable(size).toBytes(),
                declaration
                        .write(declaration.start(StoredForm.STATE_ITEM), element)
                        .toBytes());
        cell.resize(size + 1);
    }

    @Override
    public long size() {
        return cells.get().size();
    }

    @Override
    public List<T> elements() {
        return cells.get().items().stream()
                .map(item -> type.cast(declaration.read(Unpacker.versioned(StoredForm.STATE_ITEM, item.getValue()))))
                .toList();
    }

    @Override
    public void clear() {
        cells.get().clear();
    }
}
