package dev.stagecraft.internal.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.cli.convert.Input;
import dev.stagecraft.internal.cli.convert.InputArguments;
import dev.stagecraft.internal.cli.convert.Samples;
import dev.stagecraft.internal.cli.display.MessageText;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.storage.FileFinder;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.avro.AvroPayloads;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.changes.ChangeSchema;
import dev.stagecraft.internal.formats.codecs.ValueDecoders;
import dev.stagecraft.internal.formats.inference.Inference;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Json;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Drafts the options of a source from what a topic or a file holds. */
final class SourceDraft {
    private static final int MOST_SAMPLES = 1000;
    private static final EventSpec ANY_FIELDS = EventSpec.parse("...fields");
    private static final int AVRO_PREFIX = 5;

    private final KafkaCluster cluster;
    private final String topic;
    private final Map<String, Object> options = new LinkedHashMap<>();

    private SourceDraft(KafkaCluster cluster, String topic) {
        this.cluster = cluster;
        this.topic = topic;
    }

    static Map<String, Object> ofFile(URI location, Storage storage) {
        Samples samples = new Samples(new Inference());
        new FileFinder(storage)
                .find(location)
                .forEach(file -> samples.add(Input.of(file, storage, new InputArguments())));
        Map<String, Object> options = new LinkedHashMap<>(Map.of("path", location.toString()));
        options.put("spec", samples.spec().toString());
        return options;
    }

    /** @throws ConfigurationException if neither its messages nor the registry tell */
    static Map<String, Object> ofTopic(KafkaCluster cluster, String topic) {
        cluster.require(topic, "");
        List<Message> samples = new ArrayList<>();
        try (TopicReader reader = new TopicReader(cluster.connection())) {
            reader.read(topic, false, () -> samples.size() < MOST_SAMPLES, received -> samples.add(received.message()));
        }
        return new SourceDraft(cluster, topic).from(partsOf(samples, Message::key), partsOf(samples, Message::value));
    }

    private static List<byte[]> partsOf(List<Message> samples, Function<Message, byte @Nullable []> part) {
        return samples.stream().map(part).flatMap(Stream::ofNullable).toList();
    }

    private Map<String, Object> from(List<byte[]> keys, List<byte[]> values) {
        options.put("topic", topic);
        List<Map<?, ?>> objects = objectsIn(values);
        Optional<Schema> registered = registered("value", values);
        Optional<ChangeSchema> changes = registered.map(AvroPayloads::typeOf).flatMap(ChangeSchema::recognize);
        if (changes.isPresent()) {
            return avroChanges(changes.get(), keys);
        }
        if (registered.isPresent()) {
            DataType type = AvroSchemas.typeOf(registered.get());
            options.put("format", "avro");
            options.put(
                    "spec",
                    type.getKind() == DataType.Kind.STRUCT ? type.getFields().toString() : "value:" + type);
        } else if (values.isEmpty()) {
            throw new ConfigurationException("the topic " + topic
                    + " has no messages and no schema to tell its format; declare it with CREATE STREAM");
        } else if (objects.isEmpty()) {
            options.put("format", plainFormatOf(values));
        } else if (objects.stream().anyMatch(object -> object.containsKey("op_type") && object.containsKey("table"))) {
            Object key = objects.stream()
                    .map(object -> object.get("primary_keys"))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            return changes(
                    "goldengate-json",
                    ChangeFeed.Product.GOLDENGATE,
                    values,
                    key instanceof List<?> names ? names : List.of());
        } else if (objects.stream()
                .map(SourceDraft::payloadOf)
                .anyMatch(object ->
                        object.containsKey("op") && (object.containsKey("after") || object.containsKey("before")))) {
            List<?> key = objectsIn(keys).stream()
                    .findFirst()
                    .map(object -> List.copyOf(payloadOf(object).keySet()))
                    .orElse(List.of());
            return changes("debezium-json", ChangeFeed.Product.DEBEZIUM, values, key);
        } else {
            options.put("format", "json");
            options.put("spec", specOf(objects));
        }
        addKey(keys);
        if (cluster.setting(topic, "cleanup.policy")
                .filter(policy -> policy.contains("compact"))
                .isPresent()) {
            options.put("as", "table");
        } else {
            options.put("tombstones", "drop");
        }
        return options;
    }

    private Map<String, Object> changes(
            String format, ChangeFeed.Product product, List<byte[]> values, List<?> primaryKey) {
        RowDecoder decoder = ChangeFeed.json(product).decoder(ANY_FIELDS, ConversionRules.DEFAULT, ChangeOptions.NONE);
        List<Map<?, ?>> rows = new ArrayList<>();
        for (byte[] value : values) {
            try {
                decoder.decode(value).stream()
                        .filter(row -> row.values()[0] instanceof Map<?, ?>)
                        .forEach(row -> rows.add((Map<?, ?>) requireNonNull(
                                Json.parse(new String(Json.writeBytes(row.values()[0], WhenAbsent.OMIT), UTF_8)))));
            } catch (BadValueException e) {
                // A query reports it, with its place.
            }
        }
        options.put("format", format);
        options.put("spec", specOf(rows));
        options.putAll(primaryKey.isEmpty() ? Map.of("as", "stream") : Map.of("primaryKey", primaryKey));
        return options;
    }

    private Map<String, Object> avroChanges(ChangeSchema schema, List<byte[]> keys) {
        List<String> primaryKey = registered("key", keys)
                .map(key -> schema.keyOf(AvroPayloads.typeOf(key)))
                .filter(columns -> !columns.isEmpty())
                .orElseGet(schema::markedKey);
        options.put("format", OptionScalars.choiceOf(schema.product().name()) + "-avro");
        options.put("spec", schema.spec(Map.of(), false).toString());
        options.putAll(primaryKey.isEmpty() ? Map.of("as", "stream") : Map.of("primaryKey", primaryKey));
        return options;
    }

    private void addKey(List<byte[]> keys) {
        Optional<DataType> registered = registered("key", keys).map(AvroSchemas::typeOf);
        List<Map<?, ?>> objects = objectsIn(keys);
        if (registered.isPresent()) {
            options.put("keyFormat", "avro");
            options.put("keyType", registered.get().toString());
        } else if (!objects.isEmpty() && objects.size() == keys.size()) {
            options.put("keyFormat", "json");
            options.put("keyType", "struct<" + specOf(objects) + ">");
        } else if (!keys.isEmpty() && !plainFormatOf(keys).equals("text")) {
            options.put("keyFormat", plainFormatOf(keys));
        }
    }

    private Optional<Schema> registered(String role, List<byte[]> samples) {
        boolean mayBeAvro = cluster.connection().properties().containsKey(KafkaConnection.REGISTRY_URL)
                && (samples.isEmpty()
                        || samples.stream().anyMatch(bytes -> bytes.length >= AVRO_PREFIX && bytes[0] == 0));
        return mayBeAvro
                ? cluster.registry()
                        .latest(cluster.registry().subjectOf(topic, role, null))
                        .map(RegisteredSchema::schema)
                : Optional.empty();
    }

    /** None unless most are JSON objects; the others are then bad records. */
    private static List<Map<?, ?>> objectsIn(List<byte[]> samples) {
        List<Map<?, ?>> objects = new ArrayList<>();
        for (byte[] sample : samples) {
            try {
                if (ValueDecoders.json(DataType.JSON).decode(sample) instanceof Map<?, ?> object) {
                    objects.add(object);
                }
            } catch (BadValueException e) {
                // It is of another format.
            }
        }
        return 2 * objects.size() >= samples.size() ? objects : List.of();
    }

    private static Map<?, ?> payloadOf(Map<?, ?> object) {
        return object.containsKey("schema") && object.get("payload") instanceof Map<?, ?> payload ? payload : object;
    }

    /** Samples cannot show that a value is never null. */
    private static String specOf(List<Map<?, ?>> objects) {
        Inference inference = new Inference();
        objects.forEach(inference::add);
        return inference.spec().toString().replace(" not null", "");
    }

    private static String plainFormatOf(List<byte[]> samples) {
        if (samples.stream().allMatch(MessageText::isText)) {
            return "text";
        }
        Set<Integer> lengths = samples.stream().map(bytes -> bytes.length).collect(toSet());
        return lengths.equals(Set.of(Integer.BYTES)) ? "int" : lengths.equals(Set.of(Long.BYTES)) ? "long" : "bytes";
    }
}
