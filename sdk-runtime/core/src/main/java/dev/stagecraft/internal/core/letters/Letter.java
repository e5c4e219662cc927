package dev.stagecraft.internal.core.letters;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A dead letter: the failed message, and what its last headers say of it.
 *
 * @param content without those headers
 * @param form what the content is: {@link #RECORD}, {@link #EVENT} or {@link #TIMER}
 */
public record Letter(
        Message content, String pipeline, String step, String error, RecordPosition position, String form) {
    /** A source's message, as it was read. */
    public static final String RECORD = "record";

    /** An event that has no message any more, as JSON. */
    public static final String EVENT = "event";

    /** A timer whose call failed, as JSON. */
    public static final String TIMER = "timer";

    private static final String PREFIX = "stagecraft.";
    private static final String FIRST_HEADER = PREFIX + "step";

    /** A change to the meaning of the headers or the JSON needs a new one. */
    private static final String VERSION = "1";

    private static final int LONGEST_ERROR = 2000;

    /** @param now the message's timestamp: with the record's own, retention could take it before anyone has seen it */
    public Message toMessage(String topic, long now) {
        List<Header> headers = new ArrayList<>(content.headers());
        headers.add(Header.ofText(FIRST_HEADER, step));
        headers.add(Header.ofText(PREFIX + "error", error.substring(0, Math.min(error.length(), LONGEST_ERROR))));
        headers.add(Header.ofText(PREFIX + "topic", position.topic()));
        headers.add(Header.ofText(PREFIX + "partition", Integer.toString(position.partition())));
        headers.add(Header.ofText(PREFIX + "offset", Long.toString(position.offset())));
        headers.add(Header.ofText(PREFIX + "timestamp", Long.toString(position.timestamp())));
        headers.add(Header.ofText(PREFIX + "version", VERSION));
        headers.add(Header.ofText(PREFIX + "form", form));
        headers.add(Header.ofText(PREFIX + "pipeline", pipeline));
        return new Message(topic, content.key(), content.value(), headers, now);
    }

    /**
     * The letter in a message; empty if it has none of our headers. The failed message may have been a letter itself, so
     * only the last set counts.
     *
     * @throws ConfigurationException if it is of a later version, or a header is missing
     */
    public static Optional<Letter> of(Message message) {
        List<Header> all = message.headers();
        int first = all.stream().map(Header::getName).toList().lastIndexOf(FIRST_HEADER);
        if (first < 0) {
            return Optional.empty();
        }
        Map<String, String> own = new HashMap<>();
        all.subList(first, all.size())
                .forEach(header -> own.put(header.getName(), requireNonNullElse(header.getText(), "")));
        if (!text(own, "version").equals(VERSION)) {
            throw new ConfigurationException("the dead letter has the version " + text(own, "version")
                    + ", and this Stagecraft reads " + VERSION);
        }
        RecordPosition position = new RecordPosition(
                text(own, "topic"),
                OptionScalars.toInt(text(own, "partition")),
                OptionScalars.toLong(text(own, "offset")),
                OptionScalars.toLong(text(own, "timestamp")),
                false);
        Message content = new Message(
                position.topic(),
                message.key(),
                message.value(),
                List.copyOf(all.subList(0, first)),
                position.timestamp());
        return Optional.of(new Letter(
                content, text(own, "pipeline"), text(own, "step"), text(own, "error"), position, text(own, "form")));
    }

    private static String text(Map<String, String> headers, String name) {
        String text = headers.get(PREFIX + name);
        if (text == null) {
            throw new ConfigurationException("the dead letter lacks the header " + PREFIX + name);
        }
        return text;
    }
}
