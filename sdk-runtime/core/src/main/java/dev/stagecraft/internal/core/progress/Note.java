package dev.stagecraft.internal.core.progress;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32;

/**
 * The kinds of number that a task tells the others, and its own successor. Event times are in nanoseconds, and times of
 * the wall clock in milliseconds. The letters are stored.
 */
public enum Note {
    /** The latest event time that a source or a step has given. */
    LATEST('l'),
    /** When it last gave an event. */
    HEARD_AT('h'),
    /** How far event time has come on one input channel. */
    CHANNEL_TIME('c'),
    /** When that channel last gave an event. */
    CHANNEL_HEARD_AT('e'),
    /** When its channels that others have passed will count as idle, if they stay silent. */
    IDLE_AT('d'),
    /** What a stage that declares nothing about time has been seen to do with it. */
    TIME_EFFECT('k'),
    /** The earliest event-time timer of a step. */
    WAITS_FOR('w'),
    /** The latest event that a step had seen before the pipeline had watermarks. */
    INHERITED_TIME('i'),
    /** Since when a batch, a due timer or a watermark has been waiting for its turn. */
    OWES_SINCE('o'),
    /** The task's own clock at that note, so that no two machines' clocks are compared. */
    OWES_AT('a'),

    /** The offset of a shuffle's message that is done in part. */
    PARTLY_DONE('p'),

    /** How many of its events are. */
    EVENTS_DONE('n');

    private final char letter;

    Note(char letter) {
        this.letter = letter;
    }

    /** The key of a note on the task as a whole. */
    public String key() {
        return String.valueOf(letter);
    }

    /** The key of a note on one step. It is hashed, since Kafka takes 4096 bytes of notes. */
    public String keyFor(String step) {
        CRC32 hash = new CRC32();
        hash.update(step.getBytes(UTF_8));
        return letter + Long.toString(hash.getValue(), Character.MAX_RADIX);
    }
}
