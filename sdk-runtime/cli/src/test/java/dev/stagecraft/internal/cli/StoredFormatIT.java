package dev.stagecraft.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.Received;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Opens what an earlier release stored. A new format gets a fixture of its own, and the old ones stay. */
@Execution(ExecutionMode.CONCURRENT)
class StoredFormatIT {
    private static final Path FIXTURE = Path.of("src/test/resources/stored/format-1");
    private static final Path FORMAT_TWO = FIXTURE.resolveSibling("format-2");
    private static final String RECORDED_LAYOUT_ID = "_CkmZlrcRUSGVrYoefpoEw";
    private static final String RECORDED_NESTED_ID = "Pg6B8rS_Qliak9ue4MRbxw";
    private static final String LONG_NOTE = "x".repeat(700);
    private static final long THREE_HOURS_LATER =
            Instant.parse("2026-03-02T12:00:00Z").toEpochMilli();
    private static final String EVERY_TYPE = """
            {"b":true,"l":9007199254740993,"f":0.5,"d":-0.1,"s":"é🚲","y":"/wA=","t":"2026-03-02T09:00:00.000000001Z",\
            "lt":"2026-03-02T09:00:00","day":"1969-12-31","hour":"23:59:59.5","xs":[1,null],"m":{"a":null},\
            "j":{"big":1000000000000000000000000000000,"n":[1,1099511627776,1.25,false]}}""";

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    /**
     * In the fixture the ids 1 and 2 are in state and wait for their batch, 3 is in the shuffles, 2 is also a letter of
     * the form event, and 3000000000 is a letter of the form record.
     */
    @Test
    void stateTimersShufflesWaitingEventsAndLettersOfFormatOneOpenWhole() throws IOException {
        Topics topics = stagecraft.topics();
        load(FIXTURE, topics);
        Files.copy(FIXTURE.resolve(Pipelines.FILE), stagecraft.folder().resolve(Pipelines.FILE));
        PluginJar.of(stagecraft.folder().resolve("echo.jar"), SlowEcho.class);
        stagecraft.env("ID_TYPE", "long").env("FAILING_ID", 0);
        topics.create(new NewTopic("stored-1.in", 1, (short) 1));

        stagecraft.run("replay", Pipelines.FILE).expectSuccess();
        topics.send(List.of(new ProducerRecord<>(
                "stored-1.in",
                0,
                THREE_HOURS_LATER,
                "k".getBytes(UTF_8),
                "{\"id\":1,\"p\":1,\"price\":9}".getBytes(UTF_8))));
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        Map<String, List<String>> output = topics.read("stored-1.out").stream()
                .collect(groupingBy(Received::key, mapping(Received::value, Collectors.toList())));
        assertThat(output.get("once")).containsExactlyInAnyOrder("3", "3000000000");
        assertThat(output.get("k")).containsExactlyInAnyOrder("2", "3", "3000000000");
        assertThat(output.get("echo")).containsExactly("1", "2", "3000000000", "1");
        assertThat(output.get("totals"))
                .hasSize(3)
                .endsWith("{\"p\":1,\"n\":5,\"mean\":4.000000,\"all\":" + EVERY_TYPE + "}");
        assertThat(output.get("hourly"))
                .containsExactly(
                        "{\"p\":1,\"window_start\":\"2026-03-02T09:00:00Z\",\"window_end\":\"2026-03-02T10:00:00Z\",\"n\":4}");
        // In the order of their times, in which the replayed letter is the earlier.
        assertThat(output.get("window")).containsExactly("{\"p\":1,\"ids\":[1,2,3000000000,3]}");
        assertThat(output.get("running"))
                .hasSize(3)
                .last()
                .isIn("{\"p\":1,\"prices\":[9.00,2.20,3.30,4.40]}", "{\"p\":1,\"prices\":[9.00,2.20,4.40,3.30]}");
        assertThat(topics.read("stored-1.dead")).hasSize(2);
    }

    /** The fixture's {@code input.txt} has the whole input, and says where each part of it is stored. */
    @Test
    void tablesJoinsWindowsWatermarksAndLettersOfFormatTwoOpenWhole() throws IOException {
        Topics topics = stagecraft.topics();
        load(FORMAT_TWO, topics);
        Files.copy(FORMAT_TWO.resolve(Pipelines.FILE), stagecraft.folder().resolve(Pipelines.FILE));
        stagecraft.env("EXTRA_FIELDS", "ignore");
        Map.of("customers", 2, "orders", 2, "web", 3, "app", 1)
                .forEach((name, partitions) -> topics.create(new NewTopic("stored-2." + name, partitions, (short) 1)));
        commitNotesAtTheStart(topics);
        int storedLetters = topics.read("stored-2.dead").size();
        sendLastPart(topics);

        stagecraft.run("replay", Pipelines.FILE).expectSuccess();

        assertTables(topics);
        assertStreams(topics);
        // Order 43 fails again. Whether 23 does depends on whether its letters overtake its correction.
        assertThat(topics.read("stored-2.dead").stream().skip(storedLetters))
                .filteredOn(letter -> !letter.value().contains("\"id\":23,"))
                .allSatisfy(letter -> assertThat(brief(letter.value())).contains("{id:43,customer:4,total:0,"))
                .extracting(letter -> letter.header("stagecraft.step"))
                .containsExactlyInAnyOrder("share", "shares", "largest");
        assertClaimsTellAReplacedTopic(topics);
    }

    private static void assertTables(Topics topics) {
        assertThat(rowsOf("nested", topics))
                .containsExactlyInAnyOrder(
                        "{id:1,name:Ada,city:Oslo,least:0,orders:[14,22,11]}",
                        "{id:2,name:Bo,city:Lima,least:20,orders:[23,21]}",
                        "{id:4,name:Di,city:Lima,least:50,orders:[41,44,43]}",
                        "{id:5,name:Eve,city:Bern,least:0,orders:[]}",
                        "{id:6,name:Fay,city:Riga,least:0,orders:[61]}",
                        "{id:7,name:Gus,city:Pisa,least:10,orders:[72]}");
        assertThat(rowsOf("pairs", topics))
                .containsExactlyInAnyOrder(
                        "{name:Ada,order_id:11,order_note:LONG}",
                        "{name:Ada,order_id:14,order_note:LONG}",
                        "{name:Ada,order_id:22,order_note:moves}",
                        "{name:Bo,order_id:23,order_note:null}",
                        "{name:Di,order_id:41,order_note:hidden}",
                        "{name:Eve,order_id:null,order_note:null}",
                        "{name:Fay,order_id:61,order_note:new}",
                        "{name:Gus,order_id:null,order_note:null}");
        // The weight of customer 1 is what an exact sum has left once 1e16 is taken back.
        assertThat(rowsOf("totals", topics))
                .containsExactlyInAnyOrder(
                        "{customer:1,sum:65,max:30,kinds:3,weight:1.625}",
                        "{customer:2,sum:30,max:20,kinds:2,weight:2.0}",
                        "{customer:3,sum:40,max:40,kinds:1,weight:1.0}",
                        "{customer:4,sum:105,max:60,kinds:3,weight:3.0}",
                        "{customer:6,sum:100,max:100,kinds:1,weight:1.0}",
                        "{customer:7,sum:5,max:5,kinds:1,weight:1.0}");
        assertThat(rowsOf("shares", topics))
                .containsExactlyInAnyOrder(
                        "{customer:1,n:3,sum:104}",
                        "{customer:2,n:2,sum:90}",
                        "{customer:3,n:1,sum:15}",
                        "{customer:4,n:2,sum:23}",
                        "{customer:6,n:1,sum:6}",
                        "{customer:7,n:1,sum:120}");
        assertThat(rowsOf("share", topics))
                .containsExactlyInAnyOrder(
                        "{id:11,share:60}",
                        "{id:14,share:20}",
                        "{id:21,share:60}",
                        "{id:22,share:24}",
                        "{id:23,share:30}",
                        "{id:31,share:15}",
                        "{id:41,share:10}",
                        "{id:44,share:13}",
                        "{id:61,share:6}",
                        "{id:72,share:120}");
        assertThat(rowsOf("tags", topics)).containsExactlyInAnyOrder("{id:11,tag:b}", "{id:21,tag:c}", "{id:41,tag:d}");
        assertThat(rowsOf("largest", topics))
                .containsExactlyInAnyOrder(
                        "{id:14,place:1,note:LONG}",
                        "{id:22,place:2,note:moves}",
                        "{id:23,place:1,note:null}",
                        "{id:21,place:2,note:null}",
                        "{id:31,place:1,note:null}",
                        "{id:41,place:1,note:hidden}",
                        "{id:44,place:2,note:null}",
                        "{id:61,place:1,note:new}",
                        "{id:72,place:1,note:null}");
        assertThat(rowsOf("cities", topics))
                .containsExactlyInAnyOrder(
                        "{city:Bern,name:Eve}",
                        "{city:Lima,name:Di}",
                        "{city:Oslo,name:Ada}",
                        "{city:Pisa,name:Gus}",
                        "{city:Riga,name:Fay}");
        assertThat(rowsOf("revenue", topics))
                .containsExactlyInAnyOrder(
                        "{city:Lima,n:4,total:135}",
                        "{city:Oslo,n:3,total:65}",
                        "{city:Pisa,n:1,total:5}",
                        "{city:Riga,n:1,total:100}");
        assertThat(rowsOf("slowest", topics))
                .containsExactlyInAnyOrder(
                        "{customer:1,place:1,ms:1024}",
                        "{customer:1,place:2,ms:256}",
                        "{customer:1,place:3,ms:64}",
                        "{customer:2,place:1,ms:8192}",
                        "{customer:2,place:2,ms:2048}",
                        "{customer:2,place:3,ms:32}",
                        "{customer:4,place:1,ms:4096}",
                        "{customer:4,place:2,ms:512}",
                        "{customer:4,place:3,ms:128}",
                        "{customer:7,place:1,ms:16384}",
                        "{customer:9,place:1,ms:0}",
                        "{customer:9,place:2,ms:0}",
                        "{customer:9,place:3,ms:0}");
    }

    /** No window closes unless the stored watermarks, those in the shuffles and the notes on the offsets are all read. */
    private static void assertStreams(Topics topics) {
        Map<String, List<String>> output = topics.read("stored-2.out").stream()
                .collect(groupingBy(Received::key, mapping(message -> brief(message.value()), Collectors.toList())));
        assertThat(output.get("tumbling"))
                .containsExactlyInAnyOrder(
                        "{window_start:09:00,page:home,customers:3,ms:77}",
                        "{window_start:09:00,page:cart,customers:3,ms:2434}",
                        "{window_start:09:00,page:help,customers:1,ms:16}",
                        "{window_start:10:00,page:home,customers:3,ms:25088}",
                        "{window_start:10:00,page:cart,customers:2,ms:4128}",
                        "{window_start:10:00,page:help,customers:1,ms:1024}");
        assertThat(output.get("hopping"))
                .containsExactly(
                        "{window_start:09:00,ms:2527,min:1,pages:3}",
                        "{window_start:09:30,ms:28668,min:4,pages:3}",
                        "{window_start:10:00,ms:30240,min:32,pages:3}",
                        "{window_start:10:30,ms:4096,min:4096,pages:1}");
        assertThat(output.get("sessions"))
                .containsExactlyInAnyOrder(
                        "{customer:1,window_start:09:05,window_end:10:17,ms:[1,2,64,16,256]}",
                        "{customer:1,window_start:10:25,window_end:10:47,ms:[1024]}",
                        "{customer:2,window_start:09:32,window_end:10:00,ms:[4,2048]}",
                        "{customer:2,window_start:10:02,window_end:10:32,ms:[8192,32]}",
                        "{customer:4,window_start:09:35,window_end:10:12,ms:[8,128]}",
                        "{customer:4,window_start:10:20,window_end:11:02,ms:[512,4096]}",
                        "{customer:7,window_start:10:15,window_end:10:37,ms:[16384]}");
        assertThat(output.get("hourly-top"))
                .containsExactly(
                        "{window_start:09:00,place:1,ms:2048}",
                        "{window_start:09:00,place:2,ms:256}",
                        "{window_start:09:00,place:3,ms:128}",
                        "{window_start:10:00,place:1,ms:16384}",
                        "{window_start:10:00,place:2,ms:8192}",
                        "{window_start:10:00,place:3,ms:4096}");
        assertThat(output.get("merged"))
                .containsExactlyInAnyOrder(
                        "{customer:1,all:[1,2,64,16,256]}",
                        "{customer:1,all:[1024]}",
                        "{customer:2,all:[4,2048]}",
                        "{customer:2,all:[8192,32]}",
                        "{customer:4,all:[8,128]}",
                        "{customer:4,all:[512,4096]}",
                        "{customer:7,all:[16384]}");
        // The click 8 is stored as one that has had its match, so it does not come alone.
        assertThat(output.get("visits"))
                .containsExactlyInAnyOrder(
                        "{ms:4,cart_ms:2048}",
                        "{ms:64,cart_ms:256}",
                        "{ms:512,cart_ms:4096}",
                        "{ms:8192,cart_ms:32}",
                        "{ms:16384,cart_ms:null}");
        assertThat(output.get("named"))
                .containsExactlyInAnyOrder(
                        "{ms:256,name:Ada}",
                        "{ms:512,name:Di}",
                        "{ms:1024,name:Ada}",
                        "{ms:2048,name:Bo}",
                        "{ms:4096,name:Di}",
                        "{ms:8192,name:Bo}");
    }

    /** A claim's ids count only in the layout topic that they were written to, so two are given this cluster's. */
    private void assertClaimsTellAReplacedTopic(Topics topics) {
        String layout = "stored-2-layout";
        String same = "stored-2-nested-state-changelog";
        String replaced = "stored-2-pairs-state-changelog";
        Map<String, String> recorded = new HashMap<>();
        topics.read(layout).forEach(message -> recorded.putIfAbsent(message.key(), message.value()));
        String claimToSame = requireNonNull(recorded.get("topic:" + same))
                .replace(RECORDED_LAYOUT_ID, idOf(layout, topics))
                .replace(RECORDED_NESTED_ID, idOf(same, topics));
        String claimToReplaced =
                requireNonNull(recorded.get("topic:" + replaced)).replace(RECORDED_LAYOUT_ID, idOf(layout, topics));
        topics.send(List.of(
                Topics.message(layout, "topic:" + same, claimToSame),
                Topics.message(layout, "topic:" + replaced, claimToReplaced)));

        assertThat(stagecraft.run("validate", Pipelines.FILE).expectStatus(2).err())
                .contains(replaced)
                .doesNotContain(same);
    }

    private static String idOf(String topic, Topics topics) {
        return Topics.answer(topics.admin().describeTopics(List.of(topic)).allTopicNames())
                .get(topic)
                .topicId()
                .toString();
    }

    /** The sources' topics are new, so their offsets are not the recorded ones. */
    private static void commitNotesAtTheStart(Topics topics) throws IOException {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        ObjectMapper json = new ObjectMapper();
        for (String line : Files.readAllLines(FORMAT_TWO.resolve("offsets.jsonl"))) {
            JsonNode stored = json.readTree(line);
            offsets.put(
                    new TopicPartition(
                            stored.get("topic").asText(),
                            stored.get("partition").asInt()),
                    new OffsetAndMetadata(0, stored.get("metadata").asText()));
        }
        Topics.answer(
                topics.admin().alterConsumerGroupOffsets("stored-2", offsets).all());
    }

    private static void sendLastPart(Topics topics) throws IOException {
        topics.send(Files.readAllLines(FORMAT_TWO.resolve("input.txt")).stream()
                .filter(line -> line.startsWith("3 "))
                .map(line -> line.split(" ", 4))
                .map(words -> new ProducerRecord<byte[], byte[]>(
                        "stored-2." + words[1], Integer.valueOf(words[2]), null, words[3].getBytes(UTF_8)))
                .toList());
    }

    /** What a table's topic holds once it is compacted. */
    private static List<String> rowsOf(String table, Topics topics) {
        Map<String, String> latest = new HashMap<>();
        topics.read("stored-2." + table)
                .forEach(message -> latest.compute(message.key(), (key, old) -> message.value()));
        return latest.values().stream().map(StoredFormatIT::brief).toList();
    }

    /** Without quotes, and with only the hour and minute of a time on the fixture's day. */
    private static String brief(String json) {
        return json.replace("\"", "").replace(LONG_NOTE, "LONG").replaceAll("2025-03-01T(..:..):00Z", "$1");
    }

    private static void load(Path fixture, Topics topics) throws IOException {
        Set<String> created = new HashSet<>();
        List<ProducerRecord<byte[], byte[]>> messages = new ArrayList<>();
        ObjectMapper json = new ObjectMapper();
        for (String line : Files.readAllLines(fixture.resolve("topics.jsonl"))) {
            JsonNode stored = json.readTree(line);
            String topic = stored.get("topic").asText();
            if (created.add(topic)) {
                topics.create(new NewTopic(topic, stored.get("partitions").asInt(), (short) 1));
            }
            ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(
                    topic,
                    stored.get("partition").asInt(),
                    stored.get("time").asLong(),
                    stored.get("key").binaryValue(),
                    stored.get("value").binaryValue());
            for (JsonNode header : stored.get("headers")) {
                message.headers().add(header.get(0).asText(), header.get(1).binaryValue());
            }
            messages.add(message);
        }
        topics.send(messages);
    }
}
