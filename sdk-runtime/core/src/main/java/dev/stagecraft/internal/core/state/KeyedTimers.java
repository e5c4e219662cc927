package dev.stagecraft.internal.core.state;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.Timers;
import dev.stagecraft.internal.core.events.Envelope;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The timers of one instance of a step. Times are in nanoseconds. */
public final class KeyedTimers implements Timers {
    /** A timer that is due, with the bytes of its partition key. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Due(TimeDomain domain, long time, byte[] key) {}

    private final PendingWrites store;
    private final KeyedState state;
    private final EventClock eventClock;
    private final Clock wallClock;
    private final Map<TimeDomain, TimerQueue> queues = new EnumMap<>(TimeDomain.class);
    private final Map<TimeDomain, Long> lastAtTheEnd = new EnumMap<>(TimeDomain.class);

    public KeyedTimers(
            PendingWrites store, KeyedState state, Set<TimeDomain> domains, EventClock eventClock, Clock wallClock) {
        this.store = store;
        this.state = state;
        this.eventClock = eventClock;
        this.wallClock = wallClock;
        domains.forEach(domain -> queues.put(
                domain,
                store.store()
                        .timers(
                                domain == TimeDomain.EVENT_TIME
                                        ? TimerQueue.Kind.EVENT_TIME
                                        : TimerQueue.Kind.WALL_CLOCK)));
    }

    @Override
    public void set(TimeDomain domain, Instant time) {
        store.addTimer(queueOf(domain), new TimerQueue.Entry(Envelope.nanosOf(time), state.key(), ""));
    }

    @Override
    public void cancel(TimeDomain domain, Instant time) {
        store.removeTimer(queueOf(domain), new TimerQueue.Entry(Envelope.nanosOf(time), state.key(), ""));
    }

    @Override
    public Instant eventTime() {
        queueOf(TimeDomain.EVENT_TIME);
        return Instant.EPOCH.plusNanos(eventClock.time());
    }

    /** Removes and gives the next timer that is due, those of event time first. Only between records. */
    public @Nullable Due takeDue() {
        Due due = takeDue(TimeDomain.EVENT_TIME);
        return due != null ? due : takeDue(TimeDomain.WALL_CLOCK);
    }

    private @Nullable Due takeDue(TimeDomain domain) {
        TimerQueue queue = queues.get(domain);
        TimerQueue.Entry due = queue == null
                ? null
                : queue.firstDueBy(Math.max(now(domain), lastAtTheEnd.getOrDefault(domain, Long.MIN_VALUE)));
        if (due == null) {
            return null;
        }
        requireNonNull(queue).remove(due);
        if (domain == TimeDomain.EVENT_TIME) {
            eventClock.reach(due.time());
        }
        return new Due(domain, due.time(), due.key());
    }

    /**
     * Makes every timer that is set due. Later ones that those go on to set are not, or a repeating timer would never end.
     *
     * @param delay by how much one of event time may still be later, as for a group that the last row opens
     */
    public void endOfInput(Duration delay) {
        queues.forEach((domain, queue) -> {
            long latest = queue.latest();
            long room = domain == TimeDomain.EVENT_TIME && latest != Long.MIN_VALUE ? delay.toNanos() : 0;
            lastAtTheEnd.put(domain, Math.min(latest, Long.MAX_VALUE - room) + room);
        });
    }

    /** Whether a timer is set. Only between records. */
    public boolean isAnySet() {
        return queues.values().stream().anyMatch(queue -> queue.firstDueBy(Long.MAX_VALUE) != null);
    }

    /** When a timer may next be due without more input, in milliseconds; {@link Long#MAX_VALUE} for never. */
    public long nextDue() {
        if (earliest(TimeDomain.EVENT_TIME) <= eventClock.time()) {
            return 0;
        }
        return earliest(TimeDomain.WALL_CLOCK) != Long.MAX_VALUE
                ? TimeUnit.NANOSECONDS.toMillis(earliest(TimeDomain.WALL_CLOCK))
                : Long.MAX_VALUE;
    }

    /** {@link Long#MAX_VALUE} if none is set. Only between records. */
    public long earliest(TimeDomain domain) {
        TimerQueue queue = queues.get(domain);
        return queue == null ? Long.MAX_VALUE : queue.earliest();
    }

    private long now(TimeDomain domain) {
        return domain == TimeDomain.EVENT_TIME ? eventClock.time() : Envelope.nanosOf(wallClock.instant());
    }

    private TimerQueue queueOf(TimeDomain domain) {
        TimerQueue queue = queues.get(domain);
        if (queue == null) {
            throw new IllegalStateException("the stage must declare plan.timers(TimeDomain." + domain + ")");
        }
        return queue;
    }
}
