package dev.stagecraft.internal.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.Texts;
import dev.stagecraft.internal.testkit.data.Literals;
import dev.stagecraft.internal.testkit.data.MockEvents;
import dev.stagecraft.internal.testkit.data.Output;
import dev.stagecraft.internal.testkit.standins.MemoryCluster;
import dev.stagecraft.internal.testkit.standins.MemoryStorage;
import dev.stagecraft.internal.testkit.standins.MemoryTopic;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a test's events and messages into the records of a pipeline's sources. */
final class Inputs {
    private static final List<String> MESSAGE_FIELDS = List.of(Output.KEY, Output.VALUE, Output.HEADERS, Output.TIME);

    private final Plan plan;
    private final MemoryCluster cluster;
    private final Clock clock;
    private final Map<String, Long> records = new HashMap<>();

    Inputs(Plan plan, MemoryCluster cluster, Clock clock) {
        this.plan = plan;
        this.cluster = cluster;
        this.clock = clock;
        plan.tables().values().forEach(this::suggestFormats);
        for (PlannedSource source : plan.sources()) {
            if (source instanceof TopicSource read) {
                suggestFormats(read);
            }
        }
    }

    private void suggestFormats(TopicSource read) {
        Map<String, String> options = read.definition().with().flatten();
        MemoryTopic topic = cluster.topic(read.topic());
        topic.keys().suggest(requireNonNullElse(read.keyFormat(), Format.TEXT));
        topic.values().suggest(formatOf(options.getOrDefault("format", "json")));
    }

    /** @param id null where there is only one */
    PlannedSource source(@Nullable String id) {
        List<String> ids = plan.sources().stream().map(PlannedSource::id).toList();
        if (id == null && ids.size() > 1) {
            throw new ConfigurationException("say which source this is for: " + String.join(" or ", ids));
        }
        if (id != null && !ids.contains(id)) {
            throw new ConfigurationException(
                    Names.unknown("source", id, ids) + "\nthe sources are: " + String.join(", ", ids));
        }
        return plan.sources().get(id == null ? 0 : ids.indexOf(id));
    }

    /** One record that gives these events, with no decoding. */
    SourceRecord ofEvents(PlannedSource source, List<Map<String, @Nullable Object>> events) {
        if (events.isEmpty()) {
            throw new ConfigurationException("expected at least one event");
        }
        RecordPosition position = source instanceof TopicSource read
                ? new RecordPosition(read.topic(), 0, nextOffset(source), clock.millis(), false)
                : new RecordPosition(source.id(), 0, nextOffset(source) + 1, clock.millis(), true);
        return new MockRecord(events.stream()
                .map(fields -> MockEvents.of(
                        fields, source.shape().spec(), source.shape().keyType(), position))
                .toList());
    }

    SourceRecord ofMessage(TopicSource source, Map<String, @Nullable Object> fields) {
        return ofMessage(source, messageOf(source, fields));
    }

    Message messageOf(TopicSource source, Map<String, @Nullable Object> fields) {
        requireMessage(fields, MESSAGE_FIELDS);
        MemoryTopic topic = cluster.topic(source.topic());
        return new Message(
                source.topic(),
                topic.keys().encode(fields.get(Output.KEY)),
                topic.values().encode(fields.get(Output.VALUE)),
                Literals.headersOf(fields.get(Output.HEADERS)),
                Literals.timeOf(fields.get(Output.TIME), clock.instant()).toEpochMilli());
    }

    SourceRecord ofMessage(TopicSource source, Message message) {
        return source.recordOf(message, 0, nextOffset(source));
    }

    /** The records of a file that holds the message's value. */
    List<SourceRecord> ofContent(FileSource source, Map<String, @Nullable Object> fields) {
        requireMessage(fields, List.of(Output.VALUE));
        Object value = requireNonNullElse(fields.get(Output.VALUE), "");
        byte[] content =
                value instanceof byte[] bytes ? bytes : Texts.toText(value).getBytes(UTF_8);
        URI file = source.files().keySet().iterator().next();
        List<SourceRecord> read = new ArrayList<>();
        source.read(file, new MemoryStorage(file, Map.of(file, content)), clock, read::add);
        return read;
    }

    private static void requireMessage(Map<String, @Nullable Object> fields, List<String> known) {
        for (String name : fields.keySet()) {
            if (!known.contains(name)) {
                throw new ConfigurationException(Names.unknown("part of a message", name, known)
                        + "\nthis source takes: " + String.join(", ", known));
            }
        }
        if (!fields.containsKey(Output.VALUE)) {
            throw new ConfigurationException("a message needs a \"value\"; for a tombstone, write value: null");
        }
    }

    private long nextOffset(PlannedSource source) {
        return records.merge(source.id(), 1L, Long::sum) - 1;
    }

    /** The formats that only a source has are all JSON inside. */
    private static Format formatOf(String option) {
        return Arrays.stream(Format.values())
                .filter(format -> format.name().equalsIgnoreCase(option))
                .findFirst()
                .orElse(Format.JSON);
    }

    private record MockRecord(List<RuntimeEvent> events) implements SourceRecord {
        @Override
        public RecordPosition position() {
            return events.get(0).envelope().position();
        }

        /** There never were any bytes, so a dead letter holds the events as JSON lines. */
        @Override
        public Message original() {
            Event first = events.get(0);
            Object key = first.getKey();
            return new Message(
                    position().topic(),
                    key == null ? null : Texts.toText(key).getBytes(UTF_8),
                    events.stream().map(Json::write).collect(joining("\n")).getBytes(UTF_8),
                    first.getHeaders(),
                    position().timestamp());
        }
    }
}
