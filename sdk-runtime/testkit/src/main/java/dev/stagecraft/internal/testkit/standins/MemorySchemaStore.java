package dev.stagecraft.internal.testkit.standins;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.RegistrySchema;
import dev.stagecraft.internal.formats.avro.SchemaStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds the schemas of plugins' formats. It knows none of their languages, so it takes every new version. */
final class MemorySchemaStore implements SchemaStore {
    /** Apart from those of {@link MemoryRegistry}. */
    private static final int FIRST_ID = 1_600_000_001;

    private final List<Stored> schemas = new ArrayList<>();
    private final Map<String, List<Stored>> subjects = new HashMap<>();

    @Override
    public synchronized int register(String subject, String type, RegistrySchema schema) {
        List<Stored> versions = subjects.computeIfAbsent(subject, unused -> new ArrayList<>());
        for (Stored version : versions) {
            if (version.schema().getText().equals(schema.getText())) {
                return version.id();
            }
        }
        Stored added = new Stored(FIRST_ID + schemas.size(), type, schema);
        schemas.add(added);
        versions.add(added);
        return added.id();
    }

    @Override
    public List<String> incompatibilities(String subject, String type, RegistrySchema schema) {
        return List.of();
    }

    @Override
    public synchronized Stored byId(int id, String subject) {
        if (id < FIRST_ID || id - FIRST_ID >= schemas.size()) {
            throw new BadValueException("the message names schema id " + id + ", which the registry does not have");
        }
        return schemas.get(id - FIRST_ID);
    }

    /** The type of the schema that a message names, if it is in Confluent's wire format and the id is from here. */
    synchronized Optional<String> typeOf(byte[] message) {
        long index = message.length >= 1 + Integer.BYTES && message[0] == 0
                ? (long) ByteBuffer.wrap(message).getInt(1) - FIRST_ID
                : -1;
        return index >= 0 && index < schemas.size()
                ? Optional.of(schemas.get((int) index).type())
                : Optional.empty();
    }

    @Override
    public synchronized Optional<Stored> latest(String subject) {
        return subjects.getOrDefault(subject, List.of()).stream().reduce((older, newer) -> newer);
    }
}
