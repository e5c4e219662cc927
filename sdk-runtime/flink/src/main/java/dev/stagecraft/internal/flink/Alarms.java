package dev.stagecraft.internal.flink;

import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.internal.core.time.Watermarks;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.KeyContext;
import org.apache.flink.streaming.api.watermark.Watermark;

/** A step's timers in Flink's timer service, which counts milliseconds. Each one's namespace is the whole {@link Alarm}. */
final class Alarms {
    private static final long NANOS_IN_A_MILLI = 1_000_000;

    private record Keyed(Alarm alarm, String key) {}

    private final InternalTimerService<String> service;
    private final KeyContext keys;
    private final NavigableSet<Keyed> left =
            new TreeSet<>(Comparator.comparing((Keyed timer) -> timer.alarm().domain())
                    .thenComparingLong(timer -> timer.alarm().time())
                    .thenComparing(Keyed::key));
    private final Map<TimeDomain, Long> lastAtTheEnd = new EnumMap<>(TimeDomain.class);
    private final Set<Keyed> beyondTheEnd = new HashSet<>();
    private boolean ended;

    Alarms(InternalTimerService<String> service, KeyContext keys) {
        this.service = service;
        this.keys = keys;
    }

    /** A watermark is the last millisecond that is complete, and our event time the first instant that is not. */
    static long eventTimeAt(Watermark watermark) {
        return TimeUnit.MILLISECONDS.toNanos(watermark.getTimestamp() + 1);
    }

    static Alarm alarmOf(String namespace) {
        return Alarm.read(ByteText.toBytes(namespace));
    }

    void set(Alarm alarm) {
        if (ended && !alarm.isSweep()) {
            boolean inTime = alarm.time() <= lastAtTheEnd.getOrDefault(alarm.domain(), Long.MIN_VALUE);
            (inTime ? left : beyondTheEnd).add(inHand(alarm));
        } else if (alarm.domain() == TimeDomain.EVENT_TIME) {
            service.registerEventTimeTimer(ByteText.of(alarm.toBytes()), millisOf(alarm) - 1);
        } else {
            service.registerProcessingTimeTimer(ByteText.of(alarm.toBytes()), millisOf(alarm));
        }
    }

    void cancel(Alarm alarm) {
        if (ended && !alarm.isSweep()) {
            left.remove(inHand(alarm));
            beyondTheEnd.remove(inHand(alarm));
        } else if (alarm.domain() == TimeDomain.EVENT_TIME) {
            service.deleteEventTimeTimer(ByteText.of(alarm.toBytes()), millisOf(alarm) - 1);
        } else {
            String namespace = ByteText.of(alarm.toBytes());
            service.deleteProcessingTimeTimer(namespace, millisOf(alarm));
            // On RocksDB, Flink lists timers only from the last that emptied its queue, so ringAll would miss an
            // earlier one.
            service.registerProcessingTimeTimer(namespace, 0);
            service.deleteProcessingTimeTimer(namespace, 0);
        }
    }

    /**
     * Fires every timer that is set, as the input has ended. Left to itself Flink would drop those of the wall clock, and
     * never be done with one that repeats.
     *
     * @param delay by how much one of event time that they set may be later than all, and still fire
     * @return false if those set later ones, which do not fire
     */
    boolean ringAll(BiConsumer<Alarm, byte[]> ring, Duration delay) throws Exception {
        service.forEachEventTimeTimer((namespace, time) -> gather(alarmOf(namespace)));
        service.forEachProcessingTimeTimer((namespace, time) -> gather(alarmOf(namespace)));
        for (Keyed timer : left) {
            keys.setCurrentKey(timer.key());
            cancel(timer.alarm());
        }
        lastAtTheEnd.computeIfPresent(TimeDomain.EVENT_TIME, (domain, last) -> Watermarks.plus(last, delay.toNanos()));
        ended = true;
        for (Keyed timer = left.pollFirst(); timer != null; timer = left.pollFirst()) {
            keys.setCurrentKey(timer.key());
            ring.accept(timer.alarm(), ByteText.toBytes(timer.key()));
        }
        return beyondTheEnd.isEmpty();
    }

    private void gather(Alarm alarm) {
        if (!alarm.isSweep()) {
            left.add(inHand(alarm));
            lastAtTheEnd.merge(alarm.domain(), alarm.time(), Math::max);
        }
    }

    private Keyed inHand(Alarm alarm) {
        return new Keyed(alarm, (String) keys.getCurrentKey());
    }

    /** Rounded up, so that no timer is early. */
    private static long millisOf(Alarm alarm) {
        return -Math.floorDiv(-alarm.time(), NANOS_IN_A_MILLI);
    }
}
