package dev.stagecraft.internal.cli;

import dev.stagecraft.api.Counter;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Secret;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.TransientException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes events on and counts them, but for as long as a file {@code hold-start}, {@code hold} or {@code outage} exists. */
@Stage(name = "turnstile", outputSpec = "*", options = Turnstile.Options.class)
public final class Turnstile implements EventProcessor {
    /** Only there to be shown, or hidden. */
    public record Options(
            @Nullable String password,
            @Nullable String url,
            @Nullable Secret pin,
            @Nullable Map<String, Door> doors) {}

    public record Door(String colour, List<Secret> codes) {}

    private Counter turns;

    @Override
    public void init(ProcessorContext context, Map<String, String> config) throws InterruptedException {
        turns = context.counter("turns");
        waitWhile("hold-start");
    }

    @Override
    public Event processEvent(Event event) throws InterruptedException {
        waitWhile("hold");
        if (Files.exists(Path.of("outage"))) {
            throw new TransientException("closed for now");
        }
        turns.increment();
        return event;
    }

    private static void waitWhile(String file) throws InterruptedException {
        while (Files.exists(Path.of(file))) {
            Thread.sleep(20);
        }
    }
}
