package dev.stagecraft.internal.core.stored;

/**
 * The kinds of value that the runtime stores. Each starts with its own version number, so that one can change while the
 * others stay. A change needs a new number, a reader for the old one, and a fixture.
 */
public enum StoredForm {
    /** When a state was last written for a key, and its value or its number of items. */
    STATE_HEAD("a state's value", 1),
    /** A head together with all of its few items. */
    SMALL_CELL("a state's value", 2),
    STATE_ITEM("an element of a state", 1),
    TIMER("a timer", 1),
    /** A timer as the namespace of one in Flink's timer service. */
    NAMED_TIMER("a timer", 1),
    /** An event in a shuffle, or one that waits for its batch. */
    EVENT("an event", 1),
    /** The same after its sender's watermark. Only a shuffle that carries watermarks has it. */
    EVENT_WITH_WATERMARK("an event", 2),
    /** The same with its {@code RowMark}, and any watermark. */
    CHANGE("an event", 3),
    /** Several of those in one message of a shuffle. */
    EVENTS("an event", 4),
    /** What the host remembers of one row of a table. */
    ROW("a row of a table", 1),
    /** A part of the index of a sorted map, in a host whose own maps have no order. */
    INDEX_NODE("the index of a state", 1),
    EVENT_TIME("a step's event time", 1),
    WATERMARK("a watermark", 1);

    final String description;
    final int version;

    StoredForm(String description, int version) {
        this.description = description;
        this.version = version;
    }

    /** Whether a stored value has this form's version. */
    public boolean starts(byte[] stored) {
        // As Avro spells a small number.
        return stored.length > 0 && stored[0] == 2 * version;
    }
}
