package dev.stagecraft.internal.core.pipeline;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.values.Converters;
import java.time.Instant;

/** Where a pipeline begins to read a topic that it has never read. */
public sealed interface Start {
    /** The ends of the topic. */
    enum End implements Start {
        EARLIEST,
        LATEST
    }

    /** At the first message with this timestamp or a later one. */
    record At(Instant time) implements Start {}

    /** Like {@link #parse}, for the value of a flag, which a problem then names. */
    static Start ofFlag(String flag, String text) {
        try {
            return parse(text);
        } catch (ConfigurationException e) {
            throw new ConfigurationException(flag + ": " + e.getMessage(), e);
        }
    }

    /** @throws ConfigurationException unless the text is an end or a time */
    static Start parse(String text) {
        for (End end : End.values()) {
            if (end.name().equalsIgnoreCase(text.strip())) {
                return end;
            }
        }
        String expected = "expected earliest, latest, a day or a time such as 2026-03-02T09:00:00Z, found "
                + Values.describe(text);
        // A bare number would be milliseconds, and is more likely seconds or a day without its dashes.
        if (text.strip().matches("[+-]?[\\d.]*")) {
            throw new ConfigurationException(expected);
        }
        try {
            String day = text.strip();
            Instant time = (Instant) requireNonNull(Converters.to(DataType.TIMESTAMP)
                    .convert(day.matches("\\d{4}-\\d\\d-\\d\\d") ? day + "T00:00:00Z" : day));
            return time.isBefore(Instant.EPOCH) ? End.EARLIEST : new At(time);
        } catch (BadValueException e) {
            throw new ConfigurationException(expected);
        }
    }
}
