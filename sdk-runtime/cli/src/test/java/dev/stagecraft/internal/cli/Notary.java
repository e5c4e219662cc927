package dev.stagecraft.internal.cli;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A sink that declares no destination. It makes a file as it flushes. */
@Stage(name = "notary", outputSpec = "*")
public final class Notary implements EventProcessor {
    @Override
    public Event processEvent(Event event) {
        return event;
    }

    @Override
    public void flush() throws IOException {
        Files.writeString(Path.of("notarised"), "");
    }
}
