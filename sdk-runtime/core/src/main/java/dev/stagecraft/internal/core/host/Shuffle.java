package dev.stagecraft.internal.core.host;

/** Carries events to the instance of a step that their key belongs to, in order from each sender. */
public interface Shuffle {
    /**
     * Called while the record can still be blamed.
     *
     * @throws BadValueException if the step's shuffle could not take such a message
     */
    default void checkSize(String step, byte[] key, byte[] event) {}

    void send(String step, byte[] key, byte[] event);
}
