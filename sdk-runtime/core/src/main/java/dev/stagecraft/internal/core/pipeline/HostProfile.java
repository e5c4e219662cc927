package dev.stagecraft.internal.core.pipeline;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import org.jspecify.annotations.Nullable;

/**
 * What the planner must know of the host that a pipeline is for. The defaults describe an engine, such as Flink, that
 * runs the pipeline inside a job of its own.
 */
public interface HostProfile {
    /** An engine that lacks nothing. It also serves to check and test a pipeline outside its engine. */
    HostProfile EMBEDDED = new HostProfile() {};

    /** The command line's hosts, for files and for topics. */
    HostProfile STANDALONE = new HostProfile() {
        @Override
        public boolean feedsRecords() {
            return false;
        }

        @Override
        public boolean takesOutputs() {
            return false;
        }

        @Override
        public boolean keepsStateOnlyAfterShuffle() {
            return false;
        }
    };

    /** What not every host can give a step. */
    enum Feature {
        STATE,
        TIMERS,
        BATCHES,
        TABLES,
        PUBLISHERS,
        FLUSH,
        DEAD_LETTERS
    }

    /** @throws ConfigurationException with the reason, if the host cannot give it */
    default void require(Feature feature) {}

    /** Whether it hands the pipeline its records, through sources of the type {@code host}. */
    default boolean feedsRecords() {
        return true;
    }

    /** Whether it takes the outputs that no step reads, and the dead letters. */
    default boolean takesOutputs() {
        return true;
    }

    /** Whether a step has keyed state only directly after a shuffle by its key. */
    default boolean keepsStateOnlyAfterShuffle() {
        return true;
    }

    /**
     * The spec of a source that declares none. Null where only the records will tell, so that the steps are checked as
     * far as they can be without, and the plan is empty.
     */
    default @Nullable EventSpec specOfRecords() {
        throw new ConfigurationException("the source needs the option \"spec\", such as: id:long, name:string");
    }

    /** The type of the keys of a source that declares none. */
    default DataType typeOfKeys() {
        return DataType.STRING;
    }
}
