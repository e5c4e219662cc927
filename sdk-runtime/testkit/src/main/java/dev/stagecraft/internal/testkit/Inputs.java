package dev.stagecraft.internal.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.internal.index.BuiltInFormats;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.sources.SourceTable;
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
import dev.stagecraft.internal.testkit.standins.MessageCodec;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a test's events and messages into the records of a pipeline's sources. */
final class Inputs {
    private static final String PARTITION = "partition";
    private static final List<String> MESSAGE_FIELDS =
            List.of(Output.KEY, Output.VALUE, Output.HEADERS, Output.TIME, PARTITION);

    private final Plan plan;
    private final MemoryCluster cluster;
    private final Clock clock;
    private final Partitions partitions;
    private final Map<String, Long> records = new HashMap<>();

    Inputs(Plan plan, MemoryCluster cluster, Clock clock, Partitions partitions) {
        this.partitions = partitions;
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
        String schema = read.definition().with().flatten().get("schema");
        MemoryTopic topic = cluster.topic(read.topic());
        topic.keys()
                .suggest(new MessageCodec.Reading(
                        requireNonNullElse(read.keyFormat(), Format.TEXT),
                        read.shape().keyType(),
                        null));
        topic.values()
                .suggest(new MessageCodec.Reading(
                        writtenAs(read.format()),
                        DataType.struct(read.shape().spec()),
                        schema == null ? null : OptionScalars.toUri(schema)));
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
        Object stated = isMark(source) ? events.get(0).get(MockEvents.PARTITION) : null;
        Object key = stated != null || partitions.count() == 1
                ? null
                : keyOf(
                        source,
                        eventOf(source, events.get(0), new RecordPosition(source.id(), 0, 0, clock.millis(), false)));
        int partition = partitions.choose(stated, key);
        long offset = nextOffset(source, partition);
        RecordPosition position = source instanceof TopicSource read
                ? new RecordPosition(read.topic(), partition, offset, clock.millis(), false)
                : new RecordPosition(source.id(), partition, offset + 1, clock.millis(), true);
        return new MockRecord(
                events.stream().map(fields -> eventOf(source, fields, position)).toList());
    }

    /** The changes of a table's row must keep their order. */
    private @Nullable Object keyOf(PlannedSource source, RuntimeEvent event) {
        SourceTable table = plan.sourceTables().get(source.id());
        try {
            return (table == null ? event : table.mark(event)).getKey();
        } catch (BadValueException e) {
            // It is for the pipeline to refuse.
            return null;
        }
    }

    private static RuntimeEvent eventOf(
            PlannedSource source, Map<String, @Nullable Object> fields, RecordPosition position) {
        Map<String, @Nullable Object> own = new LinkedHashMap<>(fields);
        if (isMark(source)) {
            own.remove(MockEvents.PARTITION);
        }
        return MockEvents.of(own, source.shape().spec(), source.shape().keyType(), position);
    }

    /** An attribute may have the mark's name. */
    private static boolean isMark(PlannedSource source) {
        return source.shape().spec().indexOf(MockEvents.PARTITION) < 0;
    }

    SourceRecord ofMessage(TopicSource source, Map<String, @Nullable Object> fields) {
        return ofMessage(source, messageOf(source, fields), fields.get(PARTITION));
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

    SourceRecord ofMessage(TopicSource source, Message message, @Nullable Object statedPartition) {
        int partition = partitions.choose(statedPartition, partitions.count() == 1 ? null : keyOf(source, message));
        return source.recordOf(message, partition, nextOffset(source, partition));
    }

    private static @Nullable Object keyOf(TopicSource source, Message message) {
        byte[] key = message.key();
        try {
            return key == null
                    ? null
                    : source.keysOf(message.topic()).given(message.headers()).decode(key);
        } catch (BadValueException e) {
            // It is for the pipeline to refuse.
            return key;
        }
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

    private long nextOffset(PlannedSource source, int partition) {
        return records.merge(source.id() + ":" + partition, 1L, Long::sum) - 1;
    }

    /** The formats that only a source has are Avro or JSON inside. */
    private static FormatChoice writtenAs(FormatChoice read) {
        if (read instanceof Format || !BuiltInFormats.NAMES.contains(read.getName())) {
            return read;
        }
        return read.getName().endsWith("-avro") ? Format.AVRO : Format.JSON;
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
