package dev.stagecraft.internal.sql.algebra;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.steps.Lag;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One use of rows that a query reads in several places. They are worked out once, with the columns that any use needs. */
public final class SharedRows extends Rows {
    /** The rows themselves. */
    public static final class Original {
        private final Rows rows;
        private final @Nullable Expr stray;
        private final boolean mayDropAll;
        private final Set<Column> needed = new LinkedHashSet<>();
        private boolean isAnnounced;
        private @Nullable Output output;
        private @Nullable Rows seed;

        public Original(Rows rows) {
            this.rows = rows;
            this.stray = rows.stray();
            this.mayDropAll = rows.mayDropAll();
        }

        /** A use that has the original's own columns. */
        public SharedRows itself() {
            return new SharedRows(this, rows.columns().stream().collect(toMap(column -> column, column -> column)));
        }
    }

    private final Original original;

    /** For each of its own, the original's. */
    private final Map<Column, Column> columns;

    public SharedRows(Original original, Map<Column, Column> columns) {
        super(List.of());
        this.original = original;
        this.columns = columns;
    }

    @Override
    void announce(Set<Column> needed) {
        if (original.needed.addAll(needed.stream().map(columns::get).toList()) || !original.isAnnounced) {
            original.isAnnounced = true;
            original.output = null;
            original.rows.announce(original.needed);
        }
    }

    @Override
    Output emit(Set<Column> needed, Emitter steps) {
        if (original.output == null) {
            original.output = original.rows.emit(original.needed, steps);
        }
        Output output = original.output;
        return new Output(
                output.relation(),
                needed.stream()
                        .collect(
                                toMap(column -> column, column -> output.valueOf(requireNonNull(columns.get(column))))),
                steps);
    }

    @Override
    Stream<Expr> expressions(Predicate<Column> isNeeded) {
        return Stream.empty();
    }

    @Override
    Stream<Column> findColumns() {
        return columns.keySet().stream();
    }

    @Override
    Input.Kind findKind() {
        return original.rows.kind();
    }

    @Override
    Map<Column, Lag> findTimes() {
        Map<Column, Lag> times = new HashMap<>();
        columns.forEach((own, theirs) ->
                Optional.ofNullable(original.rows.times().get(theirs)).ifPresent(lag -> times.put(own, lag)));
        return times;
    }

    @Override
    public @Nullable Expr stray() {
        return original.stray;
    }

    @Override
    public boolean mayDropAll() {
        return original.mayDropAll;
    }

    @Override
    public Rows seed(int position) {
        if (original.seed == null) {
            original.seed = new SharedRows(new Original(original.rows.seed(position)), Map.of());
        }
        return original.seed;
    }
}
