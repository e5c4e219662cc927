package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value in the head of its cell. Those of the busiest keys stay decoded. */
final class StoredValue<T> implements ValueState<T> {
    private static final int SLOTS = 61;
    private static final int LARGEST_KEPT = 512;

    /** It holds for as long as the store gives that very array. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Decoded(byte[] head, Object value) {}

    private final StateDeclaration declaration;
    private final Supplier<Cell> cells;
    private final Class<T> type;
    private final @Nullable Decoded[] recent = new Decoded[SLOTS];

    /** A stage could change an array of bytes that it is given. */
    private final boolean isImmutable;

    StoredValue(StateDeclaration declaration, Supplier<Cell> cells, Class<T> type) {
        this.declaration = declaration;
        this.cells = cells;
        this.type = type;
        this.isImmutable = isImmutable(declaration.type());
    }

    @Override
    public @Nullable T get() {
        Cell cell = cells.get();
        Unpacker content = cell.content();
        if (content == null) {
            return null;
        }
        Decoded known = recent[slotOf(cell)];
        return type.cast(
                known != null && known.head() == cell.head() ? known.value() : keep(cell, declaration.read(content)));
    }

    @Override
    public void set(T value) {
        Cell cell = cells.get();
        Object checked = requireNonNull(declaration.checked(declaration.type(), value));
        cell.write(out -> declaration.writeChecked(out, checked));
        keep(cell, checked);
    }

    @Override
    public void clear() {
        cells.get().clear();
    }

    private Object keep(Cell cell, Object value) {
        byte[] head = requireNonNull(cell.head());
        if (isImmutable && head.length <= LARGEST_KEPT) {
            recent[slotOf(cell)] = new Decoded(head, value);
        }
        return value;
    }

    private static int slotOf(Cell cell) {
        return Math.floorMod(cell.hashOfKey(), SLOTS);
    }

    /** JSON is left out, since its numbers may read back as other classes. */
    private static boolean isImmutable(DataType type) {
        return switch (type.getKind()) {
            case BYTES, JSON -> false;
            case ARRAY, MAP -> isImmutable(type.getElement());
            case STRUCT -> type.getFields().getAttrs().stream().allMatch(field -> isImmutable(field.getType()));
            default -> true;
        };
    }
}
