package dev.stagecraft.internal.core.progress;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one task, an instance of a chain, commits together with its position. It needs no state store, so a source has it
 * too. Every copy of the pipeline can read it.
 *
 * @param byChannel by input channel, or {@link #WHOLE_TASK}, and then by the key of a {@link Note}
 */
public record TaskNotes(Map<String, Map<String, Long>> byChannel) {
    public static final String WHOLE_TASK = "";

    public static TaskNotes empty() {
        return new TaskNotes(new HashMap<>());
    }

    public Map<String, Long> of(String channel) {
        return byChannel.getOrDefault(channel, Map.of());
    }

    /** {@link Long#MIN_VALUE} if there is no such note. */
    public long get(String channel, String key) {
        return of(channel).getOrDefault(key, Long.MIN_VALUE);
    }

    /** Leaves out {@link Long#MIN_VALUE}, which stands for none. */
    public void put(String channel, String key, long value) {
        if (value != Long.MIN_VALUE) {
            byChannel.computeIfAbsent(channel, unused -> new HashMap<>()).put(key, value);
        }
    }

    /** Takes back the word that work waits. */
    public void forgetOwedWork() {
        Optional.ofNullable(byChannel.get(WHOLE_TASK))
                .ifPresent(own -> own.keySet().removeAll(Set.of(Note.OWES_SINCE.key(), Note.OWES_AT.key())));
    }
}
