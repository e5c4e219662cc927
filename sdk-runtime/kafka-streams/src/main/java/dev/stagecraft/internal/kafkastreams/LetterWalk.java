package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.connections.TopicReader;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One pass over a partition of a dead-letter topic, which settles some letters and commits once for each block of offsets. */
final class LetterWalk {
    private final String pipeline;
    private final SettledOffsets settled;
    private final Predicate<WaitingLetter> settles;
    private final Consumer<Map<String, @Nullable String>> commit;
    private long block = -1;
    private boolean hasLeftALetter;
    private long passedOver;

    /**
     * @param settles is given each letter that waits, and says whether it is settled now
     * @param commit takes the notes to write
     */
    LetterWalk(
            String pipeline,
            SettledOffsets settled,
            Predicate<WaitingLetter> settles,
            Consumer<Map<String, @Nullable String>> commit) {
        this.pipeline = pipeline;
        this.settled = settled;
        this.settles = settles;
        this.commit = commit;
    }

    void take(TopicReader.Received received) {
        long offset = received.offset();
        if (SettledOffsets.blockOf(offset) != block) {
            commit.accept(settled.takeChanges());
            block = SettledOffsets.blockOf(offset);
        }
        if (!settled.contains(offset)) {
            if (decide(received)) {
                settled.add(offset);
            } else {
                hasLeftALetter = true;
            }
        }
        moveMarkTo(offset + 1);
    }

    /** The offsets after the last message are transactions' markers and aborted messages. */
    void endAt(long end) {
        moveMarkTo(end);
        commit.accept(settled.takeChanges());
    }

    /** How many messages were no letters of this pipeline. */
    long passedOver() {
        return passedOver;
    }

    private boolean decide(TopicReader.Received received) {
        Optional<WaitingLetter> letter = WaitingLetter.in(received, pipeline);
        if (letter.isEmpty()) {
            passedOver++;
            return true;
        }
        try {
            return settles.test(letter.get());
        } catch (ConfigurationException e) {
            commit.accept(settled.takeChanges());
            throw e;
        }
    }

    private void moveMarkTo(long offset) {
        if (!hasLeftALetter) {
            settled.addAllBefore(offset);
        }
    }
}
