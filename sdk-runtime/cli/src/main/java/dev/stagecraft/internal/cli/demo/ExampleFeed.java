package dev.stagecraft.internal.cli.demo;

import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Sender;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Sends an example's messages again and again, at a rate that swells and ebbs, so that there is something to watch. */
public final class ExampleFeed implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(100);
    private static final double MEAN_IN_A_TICK = 6;

    private final Sender sender;
    private final List<Message> messages;
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private long ticks;
    private int next;

    /** @param sender closed with the feed */
    @SuppressWarnings(
            "FutureReturnValueIgnored") // It ends with its executor, and the run reports a broker that is down.
    public ExampleFeed(Sender sender, List<Message> messages) {
        this.sender = sender;
        this.messages = messages;
        clock.scheduleWithFixedDelay(this::sendSome, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized void sendSome() {
        ticks++;
        double swell = 1 + 0.45 * Math.sin(ticks / 70.0) + 0.2 * Math.sin(ticks / 23.0);
        for (long left = Math.round(MEAN_IN_A_TICK * swell); left > 0 && !clock.isShutdown(); left--) {
            Message old = messages.get(next);
            next = (next + 1) % messages.size();
            sender.send(new Message(old.topic(), old.key(), old.value(), old.headers(), System.currentTimeMillis()));
        }
    }

    @Override
    public synchronized void close() {
        clock.shutdown();
        sender.close();
    }
}
