package dev.stagecraft.internal.cli.console;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Knows which pages are open, so that the process can wait until each has learnt how the run ended. */
final class OpenPages {
    /** A page asks once a second, so one that was left open by an earlier run has found this one by then. */
    private static final Duration TIME_TO_BE_FOUND = Duration.ofSeconds(3);

    private static final Duration CLOSED_AFTER = Duration.ofSeconds(5);
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final long startedAt = System.nanoTime();
    /** When each page that does not know of the end last asked. */
    private final Map<String, Long> untold = new HashMap<>();

    synchronized void asked(String page) {
        forgetClosed();
        if (!page.isEmpty()) {
            untold.put(page, System.nanoTime());
        }
    }

    synchronized void told(String page) {
        untold.remove(page);
        notifyAll();
    }

    synchronized void awaitAllTold() throws InterruptedException {
        forgetClosed();
        long latest = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            long left = (untold.isEmpty() ? startedAt + TIME_TO_BE_FOUND.toNanos() : latest) - System.nanoTime();
            if (left <= 0) {
                return;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }

    private void forgetClosed() {
        untold.values().removeIf(askedAt -> System.nanoTime() - askedAt > CLOSED_AFTER.toNanos());
    }
}
