package dev.stagecraft.internal.core.time;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.planning.TimeOrigin;
import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.Survey;
import dev.stagecraft.internal.core.progress.TaskNotes;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes one task's watermark from the times of the events that a source or a step gives. Each input channel is taken to be
 * in time order, apart from the stated disorder, so the watermark is the time of the slowest.
 */
final class WatermarkGenerator {
    private static final Logger LOG = LoggerFactory.getLogger(WatermarkGenerator.class);

    /** Further ahead of the clock than this, one event alone is more likely from a wrong time zone than from the future. */
    private static final long MILLIS_AHEAD_ON_TRUST = Duration.ofMinutes(10).toMillis();

    /** How far any channel, in any task, had come at a time of the wall clock. */
    private record Movement(long latest, long at) {
        static Movement of(String origin, Survey survey) {
            return new Movement(survey.highest(Note.LATEST, origin), survey.highest(Note.HEARD_AT, origin));
        }

        Movement with(Movement other) {
            return new Movement(Math.max(latest, other.latest), Math.max(at, other.at));
        }
    }

    private static final class Channel {
        long time;
        long heardAt;
        boolean wasAhead;
        boolean wasEverIdle;

        /** What it will follow if it stays silent. */
        @Nullable
        Movement passedBy;
    }

    private final TimeOrigin origin;
    private final Clock clock;
    private final TaskNotes restored;
    private final long openedAt;
    private final Map<String, Channel> channels = new HashMap<>();
    private long latest;
    private long heardAt;
    private long whileQuiet = Watermarks.NONE;

    /** The channel that last gave an event. The next most likely comes from there too, and then costs no search. */
    private @Nullable Channel current;

    /** How many of the other channels are at each time. A folder may have a great many files. */
    private final NavigableMap<Long, Integer> others = new TreeMap<>();

    private long slowestOfOthers = Long.MAX_VALUE;

    WatermarkGenerator(TimeOrigin origin, Clock clock, TaskNotes restored) {
        this.origin = origin;
        this.clock = clock;
        this.restored = restored;
        this.openedAt = clock.millis();
        this.latest = restored.get(TaskNotes.WHOLE_TASK, Note.LATEST.keyFor(origin.id()));
        this.heardAt = restored.get(TaskNotes.WHOLE_TASK, Note.HEARD_AT.keyFor(origin.id()));
    }

    /** Waits for a channel from now on, which gives nothing before a time. */
    void open(String name, long from) {
        if (!channels.containsKey(name)) {
            Channel channel = restore(name);
            channel.time = Math.max(channel.time, from);
            channels.put(name, channel);
            count(channel, 1);
        }
    }

    private Channel restore(String name) {
        Channel channel = new Channel();
        channel.time = restored.get(name, Note.CHANNEL_TIME.keyFor(origin.id()));
        channel.heardAt = restored.get(name, Note.CHANNEL_HEARD_AT.keyFor(origin.id()));
        return channel;
    }

    void close(String name) {
        Channel closed = channels.remove(name);
        if (closed != null) {
            turnTo(closed);
            current = null;
        }
    }

    /** Takes in the time of an event whose record has passed. One from a channel that is not open says nothing. */
    void observe(String name, long time) {
        Channel channel = channels.get(name);
        if (channel == null) {
            return;
        }
        heardAt = clock.millis();
        channel.heardAt = heardAt;
        channel.passedBy = null;
        long ahead = ClockLead.millisOf(time, heardAt);
        if (ahead > origin.maxAhead().toMillis()) {
            return;
        }
        boolean believed = ahead <= MILLIS_AHEAD_ON_TRUST || channel.wasAhead;
        channel.wasAhead = ahead > MILLIS_AHEAD_ON_TRUST;
        if (believed) {
            moveTo(channel, time);
            latest = Math.max(latest, time);
        }
    }

    private void moveTo(Channel channel, long time) {
        turnTo(channel);
        channel.time = Math.max(channel.time, time);
    }

    private void turnTo(Channel next) {
        if (next != current) {
            if (current != null) {
                count(current, 1);
            }
            count(next, -1);
            current = next;
        }
    }

    private void count(Channel channel, int change) {
        others.merge(channel.time, change, (before, more) -> before + more == 0 ? null : before + more);
        slowestOfOthers = others.isEmpty() ? Long.MAX_VALUE : others.firstKey();
    }

    long watermark() {
        long slowest = current == null ? slowestOfOthers : Math.min(current.time, slowestOfOthers);
        return Math.max(whileQuiet, lessDisorder(channels.isEmpty() ? latest : slowest));
    }

    private long lessDisorder(long time) {
        return Watermarks.plus(time, -origin.maxDisorder().toNanos());
    }

    /** Moves on past channels that are idle, and with the wall clock if all are quiet. */
    void hear(Survey survey) {
        Movement overall = new Movement(latest, heardAt).with(Movement.of(origin.id(), survey));
        Duration idleAfter = origin.idleAfter();
        if (idleAfter != null) {
            Movement ofSource = withSiblings(overall, survey);
            channels.forEach((name, channel) ->
                    followIfIdle(name, channel, ofSource, idleAfter.toMillis() / 2, survey.caughtUpTo()));
        }
        if (quietMillis(overall, survey) >= 0) {
            goOnWhileQuiet(overall, survey);
        }
    }

    /** A branch that few events take must not hold up the windows that it shares with a busy one. */
    private Movement withSiblings(Movement own, Survey survey) {
        Movement all = own;
        for (String sibling : origin.siblings()) {
            all = all.with(Movement.of(sibling, survey));
        }
        return all;
    }

    /**
     * A channel is idle if it was silent for half of {@code idleAfter} before another moved, and for half after. The first
     * half tells it from channels that stop together, and the second from channels that start again together.
     */
    private void followIfIdle(String name, Channel channel, Movement overall, long half, long caughtUpTo) {
        boolean passed = overall.latest() > channel.time && channel.heardAt + half <= overall.at();
        Movement followed =
                passed && (channel.passedBy == null || overall.at() + half <= caughtUpTo) ? overall : channel.passedBy;
        channel.passedBy = followed;
        if (followed != null && followed.at() + half <= caughtUpTo) {
            if (!channel.wasEverIdle && !name.isEmpty()) {
                LOG.info(
                        "Step \"{}\" has had nothing from {} for the time of idleAfter, and no longer waits for it while it is idle",
                        origin.id(),
                        name);
            }
            channel.wasEverIdle = true;
            moveTo(channel, followed.latest());
            channel.passedBy = null;
        }
    }

    /** For how long nothing has come, or -1 unless that counts as quiet. The time of a stop does not count. */
    private long quietMillis(Movement last, Survey survey) {
        Duration quietAfter = origin.quietAfter();
        long since = Math.max(last.at(), openedAt);
        return quietAfter != null && survey.caughtUpTo() >= since + quietAfter.toMillis()
                ? survey.caughtUpTo() - since
                : -1;
    }

    /** Only as a timer waits for it, so that an idle pipeline writes nothing. */
    private void goOnWhileQuiet(Movement own, Survey survey) {
        long target = projected(own, survey);
        for (String peer : origin.peers()) {
            target = Math.max(target, projected(Movement.of(peer, survey), survey));
        }
        if (target == Watermarks.NONE) {
            long inherited = origin.waiters().stream()
                    .mapToLong(waiter -> survey.highest(Note.INHERITED_TIME, waiter))
                    .reduce(Watermarks.NONE, Math::max);
            target = projected(new Movement(inherited, own.at()), survey);
        }
        long next = lessDisorder(target);
        for (String waiter : origin.waiters()) {
            long timer = survey.lowest(Note.WAITS_FOR, waiter);
            if (timer <= next && watermark() < Watermarks.plus(timer, origin.longestDelay())) {
                whileQuiet = Math.max(whileQuiet, next);
            }
        }
    }

    private long projected(Movement last, Survey survey) {
        return Watermarks.plus(last.latest(), TimeUnit.MILLISECONDS.toNanos(Math.max(0, quietMillis(last, survey))));
    }

    void addNotes(TaskNotes notes) {
        notes.put(TaskNotes.WHOLE_TASK, Note.LATEST.keyFor(origin.id()), latest);
        notes.put(TaskNotes.WHOLE_TASK, Note.HEARD_AT.keyFor(origin.id()), heardAt);
        Duration idleAfter = origin.idleAfter();
        channels.values().stream()
                .flatMap(channel -> Stream.ofNullable(channel.passedBy))
                .mapToLong(Movement::at)
                .max()
                .ifPresent(at -> notes.put(
                        TaskNotes.WHOLE_TASK,
                        Note.IDLE_AT.keyFor(origin.id()),
                        at + requireNonNull(idleAfter).toMillis() / 2));
        channels.forEach((name, channel) -> {
            notes.put(name, Note.CHANNEL_TIME.keyFor(origin.id()), channel.time);
            notes.put(name, Note.CHANNEL_HEARD_AT.keyFor(origin.id()), channel.heardAt);
        });
    }
}
