package dev.stagecraft.internal.formats.files;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each warning about an input once, however many rows, files and passes give it. */
public final class FileWarnings {
    private static final Logger LOG = LoggerFactory.getLogger(FileWarnings.class);

    private final String input;
    private final Set<String> given = ConcurrentHashMap.newKeySet();

    /** @param input how the user knows what is read */
    public FileWarnings(String input) {
        this.input = input;
    }

    /** @param warning one of a few texts, since each is remembered */
    void warn(String warning) {
        if (given.add(warning)) {
            LOG.warn("{}: {}", input, warning);
        }
    }
}
