package dev.stagecraft.internal.core.operators;

/**
 * How a record came into its chain.
 *
 * @param channel the input channel that it came by
 * @param enteredAt when it did, in milliseconds, if it has waited for a batch since; otherwise 0
 */
public record Arrival(String channel, long enteredAt) {
    /** For what says nothing about the progress of any input, such as a replayed dead letter. */
    public static final Arrival NO_CHANNEL = by("");

    public static Arrival by(String channel) {
        return new Arrival(channel, 0);
    }

    boolean hasChannel() {
        return !channel.isEmpty();
    }
}
