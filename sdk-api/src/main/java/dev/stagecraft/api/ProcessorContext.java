package dev.stagecraft.api;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.util.concurrent.Callable;

/**
 * What a stage at work can ask of the host. Use it only from within the host's calls on the stage, on their thread. The
 * host implements this interface, and it may grow.
 *
 * <p>The <em>event in hand</em> is the one given to {@link EventProcessor#processEvent}, or the last of them during
 * {@link EventProcessor#onRecordEnd}. During {@link EventProcessor#onTimer} the timer takes its place.
 */
public interface ProcessorContext extends StageContext {
    /** The attributes of the main output, with {@code *} spelt out. */
    EventSpec outputSpec();

    /**
     * Starts an event for the main output. It has the key, time, headers, position and delete mark of the event in hand,
     * and the attributes that are carried or computed. The others are null until set.
     *
     * @throws IllegalStateException if no event is in hand
     */
    EventBuilder newEvent();

    /** Like {@link #newEvent()}, for an output that was declared with {@link PlanContext#output(String, EventSpec)}. */
    EventBuilder newEvent(String output);

    /**
     * Passes an event on through the main output. Later steps see it after the current call returns.
     *
     * @throws IllegalStateException if no event is in hand
     */
    void emit(Event event);

    /** Like {@link #emit(Event)}, through a named output. */
    void emit(String output, Event event);

    /** Whether a later step reads the named output. */
    boolean isRead(String output);

    /**
     * Runs an action once the record in hand has passed every step, and never if it fails. A sink adds to its batch here,
     * so that it writes nothing of a bad record. What the action throws stops the run.
     */
    void afterRecord(Runnable action);

    /**
     * Keeps the right to reject the event in hand, until the next {@link EventProcessor#flush} returns. Use the handle only
     * within the host's calls on this instance.
     *
     * @throws IllegalStateException if no event is in hand
     */
    Deferred defer();

    /**
     * Keeps a copy that was replaced, as after a long pause, from overwriting what its successor has written. A sink calls it
     * first in each transaction, with auto-commit off. Once it returns, no later owner of this instance's input can write before
     * the transaction ends. In a replaced copy it does not return: it throws an {@link Error} that the host needs back.
     *
     * <p>An instance may have one such transaction open in a database. Except in PostgreSQL, the host keeps a table
     * {@code stagecraft_fences} there, if it may. Only a run on topics has a fence; elsewhere this does nothing.
     */
    void fence(Connection transaction) throws SQLException;

    /**
     * An object that all instances of this step in the process share, such as a cache or a client. It must be safe for
     * several threads. If it is {@link AutoCloseable}, the host closes it after the last instance that asked for it.
     *
     * @param type identifies the object within the step
     * @param factory called by the first instance that asks
     * @throws Exception what the factory threw
     */
    <T> T shared(Class<T> type, Callable<? extends T> factory) throws Exception;

    /**
     * A state that the stage declared in {@link EventProcessor#plan}. Keep it for reuse.
     *
     * @param type the Java class of its values, as {@link DataType.Kind} lists them
     * @throws IllegalArgumentException if the stage declared none of this name and kind
     */
    <T> ValueState<T> valueState(String name, Class<T> type);

    /** Like {@link #valueState}, for a list. */
    <T> ListState<T> listState(String name, Class<T> elementType);

    /** Like {@link #valueState}, for a map. */
    <K, V> MapState<K, V> mapState(String name, Class<K> keyType, Class<V> valueType);

    /** Like {@link #valueState}, for a sorted map. */
    <K, V> SortedState<K, V> sortedState(String name, Class<K> keyType, Class<V> valueType);

    /**
     * The step's timers. Keep them for reuse.
     *
     * @throws IllegalStateException if the stage {@linkplain PlanContext#timers declared} none
     */
    Timers timers();

    /**
     * A table that the stage {@linkplain PlanContext#table declared}. Keep it for reuse.
     *
     * @throws IllegalArgumentException if it declared none for this topic
     */
    Table table(String topic);

    /** The step's counter of this name, which the host reports. */
    Counter counter(String name);

    /** The wall clock. Tests move it by hand. */
    Clock clock();

    /** Makes events as GoldenGate Stream Analytics stages do. New code uses {@link #newEvent()}. */
    EventFactory getEventFactory();
}
