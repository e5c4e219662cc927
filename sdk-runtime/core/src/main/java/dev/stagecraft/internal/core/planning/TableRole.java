package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.PlanContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a step has to do with tables. The last five kinds are the host's own steps, which keep rows.
 *
 * <p>An edge of a table is <em>exact</em> if each event on it is a change of a row and knows the row as it was. Only the host's
 * own steps make it so.
 *
 * @param root the step that heads a run; for a step that keeps rows, the one whose outputs it is given
 * @param rowInputs the inputs whose rows name those that a step gives
 * @param sinkKey what a sink tells rows apart by, as text
 * @param isRepeatable whether the step can be asked again what a row gave, see {@link RecomputedRuns}
 */
public record TableRole(
        Kind kind,
        String root,
        List<String> rowInputs,
        PlanContext.@Nullable Outputs outputs,
        String sinkKey,
        boolean isRepeatable) {
    static final TableRole NONE = of(Kind.NONE, "");

    /** How a step takes a table, and what it gives. */
    public enum Kind {
        NONE,
        /** It knows nothing of tables, and sees only rows. What a <em>run</em> of such steps gives for each is remembered. */
        IN_RUN,
        /** It heads a run, and is also told of deletes: a sink, or a stage with state. */
        HEADS_RUN,
        /** It answers each row later, with a row or with none. */
        BATCH,
        PASSES_TABLE,
        GIVES_TABLE,
        GIVES_STREAM,
        /** Keeps the rows of a source. */
        SOURCE_ROWS,
        /** Keeps what a run gave for each row. */
        RUN_ROWS,
        /** Stands in its place where the run can be asked again, and stores nothing. */
        RECOMPUTED_ROWS,
        /** Keeps rows that are only set and deleted, from one place or several. */
        SETTLED_ROWS,
        /** The same, for a table that a sink needs by another key. */
        REKEYED_ROWS
    }

    static TableRole of(Kind kind, String root) {
        return new TableRole(kind, root, List.of(), null, "", false);
    }

    public boolean keepsRows() {
        return kind.compareTo(Kind.SOURCE_ROWS) >= 0;
    }

    /** Whether its stage has declared that it knows tables. */
    public boolean isAware() {
        return kind == Kind.PASSES_TABLE || kind == Kind.GIVES_TABLE || (kind == Kind.GIVES_STREAM && root.isEmpty());
    }

    public boolean isInRun() {
        return kind == Kind.IN_RUN || kind == Kind.HEADS_RUN;
    }
}
