package dev.stagecraft.internal.core.planning;

import dev.stagecraft.internal.core.surroundings.PlannedTopic;
import org.jspecify.annotations.Nullable;

/**
 * A topic that a step has declared to write.
 *
 * @param planned null for dead letters
 */
public record WrittenTopic(
        String name, boolean isOnInputConnection, @Nullable PlannedTopic planned) {}
