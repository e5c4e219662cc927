package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ListState;
import dev.stagecraft.api.MapState;
import dev.stagecraft.api.SortedState;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import java.time.Clock;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The keyed state of one instance of a step, and the partition key in hand. */
public final class KeyedState {
    private final PendingWrites store;
    private final Map<String, StateDeclaration> declarations;
    private final Clock clock;
    private final TimerQueue sweeps;
    private byte @Nullable [] key;

    public KeyedState(PendingWrites store, Map<String, StateDeclaration> declarations, Clock clock) {
        this.store = store;
        this.declarations = declarations;
        this.clock = clock;
        this.sweeps = store.store().timers(TimerQueue.Kind.SWEEP);
    }

    public void select(byte @Nullable [] partitionKey) {
        key = partitionKey;
    }

    public <T> ValueState<T> value(String name, Class<T> type) {
        StateDeclaration declaration = declared(name, StateDeclaration.Kind.VALUE);
        return new StoredValue<>(declaration, cellsOf(declaration), type);
    }

    public <T> ListState<T> list(String name, Class<T> type) {
        StateDeclaration declaration = declared(name, StateDeclaration.Kind.LIST);
        return new StoredList<>(declaration, cellsOf(declaration), type);
    }

    public <K, V> MapState<K, V> map(String name, Class<K> keyType, Class<V> valueType) {
        StateDeclaration declaration = declared(name, StateDeclaration.Kind.MAP);
        return new StoredMap<>(declaration, cellsOf(declaration), keyType, valueType);
    }

    public <K, V> SortedState<K, V> sorted(String name, Class<K> keyType, Class<V> valueType) {
        StateDeclaration declaration = declared(name, StateDeclaration.Kind.SORTED_MAP);
        return new StoredSortedMap<>(declaration, cellsOf(declaration), keyType, valueType);
    }

    /** When {@link #sweep} may next have work, in milliseconds; {@link Long#MAX_VALUE} for never. */
    public long nextSweep() {
        return sweeps.earliest();
    }

    /** Frees the room of one cell that may have expired, and says whether there was one. Only between records. */
    public boolean sweep() {
        TimerQueue.Entry due = sweeps.firstDueBy(clock.millis());
        if (due == null) {
            return false;
        }
        sweeps.remove(due);
        StateDeclaration declaration = requireNonNull(declarations.get(due.state()));
        new Cell(store, sweeps, new StateAddress(due.state(), due.key(), null), declaration, clock.millis())
                .sweepAgain();
        store.commit();
        return true;
    }

    public byte[] key() {
        if (key == null) {
            throw new IllegalStateException(
                    "no key is in hand: state and timers work only during processEvent, onRecordEnd and onTimer");
        }
        return key;
    }

    private Supplier<Cell> cellsOf(StateDeclaration declaration) {

        return () ->
                new Cell(store, sweeps, new StateAddress(declaration.name(), key(), null), declaration, clock.millis());
    }

    private StateDeclaration declared(String name, StateDeclaration.Kind kind) {
        StateDeclaration declaration = requireNonNull(declarations.get(name));
        if (declaration.kind() != kind) {
            throw new IllegalArgumentException("the state \"%s\" was declared as a %s"
                    .formatted(name, OptionScalars.choiceOf(declaration.kind().name())));
        }
        return declaration;
    }
}
