package dev.stagecraft.internal.cli.shell;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.core.codecs.FormatUse;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.script.Command;
import dev.stagecraft.internal.core.script.ScriptInput;
import dev.stagecraft.internal.core.script.Statement;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Sender;
import dev.stagecraft.internal.core.surroundings.TopicLimits;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.formats.ValueEncoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.codecs.ValueEncoders;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Numbers;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import dev.stagecraft.internal.sql.steps.QueryException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes the rows of an {@code INSERT ... VALUES}, as the topic's source would read them. It sends none unless all are right. */
final class Inserter {
    private static final EventSpec NOTHING = EventSpec.of(List.of());
    private static final Set<String> KEY = Set.of("_key", "rowkey");
    private static final Set<String> TIME = Set.of("_time", "rowtime");
    private static final String VALUE = "_value";

    private final Command.Insert insert;
    private final Plan plan;
    private final TopicSource source;
    private final Cluster cluster;
    private final UndeclaredFields noOthers;
    private final Map<String, ValueEncoder> encoders = new HashMap<>();

    /** @param plan of the topic's source alone */
    Inserter(Command.Insert insert, Plan plan) {
        this.insert = insert;
        this.plan = plan;
        this.source = (TopicSource) plan.sources().get(0);
        this.cluster = plan.services().surroundings().cluster(source.connection());
        this.noOthers = new UndeclaredFields(ExtraFields.FAIL, source.topic());
    }

    void run() {
        List<List<String>> paths = paths();
        TopicLimits limits = cluster.require(source.topic(), "");
        List<Message> messages = new ArrayList<>();
        for (List<Node.Scalar> row : insert.rows()) {
            try {
                messages.add(messageOf(paths, row));
                limits.check(messages.get(messages.size() - 1), System.currentTimeMillis());
            } catch (BadValueException e) {
                throw ProblemsException.at(row.get(0).location(), String.valueOf(e.getMessage()));
            }
        }
        try (Sender sender = cluster.openSender()) {
            messages.forEach(sender::send);
            sender.flush();
        }
    }

    /** Each starts with {@code _key}, {@code _value} or {@code _time}. */
    private List<List<String>> paths() {
        ScriptInput topic = insert.topic();
        List<String> all = topic.columns().isEmpty()
                ? Stream.concat(
                                topic.keyColumns().stream(),
                                Attributes.names(source.shape().spec()).stream())
                        .toList()
                : topic.columns();
        Stream<List<String>> named = insert.columns().isEmpty()
                ? all.stream()
                        .map(name -> source.shape().spec().indexOf(name) >= 0
                                ? List.of(name)
                                : List.of(name.split("\\.", -1)))
                : insert.columns().stream().map(Statement.Name::parts);
        return named.map(path -> {
                    String first = path.get(0).toLowerCase(Locale.ROOT);
                    boolean isKeyColumn = topic.keyColumns().stream().anyMatch(first::equalsIgnoreCase);
                    boolean namesItsPart = KEY.contains(first)
                            || TIME.contains(first)
                            || first.equals(VALUE)
                            || (isKeyColumn && topic.keyColumns().size() == 1);
                    String part = isKeyColumn || KEY.contains(first) ? "_key" : TIME.contains(first) ? "_time" : VALUE;
                    return Stream.concat(Stream.of(part), path.stream().skip(namesItsPart ? 1 : 0))
                            .toList();
                })
                .toList();
    }

    private Message messageOf(List<List<String>> paths, List<Node.Scalar> row) {
        if (row.size() != paths.size()) {
            throw new BadValueException("expected " + paths.size() + " values, found " + row.size());
        }
        Map<String, @Nullable Object> parts = new HashMap<>();
        IntStream.range(0, row.size()).forEach(i -> put(parts, paths.get(i), valueOf(row.get(i))));
        Object key = parts.get("_key");
        Object value = parts.getOrDefault(VALUE, Map.of());
        if (key == null && (value == null || plan.sourceTables().containsKey(source.id()))) {
            throw new BadValueException("a tombstone and a table's row need a key");
        }
        Object time = parts.get("_time");
        return new Message(
                source.topic(),
                key == null
                        ? null
                        : encode(
                                "key",
                                requireNonNullElse(source.keyFormat(), Format.TEXT),
                                source.shape().keyType(),
                                key),
                value == null ? null : encodeValue(value),
                List.of(),
                time == null
                        ? System.currentTimeMillis()
                        : time instanceof Number millis
                                ? Numbers.toLong(millis)
                                : ((Instant) requireNonNull(Converters.to(DataType.TIMESTAMP)
                                                .convert(time)))
                                        .toEpochMilli());
    }

    @SuppressWarnings("unchecked") // Only the maps that it has made itself are of this class.
    private static void put(Map<String, @Nullable Object> fields, List<String> path, @Nullable Object value) {
        String name = path.get(0);
        if (fields.containsKey(name) && (path.size() == 1 || !(fields.get(name) instanceof TreeMap<?, ?>))) {
            throw new BadValueException(name + " is given twice");
        }
        if (path.size() == 1) {
            fields.put(name, value);
        } else {
            Object inner = fields.computeIfAbsent(
                    name, unused -> new TreeMap<String, @Nullable Object>(String.CASE_INSENSITIVE_ORDER));
            put((Map<String, @Nullable Object>) requireNonNull(inner), path.subList(1, path.size()), value);
        }
    }

    private @Nullable Object valueOf(Node.Scalar constant) {
        try {
            Envelope none = new Envelope(MessageKey.NONE, 0, List.of(), new RecordPosition("", 0, 0, 0, false), false);
            return plan.services()
                    .compiler()
                    .compile(constant.text(), NOTHING, DataType.STRING)
                    .evaluate(new RuntimeEvent(NOTHING, new Object[0], none));
        } catch (ConfigurationException e) {
            throw ProblemsException.at(
                    constant.location(),
                    String.valueOf(QueryException.of(e, position -> position).getMessage()));
        }
    }

    private byte[] encodeValue(Object value) {
        FormatChoice format = source.format().getName().equals("json-lines") ? Format.JSON : source.format();
        EventSpec spec = source.shape().spec();
        boolean isRecord = format == Format.JSON
                || !(format instanceof Format)
                || (format == Format.AVRO
                        && latest("value")
                                .map(found -> found.schema().getType() == Schema.Type.RECORD)
                                .orElse(true));
        if (isRecord) {
            return encode("value", format, DataType.struct(spec), value);
        }
        Object only = value instanceof Map<?, ?>
                ? ((Struct) requireNonNull(
                                Converters.to(DataType.struct(spec), noOthers).convert(value)))
                        .get(0)
                : value;
        if (only == null) {
            throw new BadValueException("the value is null; for a tombstone, give _value as NULL");
        }
        return encode("value", format, spec.getAttr(0).getType(), only);
    }

    private byte[] encode(String role, FormatChoice format, DataType type, Object value) {
        Object converted =
                requireNonNull(Converters.to(type.withNullable(false), noOthers).convert(value));
        return encoders.computeIfAbsent(role, unused -> encoderOf(role, format, type.withNullable(false)))
                .encode(converted);
    }

    private ValueEncoder encoderOf(String role, FormatChoice format, DataType type) {
        if (!(format instanceof Format builtIn)) {
            FormatUse use = new FormatUse(source.topic(), role, null, null, noOthers, cluster).asRegistered();
            return plan.services().pluginFormat(format, PluginFormat.PLAIN).encoder(use, type, WhenAbsent.FAIL);
        }
        return switch (builtIn) {
            case JSON -> ValueEncoders.json(WhenAbsent.FAIL);
            case TEXT -> ValueEncoders.text();
            case INT -> ValueEncoders.int32();
            case LONG -> ValueEncoders.int64();
            case BYTES -> ValueEncoders.bytes();
            case AVRO -> avro(role, type);
        };
    }

    private ValueEncoder avro(String role, DataType type) {
        RegisteredSchema schema = latest(role).orElseGet(() -> {
            Schema derived = AvroSchemas.derive(type, source.topic() + (role.equals("key") ? "-key" : ""));
            return new RegisteredSchema(cluster.registry().register(subjectOf(role), derived), derived);
        });
        return ValueEncoders.avro(type, schema.schema(), schema.id(), WhenAbsent.FAIL, noOthers);
    }

    private Optional<RegisteredSchema> latest(String role) {
        return cluster.registry().latest(subjectOf(role));
    }

    private String subjectOf(String role) {
        return cluster.registry().subjectOf(source.topic(), role, null);
    }
}
