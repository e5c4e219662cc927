package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A dead letter that was neither replayed nor dismissed.
 *
 * @param position in the dead-letter topic
 * @param letter null if its headers cannot be read, and then {@code error} says why
 */
public record WaitingLetter(
        RecordPosition position, Message message, @Nullable Letter letter, String error) {
    private static final String UNKNOWN_STEP = "?";

    /** Empty for a message that is no letter, or another pipeline's. */
    static Optional<WaitingLetter> in(TopicReader.Received received, String pipeline) {
        Message message = received.message();
        RecordPosition position = new RecordPosition(
                message.topic(), received.partition(), received.offset(), message.timestamp(), false);
        try {
            return Letter.of(message)
                    .filter(letter -> letter.pipeline().equals(pipeline))
                    .map(letter -> new WaitingLetter(position, message, letter, letter.error()));
        } catch (ConfigurationException e) {
            // It may be this pipeline's, so it waits for a decision.
            return Optional.of(new WaitingLetter(position, message, null, String.valueOf(e.getMessage())));
        }
    }

    public String step() {
        return letter == null ? UNKNOWN_STEP : letter.step();
    }

    /** The same for errors that are alike. */
    public String cause() {
        return LetterCause.idOf(error);
    }
}
