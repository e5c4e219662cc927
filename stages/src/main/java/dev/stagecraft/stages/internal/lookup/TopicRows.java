package dev.stagecraft.stages.internal.lookup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reference data in a topic: for each key one row. Unless it is change data, the row's first column is the message's key. */
record TopicRows(Table table) implements Columns {
    static final String KEY = "_key";

    /** Null after its problems were reported. */
    static @Nullable TopicRows declare(PlanContext plan, Lookup.Options options) {
        Table table = plan.table(requireNonNull(options.topic()))
                .connection(options.connection())
                .format(options.format())
                .spec(options.spec())
                .keyFormat(options.keyFormat())
                .keyType(options.keyType())
                .primaryKey(options.primaryKey())
                .build();
        if (table == null) {
            return null;
        }
        List<String> key = table.getPrimaryKey().isEmpty() ? List.of(KEY) : table.getPrimaryKey();
        Set<String> matched = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        matched.addAll(options.match().keySet());
        if (matched.size() != key.size() || !matched.containsAll(key)) {
            plan.problem(
                    "match",
                    "a topic is matched by its key alone: match: "
                            + key.stream()
                                    .map(column -> column + ": EXPRESSION")
                                    .collect(joining(", ", "{", "}")));
            return null;
        }
        return new TopicRows(table);
    }

    @Override
    public EventSpec spec() {
        return table.getPrimaryKey().isEmpty()
                ? EventSpec.of(Stream.concat(
                                Stream.of(AttrSpec.of(KEY, table.getKeyType())), table.getSpec().getAttrs().stream())
                        .toList())
                : table.getSpec();
    }

    RowIndex index(JoinLayout layout) {
        EventSpec wanted = layout.rowSpec();
        int[] positions = wanted.getAttrs().stream()
                .mapToInt(column ->
                        column.getName().equals(KEY) ? -1 : table.getSpec().indexOf(column.getName()))
                .toArray();
        List<String> primaryKey = table.getPrimaryKey();
        return key -> {
            Object value = primaryKey.isEmpty()
                    ? requireNonNull(key.get(0))
                    : Struct.of(
                            table.getKeyType().getFields(),
                            primaryKey.stream().map(key::get).toArray());
            Struct row = table.get(value);
            if (row == null) {
                return List.of();
            }
            @Nullable Object[] columns = new Object[positions.length];
            Arrays.setAll(columns, i -> positions[i] < 0 ? value : row.get(positions[i]));
            return List.of(Struct.of(wanted, columns));
        };
    }
}
