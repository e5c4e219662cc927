package dev.stagecraft.internal.cli.dryrun;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.RegistrySchema;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.avro.SchemaStore;
import dev.stagecraft.internal.formats.avro.SubjectStrategy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A real registry that is only read. A schema that would be registered gets an id that holds in this process alone. */
final class UnregisteredSchemas implements SchemaRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(UnregisteredSchemas.class);

    /** Far above those that a registry hands out. */
    private static final int FIRST_ID = 2_000_000_000;

    private final SchemaRegistry real;
    private final List<SchemaStore.Stored> added = new CopyOnWriteArrayList<>();
    private final Map<Integer, Schema> parsed = new ConcurrentHashMap<>();

    UnregisteredSchemas(SchemaRegistry real) {
        this.real = real;
    }

    @Override
    public int register(String subject, Schema schema) {
        Optional<RegisteredSchema> same =
                real.latest(subject).filter(latest -> latest.schema().toString().equals(schema.toString()));
        if (same.isPresent()) {
            return same.get().id();
        }
        int id = add(
                subject,
                SchemaStore.AVRO,
                RegistrySchema.of(schema.toString(), Map.of()),
                real.incompatibilities(subject, schema));
        parsed.put(id, schema);
        return id;
    }

    private synchronized int add(String subject, String type, RegistrySchema schema, List<String> refusals) {
        SchemaStore.refusalOf(subject, refusals).ifPresent(refusal -> {
            throw new ConfigurationException(refusal);
        });
        LOG.info("A real run would register its schema under {}, unless that has it already", subject);
        added.add(new SchemaStore.Stored(FIRST_ID + added.size(), type, schema));
        return FIRST_ID + added.size() - 1;
    }

    @Override
    public Schema byId(int id, String subject) {
        return Optional.ofNullable(parsed.get(id)).orElseGet(() -> real.byId(id, subject));
    }

    @Override
    public Schema byGuid(UUID guid, String subject) {
        return real.byGuid(guid, subject);
    }

    @Override
    public Optional<RegisteredSchema> latest(String subject) {
        return real.latest(subject);
    }

    @Override
    public List<String> incompatibilities(String subject, Schema schema) {
        return real.incompatibilities(subject, schema);
    }

    @Override
    public String subjectOf(String topic, String role, @Nullable Schema schema) {
        return real.subjectOf(topic, role, schema);
    }

    @Override
    public Optional<RegisteredSchema> pinned(String subject) {
        return real.pinned(subject);
    }

    @Override
    public SchemaStore store() {
        return new Store(real.store());
    }

    private final class Store implements SchemaStore {
        private final SchemaStore store;

        Store(SchemaStore store) {
            this.store = store;
        }

        @Override
        public int register(String subject, String type, RegistrySchema schema) {
            return add(subject, type, schema, store.incompatibilities(subject, type, schema));
        }

        @Override
        public List<String> incompatibilities(String subject, String type, RegistrySchema schema) {
            return store.incompatibilities(subject, type, schema);
        }

        @Override
        public Stored byId(int id, String subject) {
            return id >= FIRST_ID && id - FIRST_ID < added.size() ? added.get(id - FIRST_ID) : store.byId(id, subject);
        }

        @Override
        public Stored byGuid(UUID guid, String subject) {
            return store.byGuid(guid, subject);
        }

        @Override
        public Optional<Stored> latest(String subject) {
            return store.latest(subject);
        }

        @Override
        public Optional<Stored> pinned(String subject) {
            return store.pinned(subject);
        }

        @Override
        public String subjectOf(String topic, String role, Function<SubjectStrategy, String> naming) {
            return store.subjectOf(topic, role, naming);
        }

        @Override
        public boolean namesSchemaInHeader(String role) {
            return store.namesSchemaInHeader(role);
        }
    }
}
