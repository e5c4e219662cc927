package dev.stagecraft.internal.core.time;

import dev.stagecraft.internal.core.planning.TimeOrigin;
import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.Survey;
import dev.stagecraft.internal.core.progress.TaskNotes;
import java.time.Clock;

/**
 * Watches the times of the events that one instance of a source or a step gives, where they may not be its input's.
 *
 * <p>A stage that declares nothing about time may keep it or set it, and a wrong guess would make its events late. So its
 * watermark is generated until its first event shows that it keeps the time, and for good once one shows that it does not.
 */
public final class OutputTime {
    /** The values of {@link Note#TIME_EFFECT}. The higher wins. */
    private static final long UNPROVEN = Long.MIN_VALUE;

    private static final long KEEPS = 1;
    private static final long SETS = 2;

    private final TimeOrigin origin;
    private final WatermarkGenerator generator;
    private long effect;
    private long latestOfRecord = Watermarks.NONE;
    private long effectOfRecord = UNPROVEN;

    OutputTime(TimeOrigin origin, Clock clock, TaskNotes restored) {
        this.origin = origin;
        this.generator = new WatermarkGenerator(origin, clock, restored);
        String stage = origin.undeclaredStage();
        this.effect = stage == null ? SETS : restored.get(TaskNotes.WHOLE_TASK, Note.TIME_EFFECT.keyFor(stage));
        if (origin.hasOneChannel()) {
            generator.open(TaskNotes.WHOLE_TASK, Watermarks.NONE);
        }
    }

    /** @param kept whether it is the time of the event or the event-time timer that gave it */
    public void gave(long time, boolean kept) {
        latestOfRecord = Math.max(latestOfRecord, time);
        effectOfRecord = Math.max(effectOfRecord, kept ? KEEPS : SETS);
    }

    /** @param channel empty for a record that says nothing of progress */
    public void recordPassed(String channel) {
        if (effectOfRecord != UNPROVEN && !channel.isEmpty()) {
            effect = Math.max(effect, effectOfRecord);
            generator.observe(origin.hasOneChannel() ? TaskNotes.WHOLE_TASK : channel, latestOfRecord);
        }
        forgetRecord();
    }

    public void forgetRecord() {
        latestOfRecord = Watermarks.NONE;
        effectOfRecord = UNPROVEN;
    }

    void open(String channel, long from) {
        if (!origin.hasOneChannel()) {
            generator.open(channel, from);
        }
    }

    void close(String channel) {
        generator.close(channel);
    }

    /** @param ifKept the output's watermark, should the stage keep the time */
    long watermark(long ifKept) {
        return effect == KEEPS ? ifKept : generator.watermark();
    }

    void hear(Survey survey) {
        String stage = origin.undeclaredStage();
        if (stage != null) {
            effect = Math.max(effect, survey.highest(Note.TIME_EFFECT, stage));
        }
        generator.hear(survey);
    }

    void addNotes(TaskNotes notes) {
        String stage = origin.undeclaredStage();
        if (stage != null) {
            notes.put(TaskNotes.WHOLE_TASK, Note.TIME_EFFECT.keyFor(stage), effect);
        }
        if (effect != KEEPS) {
            generator.addNotes(notes);
        }
    }
}
