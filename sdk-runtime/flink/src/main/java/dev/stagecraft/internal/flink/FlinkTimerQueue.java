package dev.stagecraft.internal.flink;

import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.state.TimerQueue;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Timers that Flink keeps. Only those that are due are held here, and they are fired before Flink turns to another key or
 * takes a snapshot.
 */
final class FlinkTimerQueue implements TimerQueue {
    private final Kind kind;
    private final Alarms alarms;
    private final LongSupplier eventTime;
    private final NavigableMap<Long, Entry> due = new TreeMap<>();

    FlinkTimerQueue(Kind kind, Alarms alarms, LongSupplier eventTime) {
        this.kind = kind;
        this.alarms = alarms;
        this.eventTime = eventTime;
    }

    static Kind kindOf(Alarm alarm) {
        return alarm.isSweep()
                ? Kind.SWEEP
                : alarm.domain() == TimeDomain.EVENT_TIME ? Kind.EVENT_TIME : Kind.WALL_CLOCK;
    }

    @Override
    public void add(Entry timer) {
        if (isDueAlready(timer)) {
            alarms.cancel(alarmOf(timer));
            due.put(timer.time(), timer);
        } else if (!due.containsKey(timer.time())) {
            alarms.set(alarmOf(timer));
        }
    }

    @Override
    public void remove(Entry timer) {
        due.remove(timer.time());
        alarms.cancel(alarmOf(timer));
    }

    @Override
    public long earliest() {
        return due.isEmpty() ? Long.MAX_VALUE : Long.MIN_VALUE;
    }

    @Override
    public @Nullable Entry firstDueBy(long time) {
        return due.isEmpty() ? null : due.firstEntry().getValue();
    }

    @Override
    public long latest() {
        return due.isEmpty() ? Long.MIN_VALUE : due.lastKey();
    }

    void ring(Alarm alarm, byte[] key) {
        long time = kind == Kind.SWEEP ? TimeUnit.NANOSECONDS.toMillis(alarm.time()) : alarm.time();
        due.put(time, new Entry(time, key, alarm.state()));
    }

    private boolean isDueAlready(Entry timer) {
        return switch (kind) {
            case EVENT_TIME -> timer.time() <= eventTime.getAsLong();
            case WALL_CLOCK -> timer.time() <= Envelope.nanosOf(Instant.now());
            case SWEEP -> false;
        };
    }

    private Alarm alarmOf(Entry timer) {
        return new Alarm(
                kind == Kind.EVENT_TIME ? TimeDomain.EVENT_TIME : TimeDomain.WALL_CLOCK,
                kind == Kind.SWEEP ? TimeUnit.MILLISECONDS.toNanos(timer.time()) : timer.time(),
                timer.state());
    }
}
