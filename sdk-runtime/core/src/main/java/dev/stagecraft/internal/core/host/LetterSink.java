package dev.stagecraft.internal.core.host;

import dev.stagecraft.internal.core.letters.Letter;

/** Takes dead letters in place of a topic. */
public interface LetterSink {
    /** @param name what the error policy calls the letters' place */
    void accept(String name, Letter letter);
}
