package dev.stagecraft.api;

import java.util.List;

/**
 * One input of a step, as its stage may ask about it. The host implements this interface, and it may grow.
 *
 * @see StageContext#input()
 */
public interface Input {
    /** What the events of an input are. */
    enum Kind {
        /** Each event stands for itself. */
        STREAM,
        /** A stream of changes to rows: an update is one more event, and there are deletes. */
        CHANGES,
        /** Each event sets or deletes one row, and knows the row {@linkplain Event#getBefore as it was}. */
        TABLE
    }

    /** What its events are. */
    Kind kind();

    /** Its attributes, as the stage sees them. */
    EventSpec spec();

    /** The type of its events' keys. */
    DataType keyType();

    /** The attributes that hold a table's row key; none for a stream, and where they have been dropped. */
    List<String> rowKey();

    /** Whether it is a table in which no two rows can agree on all of these expressions. */
    boolean isUniqueBy(List<Expression> expressions);

    /**
     * Whether it is a table that the host reads ahead of the step's streams: their events come only after all that the
     * table's sources held when those were written. The step's watermark is then that of its streams alone. No host can do
     * that for a table that is made from the same source as a stream, and Flink never can.
     */
    boolean isReadFirst();

    /**
     * Compiles an expression over its events.
     *
     * @throws ConfigurationException if it is malformed or ill-typed
     */
    Expression compile(String expression);
}
