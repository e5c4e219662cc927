package dev.stagecraft.internal.conformance;

/** A row of the table in docs/hosts.md. */
enum Capability {
    TYPES("Every type, options, functions, resources, databases", ""),
    ISOLATION("A plugin's own libraries", ""),
    DELETES("Deletes", ""),
    SKIPPING("`onError: fail` and `skip`", ""),
    DEAD_LETTERS("`onError: {deadLetter: ...}`", "sends dead letters itself"),
    SEVERAL_EVENTS("Several events from one record", "a second event"),
    STATE("Keyed state", "keeps state by key"),
    TIMERS("Timers", "keeps state by key"),
    BATCHES("Batch stages", "takes batches"),
    FLUSH("Sinks with a `flush`", "has a flush"),
    PUBLISHERS("Publishers", "publishes"),
    LOOKUP_TABLES("Lookups in a topic", "keeps a table"),
    TABLES("[Tables](tables.md)", "keeps state by key"),
    RECOVERY("State that outlives the process", "");

    final String row;

    /** Part of what a host without it says; empty where there is nothing to refuse. */
    final String refusal;

    Capability(String row, String refusal) {
        this.row = row;
        this.refusal = refusal;
    }
}
