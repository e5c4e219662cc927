package dev.stagecraft.internal.testkit.standins;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;

/** A schema registry with Confluent's default rule: a new schema must read what the latest one wrote. */
final class MemoryRegistry implements SchemaRegistry {
    /** High, so that no everyday long or bytes value starts like a message with one of these ids. */
    private static final int FIRST_ID = 1_500_000_001;

    private final List<Schema> schemas = new ArrayList<>();
    private final Map<String, List<RegisteredSchema>> subjects = new HashMap<>();
    private final MemorySchemaStore store = new MemorySchemaStore();

    @Override
    public MemorySchemaStore store() {
        return store;
    }

    @Override
    public synchronized int register(String subject, Schema schema) {
        List<String> reasons = incompatibilities(subject, schema);
        if (!reasons.isEmpty()) {
            throw new ConfigurationException(
                    "the registry refuses the schema for " + subject + ": " + String.join("; ", reasons));
        }
        return find(subject, schema).orElseGet(() -> add(subject, schema)).id();
    }

    @Override
    public Schema byId(int id, String subject) {
        return withId(id)
                .orElseThrow(() -> new BadValueException(
                        "the message names schema id " + id + ", which the registry does not have"));
    }

    @Override
    public synchronized Optional<RegisteredSchema> latest(String subject) {
        return subjects.getOrDefault(subject, List.of()).stream().reduce((older, newer) -> newer);
    }

    @Override
    public synchronized List<String> incompatibilities(String subject, Schema schema) {
        return latest(subject).filter(unused -> find(subject, schema).isEmpty()).stream()
                .flatMap(
                        latest -> SchemaCompatibility.checkReaderWriterCompatibility(schema, latest.schema())
                                .getResult()
                                .getIncompatibilities()
                                .stream())
                .map(reason -> reason.getType() + " at " + reason.getLocation() + ": " + reason.getMessage())
                .toList();
    }

    /** The schema that a message names, if it is in Confluent's wire format and the id is from here. */
    Optional<Schema> schemaOf(byte[] message) {
        return message.length > Integer.BYTES && message[0] == 0
                ? withId(ByteBuffer.wrap(message).getInt(1))
                : Optional.empty();
    }

    private synchronized Optional<Schema> withId(int id) {
        return id >= FIRST_ID && id - FIRST_ID < schemas.size()
                ? Optional.of(schemas.get(id - FIRST_ID))
                : Optional.empty();
    }

    private Optional<RegisteredSchema> find(String subject, Schema schema) {
        return subjects.getOrDefault(subject, List.of()).stream()
                .filter(version -> version.schema().toString().equals(schema.toString()))
                .findFirst();
    }

    private RegisteredSchema add(String subject, Schema schema) {
        RegisteredSchema version = new RegisteredSchema(FIRST_ID + schemas.size(), schema);
        schemas.add(schema);
        subjects.computeIfAbsent(subject, unused -> new ArrayList<>()).add(version);
        return version;
    }
}
