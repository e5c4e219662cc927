package dev.stagecraft.internal.sql.steps;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import java.util.List;
import java.util.Set;

/** The pipeline around a query. */
public interface Catalog {
    /** Ends a query whose problem is reported already, or will be with the step that it reads. */
    final class ReportedException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** The ids of the earlier steps. */
    List<String> steps();

    /**
     * @param edge {@code step} or {@code step.output}
     * @throws ConfigurationException if that step has no such output
     */
    Relation relation(String edge);

    /** Checks one of the query's steps, and gives its main output. */
    Relation plan(Step step);

    /** @throws ConfigurationException that names a character of the text */
    DataType typeOf(String expression, EventSpec input, DataType keyType);

    /** Whether a later step reads the late events of one of the query's, which must then be whole. */
    boolean readsLateEvents();

    /** In a set that ignores letter case. */
    Set<String> functions();

    /** Whether a plugin has an aggregate function of this name. */
    boolean hasAggregate(String name);
}
