package dev.stagecraft.internal.formats.registry;

import dev.stagecraft.api.RegistrySchema;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.OnceCache;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.avro.SchemaStore;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A registry reached over HTTP. Ids and schemas are cached in the client, so a process should share one. */
public final class RegistryClient implements SchemaRegistry {
    /** Keyed by text, because {@link Schema#equals} overlooks docs and aliases, which a registry does not. */
    private record Registration(String subject, String schema) {}

    private final HttpSchemaStore store;
    private final OnceCache<RegistrySchema, Schema> parsed = new OnceCache<>();

    /** What the registry itself handed out. Sent back, its references would be inlined and make a new version. */
    private final Map<Registration, Integer> fetched = new ConcurrentHashMap<>();

    /**
     * Makes no call yet.
     *
     * @throws ConfigurationException if a setting is missing, malformed or not supported
     */
    public RegistryClient(Map<String, String> properties) {
        this.store = new HttpSchemaStore(new RegistrySettings(properties));
    }

    @Override
    public SchemaStore store() {
        return store;
    }

    @Override
    public int register(String subject, Schema schema) {
        Integer known = fetched.get(new Registration(subject, schema.toString()));
        return known != null ? known : store.register(subject, SchemaStore.AVRO, textOf(schema));
    }

    @Override
    public List<String> incompatibilities(String subject, Schema schema) {
        return fetched.containsKey(new Registration(subject, schema.toString()))
                ? List.of()
                : store.incompatibilities(subject, SchemaStore.AVRO, textOf(schema));
    }

    @Override
    public Schema byId(int id, String subject) {
        return parse(store.byId(id, subject).readAs(SchemaStore.AVRO));
    }

    @Override
    public Schema byGuid(UUID guid, String subject) {
        return parse(store.byGuid(guid, subject).readAs(SchemaStore.AVRO));
    }

    @Override
    public Optional<RegisteredSchema> latest(String subject) {
        return store.latest(subject).map(stored -> ofSubject(subject, stored));
    }

    @Override
    public Optional<RegisteredSchema> pinned(String subject) {
        return store.pinned(subject).map(stored -> ofSubject(subject, stored));
    }

    @Override
    public String subjectOf(String topic, String role, @Nullable Schema schema) {
        return store.subjectOf(topic, role, strategy -> strategy.subjectOf(topic, role, schema));
    }

    @Override
    public Optional<UUID> guidForHeader(String role, int id, String subject) {
        return store.namesSchemaInHeader(role) ? Optional.of(store.guidOf(role, id, subject)) : Optional.empty();
    }

    private RegisteredSchema ofSubject(String subject, SchemaStore.Stored stored) {
        Schema schema = parse(stored.usedAs(SchemaStore.AVRO, subject));
        fetched.put(new Registration(subject, schema.toString()), stored.id());
        return new RegisteredSchema(stored.id(), schema);
    }

    /** Registries hold schemas from before Avro checked names and defaults. */
    private Schema parse(SchemaStore.Stored stored) {
        return parsed.get(
                stored.schema(),
                schema -> parse(
                        schema,
                        new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false),
                        new HashSet<>()));
    }

    private static Schema parse(RegistrySchema schema, Schema.Parser parser, Set<String> defined) {
        schema.getReferences().forEach((name, reference) -> {
            if (defined.add(name)) {
                parse(reference, parser, defined);
            }
        });
        return AvroSchemas.parse(schema.getText(), parser);
    }

    private static RegistrySchema textOf(Schema schema) {
        return RegistrySchema.of(schema.toString(), Map.of());
    }
}
