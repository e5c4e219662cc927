package dev.stagecraft.internal.benchmarks.jobs;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.formats.values.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The explode of the example trains, with JSON in place of Avro: Flink reads a registry's Avro only with Confluent's jars. */
public final class Trains {
    private static final int ENVELOPES = 90_000;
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

    private static final String IN_FLINK = """
            CREATE TABLE queue (id STRING, text STRING) WITH ('connector' = 'kafka', FROM_TOPIC(mq.trains),
              'key.format' = 'raw', 'key.fields' = 'id', 'value.format' = 'json', 'value.fields-include' = 'EXCEPT_KEY');
            CREATE TABLE messages (id STRING, header STRING, body STRING) WITH ('connector' = 'kafka', TO_TOPIC(trains.messages),
              'key.format' = 'raw', 'key.fields' = 'id', 'value.format' = 'json', 'value.fields-include' = 'EXCEPT_KEY');
            INSERT INTO messages
            SELECT id, JSON_QUERY(message, '$.header'), JSON_QUERY(message, '$.body')
            FROM queue CROSS JOIN UNNEST(JSON_QUERY(text, '$' RETURNING ARRAY<STRING>)) AS elements (message)""";

    /** Flink sorts the keys of what it gives, so they come sorted. */
    private static final String ELEMENT = """
            {"header":{"msg_queue_timestamp":"%1$s","msg_type":"0003","source_system_id":"TRUST"},\
            "body":{"actual_timestamp":"%1$s","event_type":"DEPARTURE","loc_stanox":"87701","platform":"%3$s",\
            "train_id":"1A%2$s","variation_status":"ON TIME"}}""";

    private Trains() {}

    public static void run(Bench bench) throws Exception {
        Job job = Job.of("mq.trains", "trains.messages", number -> {
            String text = IntStream.range(0, ELEMENTS)
                    .mapToObj(i -> ELEMENT.formatted(1_774_745_940_000L + number, number % 997, i))
                    .collect(joining(",", "[", "]"));
            return Job.Input.of(
                    "mq.trains", "ID:" + number, Json.write(Map.of("messageID", "ID:" + number, "text", text)));
        });
        try (Race race = new Race(
                bench,
                job,
                Bench.HEAP_BESIDE_FLINK,
                Contender.pipeline(PIPELINE),
                Contender.flink(IN_FLINK, Map.of()))) {
            List<List<Cost>> costs = race.run(ENVELOPES, 2);
            Report.faster("The explode of `trains`", "Flink SQL", costs.get(0), costs.get(1), "µs", 1.25);
        }
    }
}
