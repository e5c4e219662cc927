package dev.stagecraft.internal.core.planning;

import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A source or a step at which a watermark starts.
 *
 * @param undeclaredStage what to remember its stage by, if that may as well keep its input's time; otherwise null
 * @param hasOneChannel whether its times are in one order: those of timers, or of files as they are read
 * @param idleAfter null if a silent channel holds time back for ever
 * @param quietAfter null if time stands still while all its input is quiet
 * @param waiters the steps with event-time timers that its watermark reaches
 * @param peers the origins on other branches that those steps wait for too
 * @param siblings the peers that share a source with it
 * @param longestDelay the most that the steps on the way hold a watermark back by, in nanoseconds
 */
public record TimeOrigin(
        String id,
        @Nullable String undeclaredStage,
        boolean hasOneChannel,
        Duration maxDisorder,
        Duration maxAhead,
        @Nullable Duration idleAfter,
        @Nullable Duration quietAfter,
        Set<String> waiters,
        Set<String> peers,
        Set<String> siblings,
        long longestDelay) {}
