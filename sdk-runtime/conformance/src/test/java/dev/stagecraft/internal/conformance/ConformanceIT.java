package dev.stagecraft.internal.conformance;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The same built plugin, and the same cases, on every host. A host that lacks what a case needs must refuse it. */
@ParameterizedClass(name = "{0}")
@MethodSource("hosts")
class ConformanceIT {
    private static final String AMOUNTS = "id:int, amount:int";
    private static final String STAFF = "id:int, boss:int, pay:int";
    private static final String TYPES = """
            id:int not null, flag:boolean, big:long, ratio:float, share:double, price:decimal(24,2), name:string, raw:bytes,
            seen:timestamp, wall:local_timestamp, day:date, hour:time, tags:array<string>, counts:map<int>,
            lines:array<struct<sku:string not null, parts:array<int>>>, extra:json""";

    private final Host host;

    ConformanceIT(Host host) {
        this.host = host;
    }

    static List<Host> hosts() {
        return List.of(new OnFiles(), new OnKafkaStreams(), new OnFlink(), new OnConnect(true), new OnConnect(false));
    }

    @Test
    void everyTypeComesOutAsItWentIn() throws Exception {
        String[] records = {
            """
            {'id': 1, 'flag': true, 'big': 9007199254740993, 'ratio': 0.25, 'share': 0.1, 'price': 1234567890123456789012.34,
             'name': 'Zoë 🎭', 'raw': 'AP8Q', 'seen': '1969-12-31T23:59:59.999Z', 'wall': '2024-02-29T08:30:00.123456',
             'day': '1900-01-01', 'hour': '23:59:59.999', 'tags': ['a', null, ''], 'counts': {'x': 1, 'y': null},
             'lines': [{'sku': 'A', 'parts': [1, null]}, null], 'extra': {'a': [1, 2.5, 'three', null], 'b': {'c': false}}}""",
            "{'id': 2}",
            "{'id': 3, 'price': 0.5, 'name': '', 'raw': '', 'tags': [], 'counts': {}, 'lines': [], 'extra': 'text'}"
        };

        check(Capability.TYPES, Job.of(TYPES, "- stage: copy-types", TYPES).reading(records), records);
    }

    @Test
    void stageGetsItsOptionsFilesFunctionsAndOwnLibraries() throws Exception {
        Fixtures.write("motto.txt", "carry on\n");
        Job job = Job.of(
                "id:int, name:string",
                """
                - stage: describe
                  with: {tone: loud, words: [a, b], retry: {times: 3}, about: backwards(name), file: motto.txt, token: open-sesame}
                - stage: look-around""",
                "id:int, name:string, said:string, jackson:string, seesHost:boolean, ownContext:boolean");

        check(Capability.ISOLATION, job.reading("{'id': 1, 'name': 'stage'}"), """
                {'id': 1, 'name': 'stage', 'said': 'LOUD [a, b] Retry[times=3, pause=PT2S] egats carry on open-sesame',
                 'jackson': '2.6.7', 'seesHost': false, 'ownContext': true}""");
    }

    @Test
    void stageQueriesADatabase() throws Exception {
        Job job = Job.of("id:int", """
                - stage: lookup
                  with: {query: 'SELECT * FROM (VALUES (2, 4), (3, 9)) AS t("id", "square")', match: {id: id}}""", "id:int, square:int");

        check(Capability.TYPES, job.reading("{'id': 3}"), "{'id': 3, 'square': 9}");
    }

    @Test
    void deleteGoesAroundAStageAndMeetsAFilter() throws Exception {
        Job job = Job.of(AMOUNTS, """
                - {stage: refuse-negative}
                - {stage: filter, with: {where: _key <> 2}}""", AMOUNTS);

        check(
                Capability.DELETES,
                job.reading("{'id': 1, 'amount': 5}").deleting(1).deleting(2),
                "{'id': 1, 'amount': 5}",
                "delete 1");
    }

    @Test
    void badRecordStopsTheRun() {
        Job job = Job.of(AMOUNTS, "- stage: refuse-negative", AMOUNTS).reading("{'id': 1, 'amount': -1}");

        assertThatThrownBy(() -> host.run(job)).hasStackTraceContaining("amount: it is negative");
    }

    @Test
    void badRecordIsSkippedWhereTheStepSaysSo() throws Exception {
        Job job = Job.of(AMOUNTS, "- {stage: refuse-negative, onError: skip}", AMOUNTS)
                .reading("{'id': 1, 'amount': -1}", "{'id': 1, 'amount': 2}");

        check(Capability.SKIPPING, job, "{'id': 1, 'amount': 2}");
    }

    @Test
    void outageIsNeverSkipped() {
        Job job = Job.of(AMOUNTS, "- {stage: always-down, onError: skip}", AMOUNTS)
                .reading("{'id': 1}");

        assertThatThrownBy(() -> host.run(job)).hasStackTraceContaining("the service is down");
    }

    @Test
    void recordGivesSeveralEvents() throws Exception {
        Job job = Job.of("id:int, amounts:array<int>", """
                - {stage: explode, with: {path: amounts, into: amount}}
                - {stage: select, with: {keep: [id, amount]}}""", AMOUNTS);

        check(
                Capability.SEVERAL_EVENTS,
                job.reading("{'id': 1, 'amounts': [1, 2]}"),
                "{'id': 1, 'amount': 1}",
                "{'id': 1, 'amount': 2}");
    }

    @Test
    void recordThatFailsLeavesOneLetterAndNoneOfItsEvents() throws Exception {
        Job job = Job.of("id:int, amounts:array<int>", """
                - {stage: explode, with: {path: amounts, into: amount}}
                - {stage: refuse-negative, onError: {deadLetter: LETTERS}}
                - {stage: select, with: {keep: [id, amount]}}""", AMOUNTS)
                .reading("{'id': 1, 'amounts': [1, -2, -3]}", "{'id': 2, 'amounts': [4]}");

        check(
                Capability.DEAD_LETTERS,
                job,
                List.of("refuse-negative: amount: it is negative"),
                "{'id': 2, 'amount': 4}");
    }

    @Test
    void stateIsKeptByKeyAndUndoneWithItsRecord() throws Exception {
        Job job = tally().reading("{'id': 1, 'amount': 7}", "{'id': 2, 'amount': 1}", "{'id': 1, 'amount': -4}")
                .reading("{'id': 1, 'amount': 3}", "{'id': 1, 'amount': 7}");

        check(
                Capability.STATE,
                job,
                "{'id': 1, 'amount': 7, 'kept': '7 [7] [7=1]'}",
                "{'id': 2, 'amount': 1, 'kept': '1 [1] [1=1]'}",
                "{'id': 1, 'amount': 3, 'kept': '10 [7, 3] [3=1, 7=1]'}",
                "{'id': 1, 'amount': 7, 'kept': '17 [7, 3, 7] [3=1, 7=2]'}");
    }

    @Test
    void stateOutlivesTheProcess() throws Exception {
        assumeThat(host.capabilities()).contains(Capability.RECOVERY);
        Job job = tally().reading("{'id': 1, 'amount': 7}").thenRestarting().reading("{'id': 1, 'amount': 3}");

        check(
                Capability.RECOVERY,
                job,
                "{'id': 1, 'amount': 7, 'kept': '7 [7] [7=1]'}",
                "{'id': 1, 'amount': 3, 'kept': '10 [7, 3] [3=1, 7=1]'}");
    }

    @Test
    void timerFiresForItsKeyUnlessItWasCancelled() throws Exception {
        Job job = reminders()
                .reading("{'id': 1, 'at': '2025-03-01T12:00:00Z'}", "{'id': 2, 'at': '2025-03-01T12:00:00Z'}")
                .readingAt(Duration.ofMillis(499), "{'id': 1, 'at': '2025-03-01T12:00:00.499Z'}")
                .readingAt(Duration.ofMillis(500), "{'id': 3, 'at': '2025-03-01T12:00:00.500Z'}");

        check(
                Capability.TIMERS,
                job.waitingFor(3),
                "{'id': 2, 'due': '2025-03-01T12:00:00.500Z'}",
                "{'id': 1, 'due': '2025-03-01T12:00:00.999Z'}",
                "{'id': 3, 'due': '2025-03-01T12:00:01Z'}");
    }

    @Test
    void timerFiresBeforeAnEventThatFollowsItsWatermark() throws Exception {
        assumeFalse(host instanceof OnFlink, "there an event can overtake the watermark from another instance");
        Job job = reminders()
                .reading("{'id': 2, 'at': '2025-03-01T12:00:00Z'}")
                .readingAt(
                        Duration.ofMillis(500),
                        "{'id': 3, 'at': '2025-03-01T12:00:00.500Z'}",
                        "{'id': 2, 'at': '2025-03-01T12:00:00.500Z'}");

        check(
                Capability.TIMERS,
                job.waitingFor(3),
                "{'id': 2, 'due': '2025-03-01T12:00:00.500Z'}",
                "{'id': 2, 'due': '2025-03-01T12:00:01Z'}",
                "{'id': 3, 'due': '2025-03-01T12:00:01Z'}");
    }

    private static Job reminders() {
        return Job.of("id:int, at:timestamp", """
                - {stage: select, with: {time: at}}
                - {stage: remind, id: remind, with: {domain: event-time, after: 500ms}}""", "id:int, due:timestamp");
    }

    @Test
    void batchAnswersSomeEventsAndRejectsOthers() throws Exception {
        Job job = Job.of(AMOUNTS, "- {stage: halve-in-batches, id: halve, onError: skip}", AMOUNTS)
                .reading(
                        "{'id': 1, 'amount': 2}",
                        "{'id': 1, 'amount': 3}",
                        "{'id': 1, 'amount': 4}",
                        "{'id': 2, 'amount': 6}");

        check(Capability.BATCHES, job, "{'id': 1, 'amount': 1}", "{'id': 1, 'amount': 2}", "{'id': 2, 'amount': 3}");
    }

    @Test
    void sinkIsFlushed() throws Exception {
        Path file = Fixtures.write(UUID.randomUUID() + ".txt", "");
        Job job = Job.of("id:int", "- {stage: write-on-flush, with: {file: " + file.toUri() + "}}", "id:int");

        if (check(Capability.FLUSH, job.reading("{'id': 1}"), "{'id': 1}")) {
            assertThat(file).hasContent("1");
        }
    }

    @Test
    void stagePublishes() throws Exception {
        String topic = Fixtures.createTopic("published-" + UUID.randomUUID());
        Job job = Job.of("id:int", "- {stage: write-kafka, with: {topic: " + topic + "}}", "id:int");

        if (check(Capability.PUBLISHERS, job.reading("{'id': 1}"), "{'id': 1}")) {
            assertThat(Fixtures.read(topic)).extracting(ConsumerRecord::value).containsExactly("{\"id\":1}");
        }
    }

    @Test
    void tableIsLoadedBeforeTheFirstEvent() throws Exception {
        String topic = Fixtures.createTopic("names-" + UUID.randomUUID());
        Fixtures.send(topic, 1, "{\"name\": \"old\"}", Job.START);
        Fixtures.send(topic, 2, "{\"name\": \"gone\"}", Job.START);
        Fixtures.send(topic, 1, "{\"name\": \"new\"}", Job.START);
        Fixtures.send(topic, 2, null, Job.START);

        check(
                Capability.LOOKUP_TABLES,
                lookupIn(topic).reading("{'id': 1}", "{'id': 2}"),
                "{'id': 1, 'name': 'new'}",
                "{'id': 2}");
    }

    @Test
    void documentFollowsItsChildrenAndParent() throws Exception {
        Job job = Job.of(STAFF, """
            - {stage: join, id: led, from: {left: keyed, right: keyed}, with: {on: {boss: id}, prefix: boss_, columns: [pay], type: left}}
            - {stage: join, id: leads, from: {left: led, right: keyed}, with: {on: {id: boss}, into: team, columns: [id], orderBy: pay desc}}
            - {stage: select, with: {keep: [id, boss_pay, team]}}""", "id:int, boss_pay:int, team:array<struct<id:int>>");

        checkTable(
                withStaff(job),
                "{'id': 1, 'team': [{'id': 4}, {'id': 3}]}",
                "{'id': 3, 'boss_pay': 95, 'team': []}",
                "{'id': 4, 'boss_pay': 95, 'team': []}",
                "{'id': 5, 'team': []}");
    }

    @Test
    void totalsAndFirstRowsTakeRowsBack() throws Exception {
        Job job = Job.of(STAFF, """
            - {stage: filter, with: {where: boss IS NOT NULL}}
            - {stage: aggregate, id: teams, with: {by: {id: boss}, aggregates: {pay: sum(pay), least: min(pay), rates: count(DISTINCT pay)}}}
            - {stage: top, id: dearest, with: {orderBy: pay desc, limit: 1}}""", "id:int, pay:long, least:int, rates:long");

        checkTable(withStaff(job), "{'id': 1, 'pay': 90, 'least': 30, 'rates': 2}");
    }

    @Test
    void queryFollowsItsTables() throws Exception {
        Job job = Job.of(STAFF, """
            - id: above
              sql: |
                SELECT id, (SELECT COUNT(*) FROM keyed b WHERE b.pay > a.pay) AS above FROM keyed a
                WHERE NOT EXISTS (SELECT 1 FROM keyed c WHERE c.boss = a.id)
            - {stage: select, with: {key: id}}""", "id:int, above:long");

        checkTable(withStaff(job), "{'id': 3, 'above': 3}", "{'id': 4, 'above': 1}", "{'id': 5, 'above': 2}");
    }

    @Test
    void streamsAreJoinedByTimeAndCountedInWindows() throws Exception {
        Job job = Job.of(AMOUNTS + ", at:timestamp", """
            - {stage: select, id: timed, with: {time: at}}
            - id: alone
              sql: |
                SELECT a.id, SUM(a.amount) AS amount
                FROM timed a LEFT JOIN timed b WITHIN 100 MILLISECONDS ON b.id = a.id AND b.amount = -a.amount
                WINDOW HOPPING (SIZE 400 MILLISECONDS, ADVANCE BY 200 MILLISECONDS)
                WHERE b.id IS NULL GROUP BY a.id""", "id:int, amount:long")
                .reading(
                        "{'id': 1, 'amount': 1, 'at': '2025-03-01T12:00:00Z'}",
                        "{'id': 1, 'amount': 2, 'at': '2025-03-01T12:00:00Z'}")
                .readingAt(Duration.ofMillis(100), "{'id': 1, 'amount': -1, 'at': '2025-03-01T12:00:00.100Z'}")
                .readingAt(Duration.ofMillis(250), "{'id': 1, 'amount': -2, 'at': '2025-03-01T12:00:00.250Z'}");

        check(
                Capability.TIMERS,
                job.waitingFor(3),
                "{'id': 1, 'amount': 2}",
                "{'id': 1, 'amount': 0}",
                "{'id': 1, 'amount': -2}");
    }

    @Test
    void parentWithManyPagesOfChildrenChanges() throws Exception {
        Job job = Job.of(STAFF, """
            - {stage: join, id: led, from: {left: keyed, right: keyed}, with: {on: {boss: id}, prefix: boss_, columns: [pay]}}
            - {stage: aggregate, id: teams, with: {by: {id: boss}, aggregates: {pay: sum(boss_pay)}}}""", "id:int, pay:long")
                .reading("{'id': 1, 'pay': 1}")
                .reading(IntStream.range(2, 1002)
                        .mapToObj("{'id': %d, 'boss': 1}"::formatted)
                        .toArray(String[]::new))
                .thenRestarting()
                .reading("{'id': 1, 'pay': 3}")
                .deleting(500);

        checkTable(job, "{'id': 1, 'pay': 2997}");
    }

    /** A child before its parent, a move between parents, a deleted parent, and a restart among them. */
    private static Job withStaff(Job job) {
        return job.reading("{'id': 3, 'boss': 1, 'pay': 10}", "{'id': 1, 'pay': 90}", "{'id': 2, 'boss': 1, 'pay': 70}")
                .reading("{'id': 4, 'boss': 2, 'pay': 200}", "{'id': 5, 'boss': 2, 'pay': 50}")
                .thenRestarting()
                .reading("{'id': 4, 'boss': 1, 'pay': 60}", "{'id': 3, 'boss': 1, 'pay': 30}", "{'id': 1, 'pay': 95}")
                .deleting(2);
    }

    /** Hosts may differ in the changes on the way, and not in the rows at the end. */
    private void checkTable(Job given, String... rows) throws Exception {
        Job job = given.onATable();
        if (!host.capabilities().contains(Capability.TABLES)) {
            assertThatThrownBy(() -> host.run(job)).hasStackTraceContaining(Capability.TABLES.refusal);
            return;
        }
        List<String> outputs = host.run(job).outputs();
        assertThat(byKey(outputs).values())
                .map(changes -> changes.get(changes.size() - 1))
                .filteredOn(last -> !last.startsWith("delete"))
                .as("the last of each key in %s", outputs)
                .containsExactlyInAnyOrderElementsOf(job.expected(rows));
    }

    @Test
    void manualSaysWhatTheHostSupports() throws IOException {
        Map<String, List<String>> rows = Files.readAllLines(Path.of("../../docs/hosts.md")).stream()
                .dropWhile(line -> !line.contains("| In-process |"))
                .takeWhile(line -> line.startsWith("|"))
                .filter(line -> !line.startsWith("|---"))
                .map(line ->
                        Stream.of(line.split("\\|")).skip(1).map(String::strip).toList())
                .collect(toMap(cells -> cells.get(0), cells -> cells));
        int column = rows.remove("").indexOf(host.column());

        assertThat(rows.values().stream()
                        .collect(toMap(
                                cells -> cells.get(0),
                                cells -> cells.get(column).split(",", -1)[0])))
                .isEqualTo(Stream.of(Capability.values())
                        .collect(toMap(
                                capability -> capability.row,
                                capability -> host.capabilities().contains(capability) ? "yes" : "no")));
    }

    static Job tally() {
        return Job.of(AMOUNTS, """
                - {stage: tally, id: tally}
                - {stage: refuse-negative, onError: skip}""", AMOUNTS + ", kept:string");
    }

    static Job lookupIn(String topic) {
        return Job.of(
                "id:int",
                "- {stage: lookup, with: {topic: %s, spec: 'name:string', match: {_key: CAST(id AS STRING)}, join: left}}"
                        .formatted(topic),
                "id:int, name:string");
    }

    private boolean check(Capability needed, Job job, String... outputs) throws Exception {
        return check(needed, job, List.of(), outputs);
    }

    /** Says whether the host ran the job. Only each key's outputs have an order. */
    private boolean check(Capability needed, Job job, List<String> letters, String... outputs) throws Exception {
        if (!host.capabilities().contains(needed)) {
            assertThatThrownBy(() -> host.run(job)).hasStackTraceContaining(needed.refusal);
            return false;
        }
        Host.Outcome outcome = host.run(job);
        assertThat(byKey(outcome.outputs())).isEqualTo(byKey(job.expected(outputs)));
        assertThat(outcome.letters()).isEqualTo(letters);
        return true;
    }

    /** The first number of each output is its id. */
    static Map<String, List<String>> byKey(List<String> outputs) {
        return outputs.stream().collect(Collectors.groupingBy(output -> output.replaceFirst("(?s)\\D*(\\d+).*", "$1")));
    }
}
