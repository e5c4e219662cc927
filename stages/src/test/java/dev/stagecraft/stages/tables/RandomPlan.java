package dev.stagecraft.stages.tables;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Random steps over tables, and beside each the query that it must answer. Steps meet at tables of {@code k}, {@code id},
 * {@code g} and {@code v}, in which {@code id} is unique and never null.
 */
final class RandomPlan {
    /**
     * @param keepsRows whether each row of its first input gives exactly one
     */
    record Part(String id, List<String> inputs, String yaml, String sql, boolean keepsRows) {}

    private static final List<String> JOIN_TYPES =
            List.of("inner", "left", "right", "full", "semi", "anti", "array", "struct");
    private static final List<List<String>> JOIN_KEYS = List.of(
            List.of("g", "g"),
            List.of("g", "k"),
            List.of("k", "g"),
            List.of("k", "k"),
            List.of("g", "g", "v", "v"),
            List.of("v % 3", "g"),
            List.of("12 % g", "g"));
    private static final List<String> CONDITIONS =
            List.of("", "", "left.v < right.v", "left.v + right.v <> 6", "12 % (left.v + right.v) < 3");
    private static final List<String> AGGREGATES = List.of(
            "count(v)",
            "count(DISTINCT v)",
            "sum(DISTINCT v)",
            "min(v)",
            "max(id)",
            "avg(v)",
            "sum(v) FILTER (WHERE k > 1)",
            "count(*) FILTER (WHERE v IS NULL)",
            "array_agg(v ORDER BY v DESC, id)",
            "array_agg(DISTINCT v ORDER BY v)",
            "array_agg(id ORDER BY id) FILTER (WHERE v > 3)",
            "first(v ORDER BY id)",
            "squares(v)",
            "highest(v)",
            "highest(DISTINCT v)");

    final List<Part> parts = new ArrayList<>();

    /** The steps that give several rows for one. Those would fail together, unless the run ends after them. */
    final List<String> multiplying = new ArrayList<>();

    private final List<String> tables = new ArrayList<>(History.SOURCES);
    private final Random random;

    RandomPlan(Random random) {
        this.random = random;
    }

    /** Adds a step on earlier ones, most often the last. */
    void grow() {
        String from = random.nextInt(3) > 0 ? tables.get(tables.size() - 1) : any(tables);
        tables.add(
                switch (random.nextInt(16)) {
                    case 0 ->
                        keeping(
                                from,
                                "stage: filter, with: {where: 'v % 3 <> 0 OR g IS NULL'}",
                                "v % 3 <> 0 OR g IS NULL");
                    case 1 -> project(from, "k", "id", "(g + v) % 4", "v");
                    case 2 ->
                        add(
                                from,
                                "stage: select, with: {set: {v: 12 % v}}",
                                "SELECT k, id, g, 12 % v AS v FROM " + from + " WHERE v IS DISTINCT FROM 0");
                    case 3 -> explode(from);
                    case 4 ->
                        multiplying(add(
                                from,
                                "stage: repeat",
                                "SELECT k, id || '*' || n AS id, g, v FROM " + from + ", generate_series(1, v % 3) n"));
                    case 5 ->
                        random.nextBoolean()
                                ? keeping(
                                        from,
                                        "stage: counts-by-group, deletes: " + any(List.of("around", "deliver")),
                                        "v IS DISTINCT FROM 2")
                                : keeping(from, "stage: in-batches", "v IS NULL OR v NOT IN (3, 4)");
                    case 6 -> keeping(from, "stage: flaky", "(TABLE mended) OR v % 2 IS DISTINCT FROM 1");
                    case 7 -> unite(from, any(tables));
                    case 8, 9 -> aggregate(from);
                    case 10 -> top(from);
                    default -> random.nextBoolean() ? join(from, any(tables)) : join(any(tables), from);
                });
    }

    /** Adds a query of the earlier tables. PostgreSQL gets the same text. */
    void query() {
        RandomQuery queries = new RandomQuery(random, tables, History.SOURCES);
        int depth = 1 + random.nextInt(3);
        boolean nests = random.nextInt(5) == 0;
        String sql = nests ? queries.nesting(depth) : queries.query(depth);
        String id = add(List.of(), "sql: \"" + sql + "\"", sql, false);
        if (!nests) {
            tables.add(id);
        }
    }

    String last() {
        return parts.get(parts.size() - 1).id();
    }

    private String keeping(String from, String yaml, String condition) {
        return add(from, yaml, "SELECT * FROM " + from + " WHERE " + condition);
    }

    /** The expressions are spelt alike in both languages. */
    private String project(String from, String k, String id, String g, String v) {
        return add(
                List.of(from),
                "from: %s, stage: select, with: {keep: [], set: {k: \"%s\", id: \"%s\", g: \"%s\", v: \"%s\"}}"
                        .formatted(from, k, id, g, v),
                "SELECT %s AS k, %s AS id, %s AS g, %s AS v FROM %s".formatted(k, id, g, v, from),
                true);
    }

    private String explode(String from) {
        String elements = "CASE WHEN v > 4 THEN ARRAY[g] ELSE ARRAY[g, v] END";
        String exploded = multiplying(add(
                from,
                "stage: explode, with: {path: '%s', into: e, position: p}".formatted(elements),
                "SELECT t.*, n - 1 AS p, e FROM %s t, unnest(%s) WITH ORDINALITY u(e, n)".formatted(from, elements)));
        return project(exploded, "k", "id || '#' || CAST(p AS varchar)", "e % 4", "v");
    }

    private String multiplying(String step) {
        multiplying.add(step);
        return step;
    }

    private String unite(String one, String other) {
        List<String> both =
                List.of(project(one, "k", "'<' || id", "g", "v"), project(other, "k", "'>' || id", "g", "v"));
        return add(both, "from: " + both + ", stage: select", "TABLE " + String.join(" UNION ALL TABLE ", both), false);
    }

    private String aggregate(String from) {
        List<String> by = any(List.of(List.of("g"), List.of("g"), List.of("k"), List.of("g", "k"), List.<String>of()));
        List<String> calls = Stream.concat(
                        Stream.of("count(*)", "sum(v)"),
                        Stream.generate(() -> any(AGGREGATES)).limit(3))
                .toList();
        String groups = add(
                from,
                "stage: aggregate, with: {by: {%s}, aggregates: {%s}}"
                        .formatted(
                                by.stream().map(name -> name + ": " + name).collect(joining(", ")),
                                IntStream.range(0, calls.size())
                                        .mapToObj(i -> "a" + i + ": '" + calls.get(i) + "'")
                                        .collect(joining(", "))),
                "SELECT %s FROM %s %s"
                        .formatted(
                                Stream.concat(
                                                by.stream(),
                                                IntStream.range(0, calls.size())
                                                        .mapToObj(i -> inPostgres(calls.get(i)) + " AS a" + i))
                                        .collect(joining(", ")),
                                from,
                                by.isEmpty() ? "" : "GROUP BY " + String.join(", ", by)));
        // Totals without groups have no row before their first input, unlike a database's.
        if (by.isEmpty()) {
            Part totals = parts.remove(parts.size() - 1);
            add(totals.inputs(), totals.yaml(), "", false);
            groups = keeping(groups, "stage: filter, with: {where: a0 > 0}", "true");
            Part filter = parts.remove(parts.size() - 1);
            add(filter.inputs(), filter.yaml(), totals.sql() + " HAVING count(*) > 0", false);
        }
        String id = by.stream()
                .map(name -> " || ':' || COALESCE(CAST(" + name + " AS varchar), '')")
                .collect(joining());
        return project(groups, by.isEmpty() ? "a0" : by.get(0), "'G'" + id, "a0 % 4", "CAST(a1 % 9 AS bigint)");
    }

    private static String inPostgres(String call) {
        return call.replace("v DESC", "v DESC NULLS LAST")
                .replace("squares(v)", "sum(v * v)")
                .replace("highest", "max")
                .replace("first(v ORDER BY id)", "(array_agg(v ORDER BY id) FILTER (WHERE v IS NOT NULL))[1]");
    }

    private String top(String from) {
        String by = any(List.of("g", "g", "k", ""));
        int limit = 1 + random.nextInt(3);
        boolean ranks = random.nextBoolean();
        String order = any(List.of("v", "v desc"));
        String first = add(
                from,
                "stage: top, with: {by: [%s], orderBy: [%s, id], limit: %s%s}"
                        .formatted(by, order, limit, ranks ? ", rank: place" : ""),
                "SELECT k, id, g, v%s FROM (SELECT *, row_number() OVER (%s ORDER BY %s NULLS LAST, id) AS place FROM %s) t WHERE place <= %s"
                        .formatted(
                                ranks ? ", place" : "", by.isEmpty() ? "" : "PARTITION BY " + by, order, from, limit));
        return ranks ? project(first, "k", "id", "place", "v") : first;
    }

    String join(String left, String right) {
        String type = any(JOIN_TYPES);
        List<String> key = any(JOIN_KEYS);
        String where = any(CONDITIONS);
        List<String> pairs = new ArrayList<>();
        List<String> tests = new ArrayList<>();
        for (int i = 0; i < key.size(); i += 2) {
            pairs.add(key.get(i) + ": " + key.get(i + 1));
            tests.add(
                    key.get(i).replace("% g", "% NULLIF(g, 0)").replaceAll("[gkv]", "l.$0") + " = r." + key.get(i + 1));
        }
        if (!where.isEmpty()) {
            tests.add(where.replace("% (left.v + right.v)", "% NULLIF(l.v + r.v, 0)")
                    .replace("left.", "l.")
                    .replace("right.", "r."));
        }
        String on = String.join(" AND ", tests);
        // A row whose key fails is a bad record.
        String lefts = "(SELECT * FROM %s WHERE %s) l"
                .formatted(left, key.contains("12 % g") ? "g IS DISTINCT FROM 0" : "true");
        String yaml = "from: {left: %s, right: %s}, stage: join, with: {on: {%s}, %s%%s}"
                .formatted(
                        left,
                        right,
                        String.join(", ", pairs).replace("%", "%%"),
                        where.isEmpty() ? "" : "where: '" + where.replace("%", "%%") + "', ");
        List<String> inputs = List.of(left, right);
        String matches = "FROM " + right + " r WHERE " + on;
        String order = "ORDER BY r.v DESC NULLS LAST, r.id";
        boolean keepsRows = !key.contains("12 % g");
        return switch (type) {
            case "semi", "anti" ->
                add(
                        inputs,
                        yaml.formatted("type: " + type),
                        "SELECT l.* FROM %s WHERE %s EXISTS (SELECT %s)"
                                .formatted(lefts, type.equals("anti") ? "NOT" : "", matches),
                        false);
            case "array" ->
                project(
                        add(
                                inputs,
                                yaml.formatted("into: m, orderBy: [v desc, id]"),
                                "SELECT l.*, ARRAY(SELECT to_jsonb(r) %s %s) AS m FROM %s"
                                        .formatted(matches, order, lefts),
                                keepsRows),
                        "k",
                        "id",
                        "g",
                        "CAST(CARDINALITY(m) % 9 AS bigint)");
            case "struct" ->
                project(
                        add(
                                inputs,
                                yaml.formatted("into: m, as: struct, orderBy: [v desc, id]"),
                                "SELECT l.*, (SELECT to_jsonb(r) %s %s LIMIT 1) AS m FROM %s"
                                        .formatted(matches, order, lefts),
                                keepsRows),
                        "k",
                        "id",
                        "CASE WHEN m IS NULL THEN g ELSE v % 4 END",
                        "v");
            default ->
                project(
                        add(
                                inputs,
                                yaml.formatted("prefix: r_, type: " + type),
                                "SELECT l.*, r.k AS r_k, r.id AS r_id, r.g AS r_g, r.v AS r_v FROM %s %s JOIN %s r ON %s"
                                        .formatted(lefts, type, right, on),
                                false),
                        "k",
                        "'(' || COALESCE(id, '') || ',' || COALESCE(r_id, '') || ')'",
                        "COALESCE(r_v % 4, g)",
                        "(COALESCE(v, 0) + COALESCE(r_v, 0)) % 9");
        };
    }

    private String add(String from, String yaml, String sql) {
        return add(List.of(from), "from: " + from + ", " + yaml, sql, false);
    }

    /** @param sql empty for a step that cannot be compared */
    private String add(List<String> inputs, String yaml, String sql, boolean keepsRows) {
        String id = "s" + parts.size();
        parts.add(new Part(id, inputs, yaml, sql, keepsRows));
        return id;
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
