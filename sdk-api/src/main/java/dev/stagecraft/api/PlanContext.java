package dev.stagecraft.api;

import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * What {@link EventProcessor#plan} declares the step's shape with. It is valid during that call only. The host
 * implements this interface, and it may grow.
 */
public interface PlanContext extends StageContext {
    /** Declares the main output, in place of {@link Stage#outputSpec}. The spec may hold {@code *}. */
    void output(EventSpec spec);

    /** Declares another output, which a later step reads with {@code from: step.name}. The spec may hold {@code *}. */
    void output(String name, EventSpec spec);

    /** Like {@link #output(String, EventSpec)}, for an output whose keys the stage sets. They start as null. */
    void output(String name, EventSpec spec, DataType keyType);

    /** Declares that the stage makes deletes of its own, so that later steps must reckon with them. */
    void givesDeletes();

    /**
     * Has the host fill an attribute of the main output from the event in hand. The value is there in {@link
     * ProcessorContext#newEvent()}, and in deletes that go around the stage. It is absent when the expression reads an
     * absent attribute.
     */
    void compute(String attribute, Expression value);

    /**
     * Has the host set the key of every output from the event in hand. A delete whose computed key is null keeps the key
     * that it has, where the types match.
     */
    void key(Expression key);

    /**
     * Declares that the stage sets keys with {@link EventBuilder#key}, and their type. If it is not the input's, outputs
     * start without a key. A later step that keeps state by key needs to know.
     */
    void keyType(DataType type);

    /** Hands deletes to the stage, as {@link Stage#seesDeletes} does, where that depends on the options. */
    void seesDeletes();

    /**
     * Declares the partition key that state and timers belong to. All events that agree on the parts reach one instance,
     * through a shuffle unless they already do. A null part is a value like any other, and no parts make one key for all
     * events. Without this call the partition key is the event's key, which then must not be null.
     */
    void partitionBy(List<Expression> parts);

    /**
     * Like {@link #partitionBy}, and makes the partition key the key of the main output: the value of the only part, or
     * else a struct of the parts.
     */
    void groupBy(List<Expression> parts);

    /**
     * Declares a {@link ValueState}.
     *
     * @param name what it is stored under, so it must stay the same from one release of the stage to the next
     */
    StateOptions valueState(String name, DataType type);

    /** Declares a {@link ListState}. */
    StateOptions listState(String name, DataType elementType);

    /** Declares a {@link MapState}. */
    StateOptions mapState(String name, DataType keyType, DataType valueType);

    /**
     * Declares that the stage sets {@link Timers} of a domain. Unless it says otherwise of its keys, the partition key
     * becomes the key of its main output.
     *
     * <p>With event-time timers, an output named {@code late} is for the events that come too late. The host counts them,
     * and applies the setting {@code lateEvents} if no step reads them.
     */
    void timers(TimeDomain domain);

    /**
     * Declares that each output has the time of the event or the event-time timer that gives it, as it does by default. The
     * host then passes the input's watermark on. Of a stage that declares nothing about time, it learns from the first
     * output, and later windows stay open until there is one.
     */
    void keepsTime();

    /**
     * Declares a place that a sink writes by itself, such as a table, by a name that is the same in every copy. Two pipelines
     * with one name would each get a part of the records, so a copy does not join one that writes to other places.
     */
    default void writesTo(String destination) {}

    /**
     * Declares that the stage changes nothing outside the pipeline while {@link #isDryRun} holds. A dry run prints the events that
     * reach a stage with a {@linkplain #writesTo destination}. Without this call it does not run a sink, which is a stage with a
     * destination or with {@link EventProcessor#flush}, and it rolls back what any other stage does with a {@link #dataSource}.
     */
    void handlesDryRun();

    /**
     * Like {@link #keepsTime()}, for a stage whose timers give outputs with earlier times, such as a window with a grace. When
     * the input ends, timers that are up to this much later than the last still fire.
     *
     * @param delay the most by which an output's time lies before the last millisecond ahead of its timer
     */
    void keepsTime(Duration delay);

    /**
     * Declares that the stage gives its outputs other times, with {@link EventBuilder#time}. A new watermark starts at them,
     * which takes each input partition's outputs to be in time order.
     */
    void setsTime();

    /**
     * Like {@link #setsTime()}, for a stage that gives each output this expression's value over its input. Directly after a
     * source, the host can then tell where each file's times begin before it has read it.
     */
    void setsTime(Expression time);

    /**
     * Sizes the batches of a {@link BatchEventProcessor}; by default 100 events and 100 ms.
     *
     * @param maxWait how long an event waits for its batch to fill
     */
    void batches(int maxEvents, Duration maxWait);

    /** Starts to describe a table that the host keeps from a topic. */
    TableBuilder table(String topic);

    /**
     * Adds a part to the step, for work that needs a second partition key. The part reads this stage's main output,
     * deletes included, and its own main output becomes the step's. It is planned and run like a stage, with the same
     * options and error policy.
     *
     * @param name follows the step's id and a dot in the part's own id
     * @param part a public class with a public constructor that takes nothing; it needs no annotation
     */
    void then(String name, Class<? extends EventProcessor> part);

    /** Whether {@link #converter} can turn at least some values of one type into the other. */
    boolean canConvert(DataType from, DataType to);

    /**
     * Reports a problem. Planning goes on, so that the user sees all problems together, but the pipeline will not run.
     *
     * @param option the option at fault, such as {@code match.customer_id}, for its line in the pipeline file; empty for
     *     the step as a whole
     * @param message what was expected and what was found, with a likely fix
     */
    void problem(String option, String message);

    /** Like {@link #problem}, for what is allowed and unlikely to be wanted. {@code validate} and the log show it. */
    void warning(String option, String message);

    /**
     * Declares a {@link SortedState}.
     *
     * @param descending the fields of a struct key that sort from high to low
     */
    StateOptions sortedState(String name, DataType keyType, Set<String> descending, DataType valueType);

    /**
     * Like {@link #partitionBy(List)}, for one {@linkplain #input(String) named input}. Every input needs as many parts, of
     * like types.
     */
    void partitionBy(String input, List<Expression> parts);

    /** How many outputs a stage gives for one event. */
    enum Outputs {
        /** So a table keeps its row key, and later steps can rely on that. */
        AT_MOST_ONE,
        /** So the key of a table's rows becomes a struct of the input's {@code key} and their number {@code n}. */
        SEVERAL
    }

    /** Declares how many outputs an event gives. A stage works on a table without this, at some cost to later steps. */
    void outputsPerEvent(Outputs outputs);

    /**
     * Declares that {@code processEvent} does nothing but make an event's output from its attributes and its key, with these
     * expressions and those given to {@link #compute} and {@link #key}. On a table, the host may then call it again for a row as
     * that was, and so need not store what each row gave. The stage must give the same in every later version.
     */
    void dependsOnlyOn(List<Expression> expressions);

    /**
     * Declares that the stage knows tables. It gets each change of one, deletes too, with the row {@linkplain Event#getBefore as
     * it was}, and its outputs are a stream. A change that moves a row to another partition key comes as a delete under the old
     * key and a new row under the other. One that it fails on comes again as a delete of the row that it had.
     */
    void readsChanges();

    /**
     * Like {@link #readsChanges}, for a sink that passes each event on as it is. A table then stays one.
     *
     * @param key what the sink tells rows apart by, so that the host can hand it a table by that key; none for the row key
     */
    void passesTable(List<Expression> key);

    /**
     * Like {@link #readsChanges}, for a stage with a partition key whose main output is a table. Each event that it gives sets or
     * deletes a row. The host adds what the row was, drops what changes nothing, and puts the events of a row that moves
     * between partition keys in order. A timer's failure stops the run.
     *
     * @param inputs those whose rows its own are {@linkplain EventBuilder#row named by}, with the empty name for a step's only
     *     input; none for one row for each key of {@link #groupBy}, which a stream can give too
     * @param rowKey the output's attributes that hold its row key, where the host cannot tell
     */
    void givesTable(List<String> inputs, List<String> rowKey);
}
