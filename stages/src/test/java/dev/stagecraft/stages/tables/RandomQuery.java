package dev.stagecraft.stages.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Random SQL that PostgreSQL reads alike. Like a {@link RandomPlan}'s steps, each query has the columns k, id, g and v. */
final class RandomQuery {
    private final Random random;
    private final List<String> tables;

    /** Those that are known to have had a row, which totals without groups need. */
    private final List<String> started;

    private int names;

    RandomQuery(Random random, List<String> tables, List<String> started) {
        this.random = random;
        this.tables = new ArrayList<>(tables);
        this.started = started;
    }

    /** With an ordered array beside the usual columns. */
    String nesting(int depth) {
        String outer = name();
        String inner = name();
        List<String> both = List.of(outer, inner);
        return "SELECT %s.*, ARRAY(SELECT %s FROM %s %s WHERE %s ORDER BY %s%s) AS m FROM %s %1$s"
                .formatted(
                        outer,
                        value(both, depth - 1),
                        table(depth - 1),
                        inner,
                        tie(inner, List.of(outer)),
                        order(inner),
                        any("", "", " LIMIT 2"),
                        table(depth - 1));
    }

    String query(int depth) {
        String x = name();
        List<String> own = List.of(x);
        return switch (random.nextInt(depth <= 0 ? 1 : 15)) {
            case 0, 1, 2 -> select(x + ".id", own, depth) + " FROM " + table(depth - 1) + " " + x + where(own, depth);
            case 3, 4, 5 -> join(x, depth);
            case 6, 7 -> groups(x, depth);
            case 8 ->
                "SELECT k, id, %s AS g, v FROM (SELECT %s.*, ROW_NUMBER() OVER (%s ORDER BY %s) AS place FROM %s %2$s%s) r WHERE %s"
                        .formatted(
                                any("g", "place"),
                                x,
                                any("", "PARTITION BY g", "PARTITION BY g, k % 2"),
                                order(x),
                                table(depth - 1),
                                where(own, 0),
                                any(
                                        "place = 1",
                                        "place <= 2",
                                        "3 > place AND g > 0",
                                        "place BETWEEN 2 AND 3 AND v > 2"));
            case 9 ->
                "SELECT * FROM (SELECT k, '<' || id AS id, g, v FROM %s l %s SELECT k, '>' || id, %s, v FROM %s r) %s%s"
                        .formatted(
                                table(depth - 1),
                                any("UNION ALL", "UNION ALL", "UNION"),
                                any("g", "NULL", "1"),
                                table(depth - 1),
                                x,
                                where(own, 0));
            case 10 -> with(x, depth);
            case 11 ->
                "SELECT %s.k, id || '#' || CAST(COALESCE(n, 0) AS varchar) AS id, e AS g, v FROM %s %1$s %s"
                        .formatted(
                                x,
                                table(depth - 1),
                                any(", %s WHERE e > 0", "LEFT JOIN %s ON TRUE")
                                        .formatted(
                                                "UNNEST(CASE WHEN v > 4 THEN ARRAY[g, v] WHEN v > 1 THEN ARRAY[k] END) WITH ORDINALITY u(e, n)"));
            case 12 ->
                "SELECT DISTINCT g AS k, 'D' || COALESCE(CAST(g AS varchar), '') AS id, g, g AS v FROM "
                        + table(depth - 1) + " " + x + where(own, depth);
            case 13 -> "SELECT * FROM %s %s ORDER BY %s LIMIT 2".formatted(table(depth - 1), x, order(x));
            default ->
                "SELECT COUNT(*) AS k, 'T' AS id, COUNT(DISTINCT g) AS g, MAX(v) AS v FROM " + any(started) + " " + x
                        + where(own, depth);
        };
    }

    private String with(String name, int depth) {
        String definition = query(depth - 1);
        tables.addAll(List.of(name, name, name));
        String body = query(depth - 1);
        tables.removeIf(name::equals);
        return "WITH %s AS (%s) SELECT * FROM (%s) w".formatted(name, definition, body);
    }

    private String join(String x, int depth) {
        String y = name();
        List<String> both = List.of(x, y);
        String type = any("", "", "LEFT", "LEFT", "RIGHT", "FULL");
        String on = column(List.of(x)) + " = " + column(List.of(y)) + any("", " AND " + condition(both, 0));
        String right = table(depth - 1) + " " + y;
        String id = "'(' || COALESCE(%s.id, '') || ',' || COALESCE(%s.id, '') || ')'".formatted(x, y);
        String from = " FROM " + table(depth - 1) + " " + x;
        return switch (random.nextInt(6)) {
            case 0 -> select(id, both, depth) + from + ", " + right + " WHERE " + on;
            case 1 -> "SELECT %s.k, %s AS id, g, %s.v%s %s JOIN %s USING (g)".formatted(x, id, y, from, type, right);
            default ->
                select(id, both, depth) + from + " " + type + " JOIN " + right + " ON " + on + where(both, depth);
        };
    }

    private String groups(String x, int depth) {
        List<String> own = List.of(x);
        String key = any(x + ".g", x + ".k", "(" + x + ".v % 3)");
        return "SELECT %s AS k, 'G' || COALESCE(CAST(%1$s AS varchar), '') AS id, %s AS g, %s AS v FROM %s %s%s GROUP BY %s%s"
                .formatted(
                        key,
                        aggregate(own),
                        aggregate(own),
                        table(depth - 1),
                        x,
                        where(own, depth),
                        any(key, "1"),
                        any(
                                "",
                                "",
                                " HAVING COUNT(*) > 1",
                                " HAVING " + key + " > 0",
                                " HAVING COUNT(*) < " + scalar(List.of(), 0)));
    }

    private String select(String id, List<String> aliases, int depth) {
        return "SELECT %s AS k, %s AS id, %s AS g, %s AS v"
                .formatted(column(aliases), id, value(aliases, 0), value(aliases, depth));
    }

    private String table(int depth) {
        return depth <= 0 || random.nextBoolean() ? any(tables) : "(" + query(depth) + ")";
    }

    private String where(List<String> aliases, int depth) {
        return random.nextBoolean() ? "" : " WHERE " + condition(aliases, depth);
    }

    private String condition(List<String> aliases, int depth) {
        return switch (random.nextInt(depth <= 0 ? 3 : 10)) {
            case 0 -> column(aliases) + any(" IS NULL", " IS NOT NULL", " IN (1, 2)", " NOT BETWEEN 2 AND 3");
            case 1, 2 -> column(aliases) + any(" < ", " <> ", " >= ") + any("2", column(aliases));
            case 3 -> "(" + condition(aliases, depth - 1) + any(" AND ", " OR ") + condition(aliases, depth) + ")";
            case 4 -> "NOT (" + condition(aliases, depth) + ")";
            case 5, 6 ->
                any("", "NOT ") + "EXISTS "
                        + subquery(
                                aliases,
                                depth,
                                inner -> "1",
                                inner -> any("", "", " GROUP BY " + inner + ".v HAVING COUNT(*) > 1"));
            case 7, 8 ->
                column(aliases)
                        + any(" IN ", " NOT IN ")
                        + subquery(
                                aliases,
                                depth,
                                inner -> any("", "", "DISTINCT ") + column(List.of(inner)),
                                inner -> "");
            default -> column(aliases) + " >= " + scalar(aliases, depth);
        };
    }

    private String value(List<String> aliases, int depth) {
        return switch (random.nextInt(depth <= 0 ? 3 : 8)) {
            case 0, 1 -> column(aliases);
            case 2 -> "(" + column(aliases) + " + " + column(aliases) + ") % 5";
            case 3 ->
                "CASE (%s) WHEN TRUE THEN %s WHEN FALSE THEN 0 END"
                        .formatted(condition(aliases, depth), value(aliases, depth));
            default -> scalar(aliases, depth);
        };
    }

    private String scalar(List<String> outer, int depth) {
        String inner = name();
        return switch (random.nextInt(outer.isEmpty() ? 3 : 6)) {
            case 0, 1 ->
                subquery(
                        outer,
                        depth,
                        own -> aggregate(List.of(own)) + (outer.isEmpty() ? "" : any("", "", " + " + column(outer))),
                        own -> any("", "", " HAVING COUNT(*) <> 1"));
            case 2, 3 ->
                subquery(
                        outer,
                        depth,
                        own -> value(List.of(own), depth - 1),
                        own -> " ORDER BY " + order(own) + " LIMIT 1");
            case 4 -> "CAST(CARDINALITY(ARRAY" + subquery(outer, depth, own -> own + ".v", own -> "") + ") AS bigint)";
            default ->
                "(SELECT %s.v FROM %s %1$s WHERE %1$s.k = %s)".formatted(inner, any(History.SOURCES), column(outer));
        };
    }

    private String subquery(List<String> outer, int depth, UnaryOperator<String> item, UnaryOperator<String> rest) {
        String inner = name();
        List<String> conditions = new ArrayList<>();
        if (!outer.isEmpty() && random.nextInt(5) > 0) {
            conditions.add(tie(inner, outer));
        }
        if (random.nextBoolean()) {
            conditions.add(condition(
                    Stream.concat(Stream.of(inner, inner, inner), outer.stream())
                            .toList(),
                    depth - 1));
        }
        return "(SELECT %s FROM %s %s%s%s)"
                .formatted(
                        item.apply(inner),
                        table(depth - 1),
                        inner,
                        conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions),
                        rest.apply(inner));
    }

    private String tie(String inner, List<String> outer) {
        return column(List.of(inner))
                + any(" = ", " = ", " = ", " = ", " < ", " IS NOT DISTINCT FROM ")
                + column(outer);
    }

    private String aggregate(List<String> aliases) {
        return any(
                        "COUNT(*)",
                        "COUNT(?)",
                        "COUNT(DISTINCT ?)",
                        "MIN(?)",
                        "CAST(SUM(?) % 7 AS bigint)",
                        "MAX(?) FILTER (WHERE ? > 1)")
                .replace("?", column(aliases));
    }

    private String order(String alias) {
        return alias + any(".v", ".v DESC", ".g DESC NULLS LAST", ".g NULLS FIRST") + ", " + alias + ".id";
    }

    private String column(List<String> aliases) {
        return any(aliases) + any(".k", ".g", ".g", ".v");
    }

    private String name() {
        return "t" + names++;
    }

    private String any(String... choices) {
        return any(List.of(choices));
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
