package dev.stagecraft.internal.cli.mutation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.PipelineException;
import dev.stagecraft.testkit.TestEvent;
import dev.stagecraft.testkit.TestKit;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages a query, and runs it. */
class QueryMutationTest {
    private static final int ROUNDS = 120;

    @ParameterizedTest
    @ValueSource(strings = {"""
        WITH big(id, n) AS (SELECT g, COUNT(DISTINCT id) FROM t GROUP BY 1 HAVING MAX(id) > 0)
        SELECT a.*, ARRAY(SELECT STRUCT(b.id, a.g AS g) FROM t b WHERE b.g = a.g ORDER BY b.id DESC LIMIT 2) AS twins,
               (SELECT SUM(n) + a.id FROM big WHERE big.id < a.g) AS total
        FROM t a LEFT JOIN big ON big.id = a.g AND a.id NOT BETWEEN 5 AND 7
        WHERE a.id NOT IN (SELECT g FROM t) OR NOT EXISTS (SELECT 1 FROM big c WHERE c.n = a.id)""", """
        SELECT DISTINCT id, CASE WHEN e > 1 THEN CAST(e AS string) ELSE 'x' END AS text
        FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY g ORDER BY id NULLS FIRST) AS place FROM t FULL JOIN (SELECT g FROM t) u USING (g)) r,
             UNNEST(tags) WITH ORDINALITY AS u(e, n)
        WHERE place <= 2 UNION SELECT COUNT(*), NULL FROM filter(t, where => id > 0) ORDER BY 1 LIMIT 3""", """
        SELECT a.g, window_start, ARRAY_AGG(b.id ORDER BY b._time) FILTER (WHERE t.id IS NULL) AS ids
        FROM s a JOIN s b WITHIN (1 MINUTE, 2 HOURS) GRACE PERIOD 1 SECOND ON a.g = b.g LEFT JOIN t ON t.id = a.id
        WINDOW HOPPING (SIZE 2 DAYS, ADVANCE BY 1 DAY, ZONE 'Europe/London')
        WHERE EXISTS (SELECT * FROM s c WHERE c._time BETWEEN a._time - INTERVAL '1' MINUTE AND a._time)
        GROUP BY a.g HAVING COUNT(*) > 0 EMIT CHANGES"""})
    void damagedQueryRunsOrSaysWhatIsWrong(String query) throws Exception {
        Mutations.allowing(ConfigurationException.class).check(query, ROUNDS, damaged -> {
            try (TestKit kit = new TestKit()) {
                Harness run = kit.pipeline("""
                        version: 2
                        name: mutated
                        connections: {kafka: {bootstrap.servers: in-memory}}
                        steps:
                          - {id: t, source: kafka, with: {topic: t, spec: 'id:int, g:int, tags:array<int>', as: table, primaryKey: id}}
                          - {id: s, source: kafka, with: {topic: s, spec: 'id:int, g:int'}}
                          - {id: q, sql: %s}""".formatted(Json.write(new String(damaged, UTF_8))));
                Stream.of("{id: 1, g: 2, tags: [1, 2]}", "{id: 2}", "{id: 1, g: 1}")
                        .forEach(row -> run.sendTo("t", TestEvent.of(row)));
                Stream.of("{id: 1, g: 2}", "{id: 2, g: 2}").forEach(event -> run.sendTo("s", TestEvent.of(event)));
                run.endInput();
            } catch (PipelineException e) {
                throw new ConfigurationException(e.getMessage());
            }
        });
    }
}
