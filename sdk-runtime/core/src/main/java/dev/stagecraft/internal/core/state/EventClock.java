package dev.stagecraft.internal.core.state;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * How far event time has come for one instance of a step. A <em>lane</em> is one upstream task. The clock follows the
 * slowest lane, so that a partition which is read later than another does not make its events late.
 */
public final class EventClock {
    /** The lane of events that say nothing about progress, such as replayed dead letters. */
    public static final String NO_LANE = "";

    private static final long NEVER = Long.MIN_VALUE;
    private static final long NANOS_IN_A_MILLI = 1_000_000;

    /** One mistyped year must not make every later event late. */
    private static final long MAX_MILLIS_AHEAD = Duration.ofDays(1).toMillis();

    private static final class Lane {
        long time = NEVER;
        long heardAt;
        boolean quiet;
    }

    private final ByteStore store;
    private final long quietAfterMillis;
    private final Map<String, Lane> lanes = new HashMap<>();
    private long time = NEVER;
    private long latestEvent = NEVER;
    private long lastHeardAt;

    /** @param expected the lanes to wait for, until they prove quiet */
    public EventClock(ByteStore store, Collection<String> expected, Duration quietAfter, long now) {
        this.store = store;
        this.quietAfterMillis = quietAfter.toMillis();
        this.lastHeardAt = now;
        expected.forEach(name -> laneOf(name).heardAt = now);
        byte[] stored = store.get(Region.EVENT_CLOCK.prefix());
        if (stored != null) {
            Unpacker in = Unpacker.versioned(StoredForm.EVENT_TIME, stored);
            time = in.number();
            latestEvent = in.number();
        }
    }

    /** In nanoseconds. */
    public long time() {
        return time;
    }

    /** @throws BadValueException for a time that would close every window */
    public static void refuseFarFuture(long eventTime, long now) {
        // A test's clock may stand long before the times of its events.
        if (eventTime / NANOS_IN_A_MILLI - Math.max(now, System.currentTimeMillis()) > MAX_MILLIS_AHEAD) {
            throw new BadValueException(
                    "_time", Instant.EPOCH.plusNanos(eventTime) + " is more than a day ahead of the clock");
        }
    }

    /** Takes in the time of an event whose record has passed. */
    public void observe(String laneName, long eventTime, long now) {
        if (laneName.equals(NO_LANE)) {
            return;
        }
        Lane lane = laneOf(laneName);
        boolean maySetThePace = lane.time <= time || lane.quiet;
        lane.time = Math.max(lane.time, eventTime);
        lane.heardAt = now;
        lane.quiet = false;
        lastHeardAt = now;
        moveTo(maySetThePace ? slowestLane().orElse(time) : time, Math.max(latestEvent, eventTime));
    }

    /**
     * Stops waiting for lanes that had nothing to say. When all are quiet, event time goes on from the latest event as
     * the wall clock does.
     *
     * @param caughtUpTo a wall-clock time such that all earlier input has been processed
     */
    public void noteQuiet(long caughtUpTo) {
        lanes.values().forEach(lane -> lane.quiet |= caughtUpTo >= lane.heardAt + quietAfterMillis);
        OptionalLong slowest = slowestLane();
        if (slowest.isPresent()) {
            moveTo(slowest.getAsLong(), latestEvent);
        } else if (latestEvent != NEVER && caughtUpTo >= lastHeardAt + quietAfterMillis) {
            moveTo(latestEvent + (caughtUpTo - lastHeardAt) * NANOS_IN_A_MILLI, latestEvent);
        }
    }

    /** For an engine's watermarks, and the end of the input, where event time jumps from one timer to the next. */
    public void reach(long newTime) {
        moveTo(newTime, latestEvent);
    }

    private OptionalLong slowestLane() {
        return lanes.values().stream()
                .filter(lane -> !lane.quiet)
                .mapToLong(lane -> lane.time)
                .min();
    }

    private Lane laneOf(String name) {
        return lanes.computeIfAbsent(name, unused -> new Lane());
    }

    private void moveTo(long newTime, long newLatestEvent) {
        if (newTime > time || newLatestEvent > latestEvent) {
            time = Math.max(time, newTime);
            latestEvent = newLatestEvent;
            store.put(
                    Region.EVENT_CLOCK.prefix(),
                    Packer.versioned(StoredForm.EVENT_TIME)
                            .number(time)
                            .number(latestEvent)
                            .toBytes());
        }
    }
}
