package dev.stagecraft.internal.benchmarks.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Figures;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.formats.values.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Seven of Nexmark's queries, from Kafka to Kafka. */
public final class Nexmark {
    private static final String RESULTS = "results";

    private static final Map<String, String> COLUMNS = Map.of(
            "person",
                    "id:long, name:string, emailAddress:string, creditCard:string, city:string, state:string, dateTime:long, extra:string",
            "auction",
                    "id:long, itemName:string, description:string, initialBid:long, reserve:long, dateTime:long, expires:long, seller:long, category:long, extra:string",
            "bid", "auction:long, bidder:long, price:long, dateTime:long, extra:string");

    /**
     * @param events in each round, so that it takes some seconds. With fewer, the JIT compilers are still at work
     * @param key of a result that is a table; empty for a stream
     * @param inFlink null where it differs only in {@code WITHIN FOREVER}
     */
    private record Query(
            int number,
            int events,
            String results,
            String key,
            String ours,
            @Nullable String inFlink) {}

    private static final List<Query> QUERIES = List.of(
            new Query(
                    1,
                    1_200_000,
                    "auction BIGINT, bidder BIGINT, price DECIMAL(23,3), `dateTime` BIGINT, extra STRING",
                    "",
                    "SELECT auction, bidder, 0.908 * price AS price, `dateTime`, extra FROM bid",
                    null),
            new Query(3, 9_000_000, "name STRING, city STRING, state STRING, id BIGINT", "", """
                    SELECT p.name, p.city, p.state, a.id FROM auction a JOIN person p WITHIN FOREVER ON a.seller = p.id
                    WHERE a.category = 10 AND p.state IN ('OR', 'ID', 'CA')""", null),
            new Query(4, 360_000, "category BIGINT, average BIGINT", "category", """
                    SELECT category, SUM(winning) / COUNT(*) AS average
                    FROM (SELECT MAX(b.price) AS winning, a.category FROM auction a JOIN bid b WITHIN FOREVER ON a.id = b.auction
                          WHERE b.`dateTime` BETWEEN a.`dateTime` AND a.expires GROUP BY a.id, a.category) closed
                    GROUP BY category""", null),
            new Query(5, 750_000, "auction BIGINT, num BIGINT", "", """
                    WITH counts AS (SELECT window_start, auction, COUNT(*) AS num
                                    FROM bid WINDOW HOPPING (SIZE 10 SECONDS, ADVANCE BY 2 SECONDS) GROUP BY auction)
                    SELECT auction, num
                    FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start ORDER BY num DESC, auction) AS place FROM counts) ranked
                    WHERE place = 1""", """
                    SELECT auction, num
                    FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY num DESC, auction) AS place
                          FROM (SELECT window_start, window_end, auction, COUNT(*) AS num
                                FROM TABLE(HOP(TABLE bid, DESCRIPTOR(placed), INTERVAL '2' SECONDS, INTERVAL '10' SECONDS))
                                GROUP BY window_start, window_end, auction))
                    WHERE place = 1"""),
            new Query(8, 3_000_000, "id BIGINT, name STRING", "", """
                    SELECT p.id, p.name
                    FROM (SELECT id, name, window_start FROM person WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY id, name) p
                    JOIN (SELECT seller, window_start FROM auction WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY seller) a
                    ON p.id = a.seller AND p.window_start = a.window_start""", """
                    SELECT p.id, p.name
                    FROM (SELECT id, name, window_start, window_end FROM TABLE(TUMBLE(TABLE person, DESCRIPTOR(placed), INTERVAL '10' SECONDS))
                          GROUP BY id, name, window_start, window_end) p
                    JOIN (SELECT seller, window_start, window_end FROM TABLE(TUMBLE(TABLE auction, DESCRIPTOR(placed), INTERVAL '10' SECONDS))
                          GROUP BY seller, window_start, window_end) a
                    ON p.id = a.seller AND p.window_start = a.window_start AND p.window_end = a.window_end"""),
            new Query(
                    18,
                    300_000,
                    "auction BIGINT, bidder BIGINT, price BIGINT, `dateTime` BIGINT, extra STRING",
                    "bidder, auction",
                    """
                    SELECT auction, bidder, price, `dateTime`, extra
                    FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY bidder, auction ORDER BY `dateTime` DESC) AS place FROM bid) ranked
                    WHERE place = 1""",
                    """
                    SELECT auction, bidder, price, `dateTime`, extra
                    FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY bidder, auction ORDER BY placed DESC) AS place FROM bid)
                    WHERE place = 1"""),
            new Query(20, 450_000, """
                    auction BIGINT, bidder BIGINT, price BIGINT, `dateTime` BIGINT, extra STRING, itemName STRING, description STRING,
                    initialBid BIGINT, reserve BIGINT, opened BIGINT, expires BIGINT, seller BIGINT, category BIGINT, details STRING""", "", """
                    SELECT b.auction, b.bidder, b.price, b.`dateTime`, b.extra, a.itemName, a.description, a.initialBid, a.reserve,
                           a.`dateTime` AS opened, a.expires, a.seller, a.category, a.extra AS details
                    FROM bid b JOIN auction a WITHIN FOREVER ON b.auction = a.id WHERE a.category = 10""", null));

    private Nexmark() {}

    /** {@code -Dqueries=1,4} chooses some. */
    public static void run(Bench bench) throws Exception {
        List<String> chosen = List.of(System.getProperty("queries", "").split(",", -1));
        List<Figures> speeds = new ArrayList<>();
        for (Query query : QUERIES) {
            if (chosen.contains("") || chosen.contains(Integer.toString(query.number()))) {
                speeds.add(run(bench, query));
            }
        }
        Report.fasterOnAverage("Nexmark, the geometric mean", "Flink SQL", speeds, 2);
    }

    private static Figures run(Bench bench, Query query) throws Exception {
        List<String> read = Auctions.TOPICS.stream()
                .filter(topic -> Pattern.compile("(FROM|JOIN) " + topic + "\\b")
                        .matcher(query.ours())
                        .find())
                .toList();
        Auctions auctions = new Auctions();
        boolean isTable = !query.key().isEmpty();
        Job job = new Job(
                read,
                Set.of(),
                isTable ? List.of() : List.of(RESULTS),
                isTable ? List.of(RESULTS) : List.of(),
                List.of(),
                count -> auctions.next(count, read));
        try (Race race = new Race(bench, job, Bench.HEAP_BESIDE_FLINK, ours(query, read), inFlink(query, read))) {
            List<List<Cost>> costs = race.run(query.events(), 2);
            return Report.faster("Nexmark " + query.number(), "Flink SQL", costs.get(0), costs.get(1), "µs", 1);
        }
    }

    private static Contender ours(Query query, List<String> read) {
        String sources = read.stream()
                .map(topic ->
                        "  - {id: %s, source: kafka, with: {topic: %1$s, spec: '%s', time: FROM_EPOCH_MILLIS(dateTime)}}\n"
                                .formatted(topic, COLUMNS.get(topic)))
                .collect(joining());
        return Contender.pipeline("""
                version: 2
                name: nexmark
                connections: {kafka: {properties: "${CONFIG_URI}/kafka.properties"}}
                steps:
                %s  - {id: query, sql: %s}
                  - {stage: write-kafka, with: {topic: results%s}}
                """.formatted(
                        sources, Json.write(query.ours()), query.key().isEmpty() ? ", key: CAST(NULL AS string)" : ""));
    }

    private static Contender inFlink(Query query, List<String> read) {
        String select = requireNonNullElse(query.inFlink(), query.ours().replace(" WITHIN FOREVER", ""));
        String time = select.contains("placed")
                ? ", placed AS TO_TIMESTAMP_LTZ(`dateTime`, 3), WATERMARK FOR placed AS placed"
                : "";
        String sources = read.stream()
                .map(topic ->
                        "CREATE TABLE %s (%s%s) WITH ('connector' = 'kafka', FROM_TOPIC(%1$s), 'format' = 'json');\n"
                                .formatted(
                                        topic,
                                        requireNonNull(COLUMNS.get(topic))
                                                .replaceAll("(\\w+):", "`$1` ")
                                                .replace(" long", " BIGINT"),
                                        time))
                .collect(joining());
        String sink = query.key().isEmpty()
                ? ") WITH ('connector' = 'kafka', 'format' = 'json'"
                : ", PRIMARY KEY (" + query.key()
                        + ") NOT ENFORCED) WITH ('connector' = 'upsert-kafka', 'key.format' = 'json', 'value.format' = 'json'";
        return Contender.flink(
                sources + "CREATE TABLE results (" + query.results() + sink
                        + ", TO_TOPIC(results));\nINSERT INTO results " + select,
                query.key().isEmpty() ? Map.of() : Orders.MINI_BATCHES);
    }
}
