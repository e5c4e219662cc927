package dev.stagecraft.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The logic of a {@link Stage}. Only {@link #processEvent} must be written.
 *
 * <p>The host makes one instance for each step and input partition. Calls on an instance never overlap, though they may
 * come from different threads, and the thread's context class loader is the plugin's.
 *
 * <p>The unit of work is one source record through all the steps that it reaches. If any of them throws, everything
 * that the record gave is discarded, and what follows depends on the exception:
 *
 * <ul>
 *   <li>{@link TransientException}: the record is tried again for a while, and then the run stops.
 *   <li>{@link ConfigurationException}, or an {@link Error}: the run stops.
 *   <li>Any other: the record is bad, and goes to the error policy.
 * </ul>
 *
 * <p>This interface grows by default methods only.
 */
public interface EventProcessor {
    /**
     * Declares what the annotation cannot: outputs that depend on the input or the options, state, timers, tables
     * and publishers. Called before the run on a throwaway instance, which gets no other call. It must write nothing,
     * since {@code validate} calls it too.
     *
     * @throws Exception reported as a problem of the step
     */
    default void plan(PlanContext plan) throws Exception {}

    /**
     * Prepares the instance. Called once, before the first event.
     *
     * @param context valid until {@link #close} returns
     * @param config the step's {@code with:} as text; nested keys are joined by dots, as in {@code cache.size} and
     *     {@code keys.0}
     * @throws Exception stops the run
     */
    default void init(ProcessorContext context, Map<String, String> config) throws Exception {}

    /**
     * Handles one event. To give more than one, use {@link ProcessorContext#emit}.
     *
     * @return the event to pass on, after any that were emitted, or null for none. Returning {@code event} itself passes
     *     it on unchanged.
     * @throws Exception fails the record
     */
    @Nullable
    Event processEvent(Event event) throws Exception;

    /**
     * Called when every event that one record gave has passed this stage, if there was any. It may emit; its outputs
     * inherit from the last of those events.
     *
     * @throws Exception fails the record
     */
    default void onRecordEnd() throws Exception {}

    /**
     * Called when a record that reached this stage fails at any step, also before it is tried again. Forget whatever was
     * buffered for it.
     *
     * @throws Exception stops the run
     */
    default void onRecordAbort() throws Exception {}

    /**
     * Called between records, for a {@linkplain Timers timer} that is due. It may emit. Its outputs have the timer's key
     * and time, and those attributes that are parts of the partition key. Each goes on as a record of its own.
     *
     * <p>Timers fire in the order of their times, and then of their keys. When a pipeline's files end, all that are set
     * fire.
     *
     * @throws Exception undoes the call, and the timer goes to the error policy
     */
    default void onTimer(Timer timer) throws Exception {}

    /**
     * Called between records, before the host commits its input. Make everything written so far durable. It cannot emit
     * or send.
     *
     * @throws TransientException to be called again after a wait; keep what is not yet written
     * @throws Exception stops the run, and nothing is committed
     */
    default void flush() throws Exception {}

    /**
     * Releases what {@link #init} took. Called once, also after {@code init} threw.
     *
     * @throws Exception stops the run as a failure, once the other stages are closed too
     */
    default void close() throws Exception {}
}
