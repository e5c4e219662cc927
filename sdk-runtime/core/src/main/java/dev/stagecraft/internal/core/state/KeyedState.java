package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ListState;
import dev.stagecraft.api.MapState;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.stored.Packer;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The keyed state of one instance of a step, and the partition key in hand. */
public final class KeyedState {
    private final PendingWrites store;
    private final Map<String, StateDeclaration> declarations;
    private final Clock clock;
    private final Schedule sweeps;
    private byte @Nullable [] key;

    /** @param engine null where the store keeps the sweeps too */
    public KeyedState(
            PendingWrites store,
            Map<String, StateDeclaration> declarations,
            Clock clock,
            @Nullable EngineMemory engine) {
        this.store = store;
        this.declarations = declarations;
        this.clock = clock;
        this.sweeps = engine == null
                ? new TimerQueue(store, Region.SWEEPS)
                : new EngineSchedule(store, engine, KeyedState::alarmOf, () -> Long.MIN_VALUE);
    }

    private static Alarm alarmOf(Schedule.Due sweep) {
        return new Alarm(
                TimeDomain.WALL_CLOCK, TimeUnit.MILLISECONDS.toNanos(sweep.time()), Cell.stateOf(sweep.subject()));
    }

    /** Makes a sweep due that an engine has kept. */
    public void ring(Alarm sweep, byte[] partitionKey) {
        ((EngineSchedule) sweeps)
                .ring(TimeUnit.NANOSECONDS.toMillis(sweep.time()), Cell.headKeyOf(sweep.state(), partitionKey));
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
        return new StoredList<>(declaration, cellsOf(declaration), store, type);
    }

    public <K, V> MapState<K, V> map(String name, Class<K> keyType, Class<V> valueType) {
        StateDeclaration declaration = declared(name, StateDeclaration.Kind.MAP);
        return new StoredMap<>(declaration, cellsOf(declaration), store, keyType, valueType);
    }

    /** When {@link #sweep} may next have work, in milliseconds; {@link Long#MAX_VALUE} for never. */
    public long nextSweep() {
        return sweeps.earliest();
    }

    /** Frees the room of one cell that may have expired, and says whether there was one. Only between records. */
    public boolean sweep() {
        Schedule.Due due = sweeps.firstDueBy(clock.millis());
        if (due == null) {
            return false;
        }
        sweeps.cancel(due.time(), due.subject());
        StateDeclaration declaration = requireNonNull(declarations.get(Cell.stateOf(due.subject())));
        new Cell(store, sweeps, due.subject(), declaration, clock.millis()).sweepAgain();
        store.commit();
        return true;
    }

    byte[] key() {
        if (key == null) {
            throw new IllegalStateException(
                    "no key is in hand: state and timers work only during processEvent, onRecordEnd and onTimer");
        }
        return key;
    }

    private Supplier<Cell> cellsOf(StateDeclaration declaration) {
        byte[] prefix = Region.HEADS.key().text(declaration.name()).toBytes();
        return () ->
                new Cell(store, sweeps, new Packer().raw(prefix).raw(key()).toBytes(), declaration, clock.millis());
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
