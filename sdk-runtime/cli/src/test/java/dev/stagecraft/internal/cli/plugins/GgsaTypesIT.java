package dev.stagecraft.internal.cli.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.Stagecraft;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Compiles functions and stages as they are written for GGSA, and runs them. */
class GgsaTypesIT {
    private static final String FUNCTIONS = """
            import java.math.*;
            import java.sql.Timestamp;

            public class Functions {
                @StageFunction public static BigDecimal amount(String text) {
                    return text == null ? null : new BigDecimal(text);
                }
                @StageFunction public static BigDecimal share(BigDecimal total, int parts) {
                    return total.divide(BigDecimal.valueOf(parts), MathContext.DECIMAL128);
                }
                @StageFunction public static List<BigDecimal> negated(List<BigDecimal> all) {
                    return all.stream().map(BigDecimal::negate).toList();
                }
                @StageFunction public static BigInteger squared(BigInteger number) { return number.pow(2); }
                @StageFunction public static Timestamp next_second(Timestamp time) {
                    return Timestamp.from(time.toInstant().plusSeconds(1));
                }
                @StageFunction public static String shown(boolean a, int b, long c, float d, double e, BigDecimal f) {
                    return a + " " + b + " " + c + " " + d + " " + e + " " + f;
                }
            }""";

    private static final String STAGE = """
            import java.math.BigDecimal;

            @Stage(
                name = "delay",
                inputSpec = "input, at:timestamp, wait:interval, fee:bigdecimal, note:object",
                outputSpec = "output, due:TIMESTAMP, seen:string, fee:BigDecimal, note:object" %s)
            public class Delay implements EventProcessor {
                private EventFactory factory;
                private EventSpec output;

                public void init(ProcessorContext context, Map<String, String> config) {
                    factory = context.getEventFactory();
                    output = TupleEventSpec.fromAnnotation(getClass().getAnnotation(Stage.class).outputSpec());
                }

                public Event processEvent(Event event) {
                    Object at = event.getAttr("at").getObjectValue();
                    long wait = (Long) event.getAttr(1).getObjectValue();
                    BigDecimal fee = (BigDecimal) event.getAttr("fee").getObjectValue();
                    Map<String, Object> values = new HashMap<>();
                    values.put("due", at instanceof Long nanos ? (Object) (nanos + wait) : new Date(1000));
                    values.put("seen", at.toString());
                    values.put("fee", fee.divide(BigDecimal.valueOf(8)));
                    values.put("note", event.getAttr("note").getObjectValue());
                    return factory.createEvent(output, values, event.getTime());
                }
            }""";

    private static final String DELAYED =
            "{\"at\": \"1970-01-01T00:00:02.000000001Z\", \"wait\": 5, \"fee\": 1.5, \"note\": [1]}";
    private static final String DELAYED_SPEC = "at:timestamp, wait:long, fee:decimal(9,2), note:json";

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void bigDecimalResultKeepsEveryDigitAndAddsNone() throws IOException {
        Outcome run = query(
                "SELECT amount(t) AS a, amount(t) * 2 + 0.5 AS b FROM texts",
                "{\"t\": \"12.50\"} {\"t\": \"1E+3\"} {\"t\": null} {\"t\": \"12345678901234567890123456789012345678901.000000000000000000000000000000000000000001\"}");

        assertThat(run.expectSuccess().outLines())
                .containsExactly(
                        "{\"a\":12.5,\"b\":25.5}",
                        "{\"a\":1000,\"b\":2000.5}",
                        "{\"a\":null,\"b\":null}",
                        "{\"a\":12345678901234567890123456789012345678901.000000000000000000000000000000000000000001,"
                                + "\"b\":24691357802469135780246913578024691357802.500000000000000000000000000000000000000002}");
    }

    @Test
    void quotientIsKeptWholeUntilItIsRounded() throws IOException {
        Outcome run = query(
                "SELECT share(amount(t), 3) AS a, ROUND(share(amount(t), 3), 2) AS b, amount(t) / 3 AS c FROM texts",
                "{\"t\": \"2\"}");

        assertThat(run.expectSuccess().outLines())
                .containsExactly("{\"a\":0.%s7,\"b\":0.67,\"c\":0.%s7}".formatted("6".repeat(33), "6".repeat(37)));
    }

    @Test
    void equalBigDecimalsAreOneGroup() throws IOException {
        Outcome run = query(
                "SELECT amount(t) AS a, SUM(amount(t)) AS total, AVG(amount(t)) AS mean FROM texts GROUP BY amount(t)",
                "{\"t\": \"1.5\"} {\"t\": \"1.500\"}");

        assertThat(run.expectSuccess().outLines()).last().isEqualTo("{\"a\":1.5,\"total\":3,\"mean\":1.5}");
    }

    @Test
    void otherTypesPassBothWays() throws IOException {
        Outcome run = query(
                "SELECT squared(10000000000) AS a, next_second(CAST(t AS timestamp)) AS b, negated([1.50, 2]) AS c,"
                        + " shown(TRUE, 1, 2, 0.5, 0.25, 1.50) AS d FROM texts",
                "{\"t\": \"2024-02-29T10:00:00.123456789Z\"}");

        assertThat(run.expectSuccess().outLines())
                .containsExactly(
                        "{\"a\":100000000000000000000,\"b\":\"2024-02-29T10:00:01.123456789Z\",\"c\":[-1.5,-2],"
                                + "\"d\":\"true 1 2 0.5 0.25 1.50\"}");
    }

    @Test
    void digitsThatCannotBeKeptMakeTheRecordBad() throws IOException {
        assertThat(query("SELECT amount(t) AS a FROM texts", "{\"t\": \"1e-501\"}")
                        .expectStatus(1)
                        .err())
                .contains("the result of amount", "more decimal places than bigdecimal holds");
        assertThat(query("SELECT squared(amount(t)) AS a FROM texts", "{\"t\": \"1.5\"}")
                        .expectStatus(1)
                        .err())
                .contains("squared takes a whole number, found 1.5");
    }

    @Test
    void stageTakesTheTypesOfGgsaInItsSpecs() throws IOException {
        Outcome run = run(STAGE.formatted(", timestampsAsNanos = true"), DELAYED_SPEC, DELAYED, "{stage: delay}");

        assertThat(run.expectSuccess().outLines())
                .containsExactly(
                        "{\"due\":\"1970-01-01T00:00:02.000000006Z\",\"seen\":\"2000000001\",\"fee\":0.1875,\"note\":[1]}");
    }

    @Test
    void timestampIsAnInstantUnlessTheStageAsksForNanoseconds() throws IOException {
        Outcome run = run(STAGE.formatted(""), DELAYED_SPEC, DELAYED, "{stage: delay}");

        assertThat(run.expectSuccess().out())
                .startsWith("{\"due\":\"1970-01-01T00:00:01Z\",\"seen\":\"1970-01-01T00:00:02.000000001Z\"");
    }

    private Outcome query(String query, String records) throws IOException {
        return run(FUNCTIONS, "t:string", records, "{id: result, sql: \"" + query + "\"}");
    }

    private Outcome run(String source, String spec, String records, String step) throws IOException {
        Sources.jar(stagecraft.folder().resolve("ported.jar"), stagecraft.folder(), source);
        stagecraft.write("in.json", records);
        stagecraft.write("pipeline.yaml", """
                version: 2
                name: ported
                plugins: [ported.jar]
                steps:
                  - {id: texts, source: file, with: {path: in.json, spec: "%s"}}
                  - %s
                  - {stage: print}
                """.formatted(spec, step));
        return stagecraft.run("run", "pipeline.yaml");
    }
}
