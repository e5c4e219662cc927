package dev.stagecraft.internal.core.host;

/** The inputs whose event time the runtime follows. */
public interface Channels {
    /** How many instances of a chain there are, in all processes. */
    int instancesOf(String origin);
}
