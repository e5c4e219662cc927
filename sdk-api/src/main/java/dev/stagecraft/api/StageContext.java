package dev.stagecraft.api;

import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What a stage can ask of the host both in planning and at work. The host implements this interface, and it may grow. */
public interface StageContext {
    /** The step's {@code id:}, or else a name made from the stage's. */
    String stepId();

    /**
     * The step's options.
     *
     * @param type the record named in {@link Stage#options}
     */
    <T extends Record> T options(Class<T> type);

    /** The attributes of the events that the stage receives. */
    EventSpec inputSpec();

    /** The type of their key. */
    DataType inputKeyType();

    /**
     * Whether this is {@code run --dry-run} or a query of the SQL shell, in which a stage must change nothing outside the pipeline. Publishers and state are
     * safe to use as always. See {@link PlanContext#handlesDryRun}.
     */
    boolean isDryRun();

    /** Reads files by URI. */
    Resources resources();

    /**
     * The connection pool of a database under the pipeline's {@code connections:}. The host closes it. When the database
     * cannot be reached, {@code getConnection} throws {@link TransientException}.
     *
     * @param connection its name, or null where the pipeline has only one database
     * @throws ConfigurationException if there is no such connection
     */
    DataSource dataSource(@Nullable String connection);

    /**
     * Compiles a SQL expression over the stage's input events.
     *
     * @throws ConfigurationException if it is malformed or does not fit the input
     */
    Expression compile(String expression);

    /**
     * Compiles a SQL expression over values that the stage puts together, such as a call of a function whose name is an
     * option. It cannot read {@code _key} and the like. The function takes structs of exactly this spec.
     *
     * @throws ConfigurationException if it is malformed or does not fit the arguments
     */
    Function<Struct, @Nullable Object> compile(String expression, EventSpec arguments);

    /** A converter to the given type, by the rules that sources and {@code CAST} follow. Keep it for reuse. */
    Converter converter(DataType target);

    /**
     * Starts to describe a publisher to a Kafka topic. Build it in {@link EventProcessor#plan} too, where possible, so
     * that it is checked before the run.
     */
    PublisherBuilder publisher(String topic);

    /** The step's input. For a step whose inputs have names, use {@link #input(String)}. */
    Input input();

    /**
     * The input that the step names in {@code from: {NAME: step}}. Its events have its own spec, and say its name in {@link
     * Event#getInput}.
     *
     * @throws ConfigurationException if the step has none of this name
     */
    Input input(String name);
}
