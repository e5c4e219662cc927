package dev.stagecraft.stages.tables;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.api.Event;
import dev.stagecraft.stages.Steps;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.Simulation;
import dev.stagecraft.testkit.TestEvent;
import dev.stagecraft.testkit.TestKit;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Joins and windows of streams give PostgreSQL's answer, for any order of fetching and any crash. */
class StreamPropertyTest {
    private static final int SEEDS = Integer.getInteger("seeds", 300);
    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 1);
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Two days before the clocks go forward in London. */
    private static final Instant START = Instant.parse("2025-03-28T00:00:00Z");

    private static final String TOTALS =
            "COUNT(*) AS n, COUNT(DISTINCT v) AS kinds, SUM(v) AS total, AVG(DISTINCT v) AS mean, MIN(v) AS low,"
                    + " MAX(id) FILTER (WHERE v > 3) AS high, ARRAY_AGG(id ORDER BY v DESC, id) AS ids, ARRAY_AGG(DISTINCT v ORDER BY v DESC) AS vs,"
                    + " squares(v) AS sq, highest(v) AS top, FIRST(id ORDER BY at, id) AS earliest";

    /** @param theirs for PostgreSQL */
    private record Query(String ours, String theirs, boolean givesChanges) {
        Query(String same) {
            this(same, same, false);
        }
    }

    /** @param theirs gives the rows of a, once for each of their windows */
    private record Window(String ours, String theirs) {}

    private Random random;

    @RegisterExtension
    final Judge judge = new Judge();

    @Test
    void randomQueriesGiveTheDatabasesAnswer() {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            random = new Random(new SplittableRandom(seed).nextLong());
            int partitions = 1 + random.nextInt(3);
            Query query = random.nextBoolean() ? join() : windows();
            new Simulation()
                    .partitions(partitions)
                    .copies(1 + random.nextInt(3))
                    .crashes(random.nextInt(4))
                    .seed(seed)
                    .run(kit -> {
                        try {
                            check(kit, partitions, query);
                        } catch (AssertionError | RuntimeException e) {
                            throw new AssertionError(query.ours + "\n" + e, e);
                        }
                    });
        }
    }

    private void check(TestKit kit, int partitions, Query query) throws SQLException, IOException {
        String source =
                "{id: %s, source: kafka, with: {topic: %1$s, spec: 'id:long, g:long, v:long, at:timestamp', time: at}}";
        Harness run = Steps.startTables(
                kit,
                source.formatted("a"),
                source.formatted("b"),
                Steps.table("t", "g:long, name:string"),
                "{id: q, sql: \"" + query.ours + "\"}");
        long finer = random.nextBoolean() ? 0 : -500_000;
        StringBuilder tables = new StringBuilder("WITH t(g, name) AS (VALUES (0, 'zero'), (2, 'two'))");
        for (String stream : List.of("a", "b")) {
            List<Map<String, @Nullable Object>> events = new ArrayList<>();
            Instant time = START.plusNanos(finer);
            for (long id = 0, count = random.nextInt(60); id < count; id++) {
                time = time.plus(Duration.ofHours(random.nextInt(10) == 0 ? random.nextInt(40) : random.nextInt(3)));
                Map<String, @Nullable Object> event = new HashMap<>(Map.of("id", id, "at", time.toString()));
                event.put("g", valueBelow(3));
                event.put("v", valueBelow(7));
                events.add(event);
                run.sendTo(stream, TestEvent.of(event).partition(random.nextInt(partitions)));
            }
            tables.append(
                    ", %s AS (SELECT * FROM json_to_recordset('%s') e(id bigint, g bigint, v bigint, at timestamptz))"
                            .formatted(stream, JSON.valueToTree(events)));
        }
        // Sent last, and still there for the first event.
        Stream.of("{g: 0, name: zero}", "{g: 2, name: two}").forEach(row -> Steps.set(run, "t", row));
        run.endInput();

        assertThat(run.deadLetters()).isEmpty();
        Map<Object, Event> latest = new HashMap<>();
        run.events("q")
                .forEach(event -> latest.put(
                        !query.givesChanges ? latest.size() : requireNonNullElse(event.getKey(), ""), event));
        assertThat(latest.values().stream()
                        .filter(event -> !event.isDelete())
                        .map(event -> String.valueOf(Rows.plain(event)))
                        .sorted()
                        .toList())
                .isEqualTo(answerTo(tables + " SELECT to_jsonb(whole) FROM (" + query.theirs + ") whole"));
    }

    private List<String> answerTo(String sql) throws SQLException, IOException {
        List<String> answer = new ArrayList<>();
        try (Statement statement = judge.connection().createStatement()) {
            statement.execute("SET jit = off; SET timezone = 'UTC'");
            try (ResultSet rows = statement.executeQuery(sql.replace("squares(v)", "SUM(v * v)")
                    .replace("highest", "MAX")
                    .replace("FIRST(id ORDER BY at, id)", "(ARRAY_AGG(id ORDER BY at, id))[1]"))) {
                while (rows.next()) {
                    answer.add(String.valueOf(Rows.plain(JSON.readValue(
                            rows.getString(1).replace("+00:00", "Z").replace(".9995Z", ".999500Z"), Object.class))));
                }
            }
        }
        return answer.stream().sorted().toList();
    }

    private Query join() {
        int before = random.nextInt(4) - 1;
        int after = 1 + random.nextInt(5);
        String right = any("a", "b", "b", "b");
        String equal = "y.g = x.g" + any("", "", " AND x.v <= y.v", " AND y.v > 1", " AND x.v > 1");
        String on = equal
                + any(
                                " AND y.at BETWEEN x.at - INTERVAL '%s' HOUR AND x.at + INTERVAL '%s' HOUR",
                                " AND y.at + INTERVAL '%s' HOUR > x.at AND x.at + INTERVAL '%s' HOUR > y.at")
                        .formatted(before, after);
        String pairs = "SELECT x.id, y.id AS other, COALESCE(x.at, y.at) AS at, COALESCE(x.g, y.g) AS g, y.v FROM a x "
                + any("", "LEFT", "RIGHT", "FULL") + " JOIN " + right + " y ";
        String matches = " FROM " + right + " y WHERE " + on;
        String alone = "SELECT * FROM a x WHERE " + any("", "NOT ") + "EXISTS (SELECT 1" + matches + ")";
        Window window = window();
        return switch (random.nextInt(11)) {
            case 0, 1 -> new Query(pairs + "ON " + on);
            case 2 -> new Query(pairs + "ON " + on.replace(".at", "._time"), pairs + "ON " + on, false);
            case 3 ->
                new Query(
                        pairs + "WITHIN (2 HOURS, 3 HOURS) ON " + equal,
                        pairs + "ON y.at BETWEEN x.at - INTERVAL '2' HOUR AND x.at + INTERVAL '3' HOUR AND " + equal,
                        false);
            case 4 -> new Query(alone);
            case 5 ->
                new Query("SELECT x.id, ARRAY(SELECT y.id" + matches + " ORDER BY y.v DESC, y.id) AS ids FROM a x");
            case 6 ->
                new Query("SELECT x.id, y.id AS second, z.id AS third FROM a x JOIN b y ON " + on
                        + " LEFT JOIN a z ON z.v = y.v AND z.at BETWEEN x.at AND x.at + INTERVAL '2' HOUR");
            case 7 ->
                new Query(
                        "SELECT x.id, y.id AS other FROM a x JOIN b y WITHIN FOREVER ON " + equal,
                        "SELECT x.id, y.id AS other FROM a x JOIN b y ON " + equal,
                        false);
            case 8 ->
                new Query("SELECT x.id, name FROM " + any("a x JOIN t", "a x LEFT JOIN t", "t RIGHT JOIN a x")
                        + " ON t.g = x.g");
            case 9 -> totalsOf("(" + alone + ") s", window);
            default -> totalsOf("(SELECT x.* FROM a x JOIN t USING (g)) s", window);
        };
    }

    private Query totalsOf(String rows, Window window) {
        String select = "SELECT g, window_start, window_end, " + TOTALS + " FROM ";
        return new Query(
                select + rows + window.ours + " GROUP BY g",
                select + "(" + window.theirs.replace("EVENTS", rows) + ") w GROUP BY g, window_start, window_end",
                false);
    }

    private Query windows() {
        Window window = window();
        Query totals = totalsOf("a", window);
        String having = any("", " HAVING COUNT(*) % 2 = 1");
        String best =
                "SELECT * FROM (SELECT g, n, window_start, window_end, ROW_NUMBER() OVER (PARTITION BY window_end ORDER BY n DESC, g) AS place FROM (%s) c) r WHERE place <= 2";
        String first =
                "SELECT * FROM (SELECT id, window_start, ROW_NUMBER() OVER (PARTITION BY g, window_start ORDER BY v DESC, id) AS place FROM %s) r WHERE place <= 2";
        String sums = "SELECT window_end, SUM(n) AS n FROM (%s) c GROUP BY window_end";
        return switch (random.nextInt(8)) {
            case 0, 1 -> new Query(totals.ours + having, totals.theirs + having, false);
            case 2, 3 -> new Query(totals.ours + having + " EMIT CHANGES", totals.theirs + having, true);
            case 4 -> new Query(best.formatted(totals.ours), best.formatted(totals.theirs), false);
            case 5 ->
                new Query(
                        first.formatted("a" + window.ours),
                        first.formatted("(" + window.theirs.replace("EVENTS", "a") + ") w"),
                        false);
            case 6 -> new Query(sums.formatted(totals.ours), sums.formatted(totals.theirs), false);
            default -> {
                String table = any(
                        "SELECT n, COUNT(*) AS groups FROM (SELECT v, COUNT(*) AS n FROM a GROUP BY v) c WHERE n < 6 GROUP BY n",
                        "SELECT DISTINCT g, v FROM (SELECT * FROM a UNION ALL SELECT * FROM b) u",
                        "SELECT id, g FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY g ORDER BY v, id DESC) AS place FROM a) r WHERE place <= 2");
                yield new Query(table, table, true);
            }
        };
    }

    private Window window() {
        int size = 1 + random.nextInt(12);
        int hop = 1 + random.nextInt(size);
        String grace = any("", ", GRACE PERIOD 3 HOURS");
        String hopping = "SELECT *, window_start + INTERVAL '%s hour' AS window_end FROM EVENTS,"
                + " generate_series(date_bin('%s hour', at, 'epoch'), at - INTERVAL '%1$s hour -1 microsecond', '-%2$s hour') window_start";
        String calendar =
                "SELECT *, (date_trunc('%s', at AT TIME ZONE '%s') - n * INTERVAL '1 %1$s') AT TIME ZONE '%2$s' AS window_start,"
                        + " (date_trunc('%1$s', at AT TIME ZONE '%2$s') + (%s - n) * INTERVAL '1 %1$s') AT TIME ZONE '%2$s' AS window_end"
                        + " FROM EVENTS, generate_series(0, %3$s - 1) n";
        String zone = any("Europe/London", "Asia/Kolkata", "America/Los_Angeles");
        return switch (random.nextInt(8)) {
            case 0 ->
                new Window(" WINDOW TUMBLING (SIZE %s HOURS%s)".formatted(size, grace), hopping.formatted(size, size));
            case 1, 2, 3 ->
                new Window(
                        " WINDOW HOPPING (SIZE %s HOURS, ADVANCE BY %s HOURS%s)".formatted(size, hop, grace),
                        hopping.formatted(size, hop));
            case 4 ->
                new Window(
                        " WINDOW TUMBLING (SIZE 1 MONTH, ZONE '%s')".formatted(zone),
                        calendar.formatted("month", zone, 1));
            case 5 ->
                new Window(
                        " WINDOW HOPPING (SIZE %s DAYS, ADVANCE BY 1 DAY, ZONE '%s')".formatted(hop, zone),
                        calendar.formatted("day", zone, hop));
            default -> new Window(" WINDOW SESSION (%s HOURS%s)".formatted(hop, grace), """
                    SELECT *, MIN(at) OVER own AS window_start, MAX(at) OVER own + INTERVAL '%s hour' AS window_end
                    FROM (SELECT *, COUNT(*) FILTER (WHERE starts) OVER (PARTITION BY g ORDER BY at) AS session
                          FROM (SELECT *, at > LAG(at) OVER (PARTITION BY g ORDER BY at) + INTERVAL '%1$s hour' AS starts FROM EVENTS) marked) numbered
                    WINDOW own AS (PARTITION BY g, session)""".formatted(hop));
        };
    }

    private @Nullable Long valueBelow(int limit) {
        return random.nextInt(8) == 0 ? null : (Long) (long) random.nextInt(limit);
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
