package dev.stagecraft.stages.sql;

import static dev.stagecraft.stages.Steps.set;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(TestKitExtension.class)
class SqlProblemsTest {
    /** A caret marks the place that the message must name. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT ^nmae FROM customers                                               | no column "nmae"; did you mean "name"?
            SELECT c.^nmae FROM customers c                                           | did you mean "name"?
            SELECT id FROM ^custmers                                                  | did you mean "customers"?
            SELECT id FROM ^page_views                                                | did you mean "page-views"?
            SELECT ^id FROM customers c JOIN orders o ON o.customer_id = c.id         | could be c.id or o.id
            SELECT c.id, ^o.id FROM customers c JOIN orders o ON o.customer_id = c.id | two columns called "id"
            SELECT ^id + 1 FROM customers                                             | needs a name
            SELECT ^UPER(name) AS u FROM customers                                    | did you mean "UPPER"?
            SELECT ^CONT(*) AS n FROM customers                                       | did you mean "count"?
            SELECT id + ^name AS x FROM customers                                     | expected a number
            SELECT id FROM customers WHERE id > 1 AND ^name                           | found
            SELECT o.id FROM orders o JOIN customers c ON o.total = ^c.name           | string
            SELECT SUM(^name) AS x FROM customers                                     | expected a number
            SELECT ^name, COUNT(*) AS n FROM customers GROUP BY phone                 | must be in GROUP BY
            SELECT id FROM customers WHERE ^COUNT(*) > 1                              | an aggregate stands in
            SELECT id, ^FROM customers                                                | remove the comma
            SELECT id name ^phone FROM customers                                      | expected "," or FROM
            SELECT id FROM customers WHERE name = ^'open                              | a closing quote
            SELECT id FROM customers ^ORDER BY id                                     | needs a LIMIT
            SELECT id FROM customers ^EXCEPT SELECT id FROM orders                    | NOT EXISTS
            SELECT id FROM customers ^QUALIFY id = 1                                  | filter on ROW_NUMBER()
            WITH RECURSIVE ^t AS (SELECT id FROM t) SELECT id FROM t                  | no RECURSIVE
            SELECT id FROM orders WHERE id > ^ALL (SELECT id FROM customers)          | no ALL here
            SELECT ^RANK() OVER (ORDER BY id) AS r FROM orders                        | only ROW_NUMBER()
            SELECT ^ROW_NUMBER() OVER (ORDER BY id) AS r FROM orders                  | needs a bound
            SELECT ^STRING_AGG(name, ',') AS names FROM customers                     | ARRAY_JOIN
            SELECT id FROM orders ^UNION ALL SELECT name FROM customers               | as int and string
            SELECT id FROM orders ^UNION ALL SELECT n FROM clicks                     | of streams alone
            SELECT a.n FROM clicks a ^JOIN clicks b ON a.n = b.n                      | WITHIN FOREVER
            SELECT a.n FROM clicks a ^JOIN clicks b ON b._time > a._time              | within a range of time
            SELECT a.n FROM clicks a ^LEFT JOIN clicks b WITHIN FOREVER USING (n)     | it is never known
            SELECT o.id FROM orders o ^LEFT JOIN clicks k ON k.n = o.id               | make a table of the stream
            SELECT COUNT(*) AS n FROM orders ^WINDOW TUMBLING (SIZE 1 HOUR)           | no window of them ever closes
            SELECT COUNT(*) AS n FROM clicks ^WINDOW HOPPING (SIZE 1 HOUR)            | ADVANCE BY
            SELECT COUNT(*) AS n FROM clicks WINDOW TUMBLING (SIZE ^1 WEEK)           | or DAYS
            SELECT COUNT(*) AS n FROM clicks WINDOW TUMBLING (SIZE 1 DAY, ^ZONE 'Londn')  | expected a zone
            SELECT customer_id, ^median(n) AS m FROM clicks GROUP BY customer_id      | no function "median"
            SELECT id FROM orders JOIN (^VALUES (1), (2)) x(id) USING (id)            | no VALUES here
            SELECT tags->^>'k' AS k FROM page-views                                   | JSON_VALUE
            SELECT id FROM orders WHERE (id^, total) IN (SELECT id, id FROM customers) | STRUCT(a, b)
            SELECT page FROM page-views ORDER BY ^tags LIMIT 1                        | has no order
            SELECT id FROM raw WHERE ^id > 1                                          | as: table
            SELECT ^(SELECT id, name FROM customers) AS c FROM orders                 | one column
            SELECT id FROM orders o WHERE EXISTS (SELECT 1 FROM (SELECT 1 FROM customers WHERE id = ^o.id) c) | move the condition
            SELECT * FROM ^mask-phon(customers)                                       | did you mean "mask-phone"?
            SELECT * FROM mask-phone(customers, kep => ^1)                            | did you mean "keep"?
            SELECT ^v.* FROM clicks k JOIN page-views v WITHIN 1 HOUR USING (customer_id) | undeclared fields
            """)
    void aWrongQueryIsRefusedAtItsPlace(String marked, String message, TestKit kit) {
        assertThatThrownBy(() -> Shop.run(kit, "-- First line.\n" + marked.replace("^", "")))
                .hasMessageContaining(":14:" + (7 + marked.indexOf('^')) + "  step \"q")
                .hasMessageContaining(message)
                .hasMessageNotContaining("at character");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id,\n      ^nmae FROM customers",
                ">-\n      SELECT id,\n\n        ^nmae\n      FROM customers",
                "| # A comment.\r\n      SELECT '😀' AS a,\r\n      ^nmae FROM customers",
                "'SELECT ''it'' AS a, ^nmae FROM customers'",
                "\"SELECT\\n\\tname AS \\\"\\u00e9\\\",\\nid, ^nmae FROM customers\"",
                "SELECT ${COLUMNS:-id, phone}, '$${x}' AS x, ^nmae FROM customers",
                "SELECT id, ^${COLUMNS:-phone, nmae} FROM customers"
            })
    void thePlaceIsRightHoweverTheFileSpellsTheQuery(String marked, TestKit kit) {
        String file = Shop.fileWith(marked);
        List<String> lines = file.substring(0, file.indexOf('^') + 1).lines().toList();

        assertThatThrownBy(() -> kit.pipeline(file.replace("^", "")))
                .hasMessageContaining(
                        ":" + lines.size() + ":" + lines.get(lines.size() - 1).length() + "  step \"q\": no column");
    }

    @Test
    void theReadersOfAWrongQueryAddNoProblemsOfTheirOwn(TestKit kit) {
        assertThatThrownBy(() -> kit.pipeline(Shop.fileWith(
                        "SELECT nmae FROM customers\n  - {stage: print}\n  - {id: r, sql: SELECT x FROM q}")))
                .message()
                .containsOnlyOnce("step \"");
    }

    @Test
    void queriesPastALimitAreRefused(TestKit kit) {
        String doubling = IntStream.range(0, 40)
                .mapToObj(i -> ", t%s AS (SELECT a.id, ROW_NUMBER() OVER () AS r FROM t%s a JOIN t%2$s b USING (id))"
                        .formatted(i + 1, i))
                .collect(joining("", "WITH t0 AS (SELECT id FROM orders)", " SELECT id FROM t40"));
        Map.of(
                        doubling,
                        "more than 500 inputs",
                        "SELECT * FROM " + "(SELECT * FROM ".repeat(5000) + "orders" + ")".repeat(5000),
                        "nested more than 100 deep",
                        "SELECT " + "(".repeat(50_000) + "id",
                        "nested more than 100 deep",
                        "SELECT tags" + ".a".repeat(50_000) + " FROM page-views",
                        "nested more than 100 deep",
                        "SELECT " + "id, ".repeat(60_000),
                        "at most 200000 characters")
                .forEach((query, message) ->
                        assertThatThrownBy(() -> Shop.run(kit, query)).hasMessageContaining(message));
    }

    @Test
    void queriesWithinTheLimitsRun(TestKit kit) {
        String chained = IntStream.range(0, 200)
                .mapToObj(i -> ", t%s AS (SELECT (n + n) / 2 AS n FROM t%s)".formatted(i + 1, i))
                .collect(joining("", "WITH t0 AS (SELECT n FROM clicks)", " SELECT n FROM t200"));
        String nested = "SELECT * FROM " + "(SELECT n FROM ".repeat(45) + "clicks" + ")".repeat(45) + " WHERE n > 0"
                + " AND n < 9".repeat(5000);

        assertThat(List.of(chained, nested))
                .allSatisfy(query -> assertThat(set(Shop.run(kit, query), "clicks", "{n: 7}"))
                        .map(event -> event.get("n"))
                        .containsExactly(7L));
    }
}
