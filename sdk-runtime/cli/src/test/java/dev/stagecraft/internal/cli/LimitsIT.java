package dev.stagecraft.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.Received;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Every command here has a heap of 256 MB, and most of the input would not fit it if it were believed. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class LimitsIT {
    private static final String HEAP = "-Xmx256m -XX:+ExitOnOutOfMemoryError";

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @BeforeEach
    void limitTheHeap() {
        stagecraft.env("STAGECRAFT_OPTS", HEAP);
    }

    @Test
    void recordPastALimitIsOneBadRecordAndARecordAtItPasses() {
        stagecraft.write(
                "in.jsonl",
                lines(
                        "{\"id\":1,\"any\":" + nested(499) + "}",
                        "{\"id\":2,\"any\":" + nested(5_000_000) + "}",
                        "{\"id\":3,\"any\":" + "9".repeat(1_100) + "}",
                        "{\"id\":4,\"any\":" + "9".repeat(15_000_000) + "}",
                        "{\"id\":5,\"any\":" + array("{}", 999_998) + "}",
                        "{\"id\":6,\"any\":" + array("{}", 5_000_000) + "}",
                        "{\"id\":7,\"times\":10000000}",
                        "{\"id\":8,\"times\":2000000000}",
                        "{\"id\":9,\"xs\":" + array("1", 499) + "}",
                        "{\"id\":10,\"xs\":" + array("1", 100_000) + "}",
                        "{\"id\":11,\"any\":\"" + "x".repeat((16 << 20) - 20) + "\"}"));
        squaring();

        Outcome run = stagecraft.run("run", Pipelines.FILE).expectSuccess();

        assertThat(run.outLines()).containsExactly(ids(1, 3, 5, 7, 9, 11));
        assertThat(run.err().lines().filter(line -> line.contains("Skipped")))
                .satisfiesExactly(
                        line -> assertThat(line).contains("line 2", "more than 500 deep", "--limit nesting=N"),
                        line -> assertThat(line).contains("line 4", "--limit numberLength=N"),
                        line -> assertThat(line).contains("line 6", "--limit items=N"),
                        line -> assertThat(line).contains("line 8", "--limit textLength=N"),
                        line -> assertThat(line).contains("line 10", "-Dstagecraft.limit.fanOut=N"));
    }

    @Test
    void limitsRiseByFlagOrPropertyAndTheHighestNestingFitsTheStack() {
        stagecraft.write(
                "in.jsonl",
                lines(
                        "{\"id\":1,\"any\":" + nested(999) + "}",
                        "{\"id\":2,\"any\":" + "9".repeat(10_000) + "}",
                        "{\"id\":3,\"any\":" + array("0", 1_000_001) + "}",
                        "{\"id\":4,\"times\":10000001}",
                        "{\"id\":5,\"any\":\"" + "x".repeat(16 << 20) + "\"}"));
        Pipelines.onFiles(stagecraft, """
                steps:
                  - {source: file, with: {path: in.jsonl, spec: "id:int, any:json, times:int"}}
                  - {stage: filter, with: {where: "%sid%s > 0 AND (id > 1 OR PARSE_JSON(TO_JSON(any)) = any)"}}
                  - {id: once, stage: deduplicate, with: {by: id}}
                  - {stage: select, with: {keep: [id], set: {n: "LENGTH(REPEAT('x', times))"}}}
                  - {stage: print}
                """.formatted("ABS(".repeat(240), ")".repeat(240)));
        stagecraft.env(
                "STAGECRAFT_OPTS",
                HEAP
                        + " -Dstagecraft.limit.recordMib=17 -Dstagecraft.limit.items=2000000 -Dstagecraft.limit.nesting=2");

        Outcome run = stagecraft.run(
                "--limit=nesting=1000",
                "run",
                Pipelines.FILE,
                "--limit=numberLength=10000",
                "--limit=textLength=10000001",
                "--limit=expressionDepth=250");

        assertThat(run.expectSuccess().outLines()).hasSize(5).contains("{\"id\":4,\"n\":10000001}");
    }

    @Test
    void avroUnionsAtTheHighestNestingFitTheStack() {
        stagecraft.write("tree.avsc", """
                {"type": "record", "name": "Tree", "fields": [
                  {"name": "m", "type": ["null", "int", {"type": "map", "values": ["int", "Tree"]}]}]}
                """);
        String record = "{\"m\":{\"k\":".repeat(500) + "1" + "}}".repeat(500);
        // Many, since frames change their size as the JVM compiles.
        stagecraft.write("in.jsonl", (record + "\n").repeat(50));

        stagecraft
                .run("convert", "--limit=nesting=1000", "--schema=tree.avsc", "in.jsonl", "out.avro")
                .expectSuccess();
        Outcome back = stagecraft.run("convert", "--limit=nesting=1000", "--to=jsonl", "out.avro", "-");

        assertThat(back.expectSuccess().outLines()).hasSize(50).containsOnly(record);
    }

    @Test
    void recordWithoutEndStopsTheRunAtTheLimit() throws IOException {
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream packing = new GZIPOutputStream(member)) {
            packing.write("x".repeat(1 << 20).getBytes(UTF_8));
        }
        try (OutputStream file = Files.newOutputStream(stagecraft.folder().resolve("in.csv.gz"))) {
            for (int mib = 0; mib < 2048; mib++) {
                member.writeTo(file);
            }
        }

        assertThat(stagecraft.run("infer-schema", "in.csv.gz").expectStatus(1).err())
                .contains("line 1: the record is longer than the limit of 16 MiB", "--limit recordMib=N");
    }

    @Test
    void tenBytesThatClaimABillionElementsAreOneDeadLetter() throws Exception {
        Topics topics = stagecraft.topics();
        String in = topics.create("claims");
        String dead = Unique.name("dead");
        byte[] sound = new AvroMessages(stagecraft.sandbox().registry().url())
                .encode(in + "-value", """
                {"type":"record","name":"R","fields":[{"name":"xs","type":{"type":"array","items":"null"}}]}""", "{\"xs\":[null,null]}");
        byte[] claim = ByteBuffer.allocate(10)
                .put(sound, 0, 5)
                .put(HexFormat.of().parseHex("80a8d6b907"))
                .array();
        topics.send(List.of(new ProducerRecord<>(in, claim), new ProducerRecord<>(in, sound)));
        Pipelines.onKafka(stagecraft, """
                onError: {deadLetter: %s}
                steps:
                  - {source: kafka, with: {topic: %s, format: avro}}
                  - {stage: print}
                """.formatted(dead, in));

        Outcome run = stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        assertThat(run.outLines()).containsExactly("{\"xs\":[null,null]}");
        Received letter = assertThat(topics.read(dead)).singleElement().actual();
        assertThat(letter.raw().value()).hasSize(10).isEqualTo(claim);
        assertThat(letter.header("stagecraft.error"))
                .contains("claims 1000000000 items in 10 bytes", "--limit emptyItems=N");
    }

    @Test
    void aliasesThatStandForBillionsAreRefused() {
        Pipelines.onFiles(
                stagecraft,
                IntStream.range(0, 30)
                        .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i + 1, i + 1, i, i))
                        .collect(joining("", "a0: &a0 x\n", "")));

        assertThat(stagecraft.run("validate", Pipelines.FILE).expectStatus(2).err())
                .contains("pipeline.yaml:", "more than 200000 values", "--limit yamlValues=N");
    }

    @Test
    void deepExpressionIsAShortProblem() {
        stagecraft.write("in.csv", "a\n");
        Pipelines.onFiles(stagecraft, """
                steps:
                  - {source: file, with: {path: in.csv, spec: "a:int"}}
                  - {stage: filter, with: {where: "%sTRUE"}}
                """.formatted("(".repeat(500_000)));

        assertThat(stagecraft.run("validate", Pipelines.FILE).expectStatus(2).err())
                .contains("pipeline.yaml:5:", "--limit expressionDepth=N")
                .hasSizeLessThan(1_000);
    }

    @Test
    void schemaThatStandsForBillionsOfFieldsIsRefused() {
        String schema = "\"int\"";
        for (int level = 0; level < 40; level++) {
            schema = """
                    {"type":"record","name":"R%d","fields":[{"name":"a","type":%s},{"name":"b","type":"%s"}]}""".formatted(level, schema, level == 0 ? "int" : "R" + (level - 1));
        }
        stagecraft.write("wide.avsc", schema);
        stagecraft.write("in.json", "{}");

        assertThat(stagecraft
                        .run("convert", "--schema", "wide.avsc", "in.json", "out.avro")
                        .expectStatus(2)
                        .err())
                .contains("more than 100000 fields", "--limit schemaFields=N");
    }

    @Test
    void manualStatesEveryLimitAsItIs() throws IOException {
        assertThat(Files.readString(Stagecraft.CHECKOUT.resolve("docs/limits.md")))
                .contains(Stream.of(Limit.values())
                        .map(limit -> String.format(
                                Locale.ROOT, "| `%s` | %,d | %,d |", limit.option(), limit.value(), limit.highest()))
                        .toList());
    }

    /** Gives as many events as the square of the length of {@code xs}, and prints one line for each record. */
    private void squaring() {
        Pipelines.onFiles(stagecraft, """
                onError: skip
                steps:
                  - {source: file, with: {path: in.jsonl, spec: "id:int, any:json, times:int, xs:array<int>"}}
                  - {stage: select, with: {set: {text: "REPEAT('x', times)"}}}
                  - {stage: explode, with: {path: xs, into: x, position: i, join: left, keepOriginal: true}}
                  - {stage: explode, with: {path: xs, into: y, position: j, join: left}}
                  - {stage: filter, with: {where: "COALESCE(i + j, 0) = 0"}}
                  - {stage: select, with: {keep: [id]}}
                  - {stage: print}
                """);
    }

    private static String[] ids(int... ids) {
        return Arrays.stream(ids).mapToObj("{\"id\":%s}"::formatted).toArray(String[]::new);
    }

    private static String lines(String... lines) {
        return String.join("\n", lines);
    }

    private static String nested(int depth) {
        return "[".repeat(depth) + "]".repeat(depth);
    }

    private static String array(String element, int size) {
        return "[" + (element + ",").repeat(size - 1) + element + "]";
    }
}
