package dev.stagecraft.stages.internal.jdbc;

import java.util.List;
import java.util.stream.Stream;

/** The statements that change a table's rows. Columns are given by their attributes' positions. */
final class TableStatements {
    /** @param parameters the position of the value for each parameter */
    record Sql(String text, List<Integer> parameters) {}

    private final Dialect dialect;
    private final SqlNames names;
    private final String table;
    private final List<TargetColumn> columns;
    private final List<Integer> key;

    TableStatements(Dialect dialect, SqlNames names, TableName table, List<TargetColumn> columns, List<Integer> key) {
        this.dialect = dialect;
        this.names = names;
        this.table = table.quoted();
        this.columns = columns;
        this.key = key;
    }

    /** An identity that is GENERATED ALWAYS cannot be updated, so an upsert can have it only in its key. */
    boolean canUpsert(List<Integer> given) {
        return fixedOf(given).isEmpty() && (dialect.upsertOverridesIdentity() || !overridesIdentity(given));
    }

    /** The identities outside the key that cannot be updated. */
    List<Integer> fixedOf(List<Integer> given) {
        return given.stream()
                .filter(i -> columns.get(i).isFixed() && !key.contains(i))
                .toList();
    }

    Sql upsert(List<Integer> given) {
        List<Integer> written = written(given);
        return new Sql(dialect.upsert(table, quoted(written), quoted(key), overridesIdentity(given)), written);
    }

    Sql insert(List<Integer> given) {
        List<Integer> written = written(given);
        return new Sql(dialect.insert(table, quoted(written), overridesIdentity(given)), written);
    }

    /** It finds the row only if its identities are as given. Where there is nothing to set, it is a query. */
    Sql update(List<Integer> given) {
        List<Integer> matched = concat(key, fixedOf(given));
        List<Integer> set =
                written(given).stream().filter(i -> !matched.contains(i)).toList();
        return set.isEmpty()
                ? find(matched)
                : new Sql(
                        "UPDATE " + table + " SET " + String.join(" = ?, ", quoted(set)) + " = ?" + where(matched),
                        concat(set, matched));
    }

    Sql find(List<Integer> matched) {
        return new Sql("SELECT 1 FROM " + table + where(matched), matched);
    }

    Sql delete(List<Integer> matched) {
        return new Sql("DELETE FROM " + table + where(matched), matched);
    }

    private List<Integer> written(List<Integer> given) {
        return given.stream().filter(i -> !columns.get(i).isComputed()).toList();
    }

    private boolean overridesIdentity(List<Integer> given) {
        return given.stream().anyMatch(i -> columns.get(i).isFixed());
    }

    private String where(List<Integer> matched) {
        return " WHERE " + String.join(" = ? AND ", quoted(matched)) + " = ?";
    }

    private List<String> quoted(List<Integer> positions) {
        return positions.stream().map(i -> names.exact(columns.get(i).name())).toList();
    }

    private static List<Integer> concat(List<Integer> first, List<Integer> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
