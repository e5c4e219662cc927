package dev.stagecraft.internal.core.metrics;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What became of a step's events, at one moment. Each that came in was passed, dropped, merged, failed or undone.
 *
 * @param in events that the step is done with; for a source, records. A timer counts only if it fails.
 * @param dropped those that gave nothing and left no trace
 * @param merged those that gave nothing at once, but went into the step's state, or into what it gave at the record's end
 * @param failed those that made their record a bad one here
 * @param undone those whose record failed in a later step, or at another of its events
 * @param out events given, to any output
 */
public record StepCounts(long in, long dropped, long merged, long failed, long undone, long out) {
    /** Those that gave one event or more, or that a sink took. */
    public long passed() {
        return Math.max(0, in - dropped - merged - failed - undone);
    }

    /** The parts of {@link #in}, by name. */
    public Map<String, Long> fates() {
        Map<String, Long> fates = new LinkedHashMap<>();
        fates.put("passed", passed());
        fates.put("dropped", dropped);
        fates.put("merged", merged);
        fates.put("failed", failed);
        fates.put("undone", undone);
        return fates;
    }

    /** Such as {@code 7 in = 5 passed + 2 dropped; 5 out}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder().append(in).append(" in =");
        fates().forEach((fate, count) -> {
            if (fate.equals("passed") || count > 0) {
                text.append(fate.equals("passed") ? " " : " + ")
                        .append(count)
                        .append(' ')
                        .append(fate);
            }
        });
        return text.append("; ").append(out).append(" out").toString();
    }
}
