package dev.stagecraft.internal.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.internal.benchmarks.Figures;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.benchmarks.peers.TrainsInFlinkSql;
import dev.stagecraft.internal.formats.values.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.streams.KeyValue;

/** The explode of the example trains, with JSON in place of Avro: Flink reads a registry's Avro only with Confluent's jars. */
public final class Trains {
    private static final int ENVELOPES = 150_000;
    private static final int ELEMENTS = 10;
    private static final String PIPELINE = """
            version: 2
            name: trains
            connections: {kafka: {properties: "${CONFIG_URI}/kafka.properties"}}
            steps:
              - {source: kafka, with: {topic: mq.trains, spec: "text:string", extraFields: ignore}}
              - {stage: explode, with: {path: text, elementType: "struct<header:json, body:json>", spread: true}}
              - {stage: select, with: {set: {header: TO_JSON(header), body: TO_JSON(body)}}}
              - {stage: write-kafka, with: {topic: trains.messages}}
            """;

    /** Flink sorts the keys of what it gives, so they come sorted. */
    private static final String ELEMENT = """
            {"header":{"msg_queue_timestamp":"%1$s","msg_type":"0003","source_system_id":"TRUST"},\
            "body":{"actual_timestamp":"%1$s","event_type":"DEPARTURE","loc_stanox":"87701","platform":"%3$s",\
            "train_id":"1A%2$s","variation_status":"ON TIME"}}""";

    private Trains() {}

    public static void run(Bench bench) throws Exception {
        bench.create("mq.trains", Map.of());
        bench.fill("mq.trains", ENVELOPES, number -> {
            String text = IntStream.range(0, ELEMENTS)
                    .mapToObj(i -> ELEMENT.formatted(1_774_745_940_000L + number, number % 997, i))
                    .collect(joining(",", "[", "]"));
            return KeyValue.pair(
                    ("ID:" + number).getBytes(UTF_8),
                    Json.write(Map.of("messageID", "ID:" + number, "text", text))
                            .getBytes(UTF_8));
        });

        List<Figures> times = new Race(bench, Contender.Guarantee.AT_LEAST_ONCE, "trains.messages")
                .run(
                        new Race.Entry(Contender.pipeline(PIPELINE), ENVELOPES * ELEMENTS, true),
                        new Race.Entry(Contender.peer(TrainsInFlinkSql.class, "1g"), ENVELOPES * ELEMENTS, true));
        Report.faster("The explode of `trains`", "Flink SQL", times.get(0), times.get(1), "µs", 1.25);
    }
}
