package dev.stagecraft.internal.core.planning;

/** A topic that a step has declared to write. */
public record WrittenTopic(String name, boolean isOnInputConnection) {}
