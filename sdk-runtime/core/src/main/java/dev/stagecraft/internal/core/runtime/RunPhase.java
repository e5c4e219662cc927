package dev.stagecraft.internal.core.runtime;

/** What a run is doing. */
public enum RunPhase {
    /** Planning, loading tables or starting stages. */
    STARTING,
    /** Taking or giving up partitions, and restoring their state. */
    REBALANCING,
    RUNNING,
    /** For an outage to pass. */
    WAITING,
    STOPPING,
    /** At the end of its input. */
    FINISHED,
    /** As it was asked to. */
    STOPPED,
    FAILED
}
