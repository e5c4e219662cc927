package dev.stagecraft.internal.formats.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.OnceCache;
import dev.stagecraft.internal.formats.avro.RegisteredSchema;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import dev.stagecraft.internal.formats.values.Json;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A registry reached over HTTP. Ids and schemas are cached in the client, so a process should share one. */
public final class RegistryClient implements SchemaRegistry {
    private static final Pattern CONTEXT = Pattern.compile(":\\.[^:]*:");
    private static final Pattern GUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final String JAVA_STRING = "avro.java.string";

    /** Keyed by text, because {@link Schema#equals} overlooks docs and aliases, which a registry does not. */
    private record Registration(String subject, String schema) {}

    /** Ids are unique only within a context, and a registry finds the context by the subject, even by one that names none. */
    private record SchemaId(String subject, int id) {}

    private final RegistrySettings settings;
    private final RegistryTransport transport;
    private final SubjectNames names;
    private final OnceCache<Registration, Integer> ids = new OnceCache<>();
    private final OnceCache<SchemaId, Schema> schemas = new OnceCache<>();
    private final OnceCache<UUID, Schema> schemasByGuid = new OnceCache<>();
    private final OnceCache<String, RegisteredSchema> pins = new OnceCache<>();

    /** What the registry itself handed out. Sent back, its references would be inlined and make a new version. */
    private final Map<Registration, Integer> fetched = new ConcurrentHashMap<>();

    /**
     * Makes no call yet.
     *
     * @throws ConfigurationException if a setting is missing, malformed or not supported
     */
    public RegistryClient(Map<String, String> properties) {
        this.settings = new RegistrySettings(properties);
        this.transport = new RegistryTransport(settings);
        this.names = new SubjectNames(settings, transport);
    }

    @Override
    public int register(String subject, Schema schema) {
        Registration registration = new Registration(subject, schema.toString());
        Integer known = fetched.get(registration);
        return known != null ? known : ids.get(registration, settings.autoRegister ? this::add : this::find);
    }

    @Override
    public Schema byId(int id, String subject) {
        return schemas.get(new SchemaId(subject, id), unused -> {
            RegistryResponse response = transport.call(pathOf(id, subject), null);
            // Within a context, a registry gives only the ids of the subject that is named.
            if (response.isUnknown() && (names.mayNameRecords() || lacks(subject))) {
                response = transport.call(pathOf(id, contextOf(subject)), null);
            }
            return schemaIn(response, "id " + id, subject);
        });
    }

    private boolean lacks(String subject) {
        return transport.call(pathOf(subject) + "/versions/latest", null).isUnknown();
    }

    @Override
    public Schema byGuid(UUID guid, String subject) {
        return schemasByGuid.get(
                guid, unused -> schemaIn(transport.call("/schemas/guids/" + guid, null), guid.toString(), subject));
    }

    @Override
    public String subjectOf(String topic, String role, @Nullable Schema schema) {
        return names.of(topic, role, schema);
    }

    @Override
    public Optional<RegisteredSchema> pinned(String subject) {
        if (settings.autoRegister || (settings.schemaId < 0 && !settings.useLatest)) {
            return Optional.empty();
        }
        // Kept, so that the check and every instance of a step see one version.
        return Optional.of(pins.get(subject, this::pin));
    }

    @Override
    public Optional<UUID> guidForHeader(String role, int id, String subject) {
        if (!settings.namesSchemaInHeader(role)) {
            return Optional.empty();
        }
        RegistryResponse response = transport.call(pathOf(id, subject), null).orRefused("give schema id " + id);
        if (response.body().get("guid") instanceof String guid
                && GUID.matcher(guid).matches()) {
            return Optional.of(UUID.fromString(guid));
        }
        throw new ConfigurationException(
                "%s.schema.id.serializer asks for a GUID in a header, but the registry at %s gives none"
                        .formatted(role, response.url()));
    }

    private RegisteredSchema pin(String subject) {
        if (settings.schemaId < 0) {
            return latest(subject)
                    .orElseThrow(() -> new ConfigurationException(
                            "use.latest.version is true, but the registry has no subject \"" + subject + "\""));
        }
        try {
            return new RegisteredSchema(settings.schemaId, byId(settings.schemaId, subject));
        } catch (BadValueException e) {
            throw new ConfigurationException(
                    "use.schema.id: the registry has no Avro schema with the id " + settings.schemaId, e);
        }
    }

    private Schema schemaIn(RegistryResponse response, String name, String subject) {
        if (response.isUnknown()) {
            throw new BadValueException("the message names schema %s, which the registry at %s does not have"
                    .formatted(name, response.url()));
        }
        response.orRefused("give schema " + name);
        if (!typeOf(response).equals("AVRO")) {
            throw new BadValueException(
                    "the message names schema %s, which is %s and not Avro".formatted(name, typeOf(response)));
        }
        return parse(response, subject);
    }

    @Override
    public Optional<RegisteredSchema> latest(String subject) {
        RegistryResponse response = transport.call(pathOf(subject) + "/versions/latest", null);
        if (response.isUnknown()) {
            return Optional.empty();
        }
        int id = response.orRefused("give the latest schema of " + subject).field("id", Integer.class);
        Schema schema = schemas.get(new SchemaId(subject, id), unused -> parse(response, subject));
        fetched.put(new Registration(subject, schema.toString()), id);
        return Optional.of(new RegisteredSchema(id, schema));
    }

    @Override
    public List<String> incompatibilities(String subject, Schema schema) {
        Registration registration = new Registration(subject, schema.toString());
        if (fetched.containsKey(registration)) {
            return List.of();
        }
        if (!settings.autoRegister) {
            return lookUp(registration).isPresent() ? List.of() : List.of(notRegistered(registration));
        }
        // Without a version, the subject's level says which are compared: all of them, if it is transitive.
        String path = "/compatibility" + pathOf(subject) + "/versions";
        RegistryResponse response = transport.call(path + "?verbose=true", body(registration));
        if (response.isMissing()) {
            response = transport.call(path + "/latest?verbose=true", body(registration));
        }
        if (response.isMissing()) {
            return List.of();
        }
        boolean compatible = response.orRefused("check a schema for " + subject).field("is_compatible", Boolean.class);
        // An older version can still be written, however it compares with the latest.
        if (compatible || lookUp(registration).isPresent()) {
            return List.of();
        }
        List<String> reasons =
                response.list("messages").stream().map(String::valueOf).toList();
        return reasons.isEmpty() ? List.of("the schema is not compatible with the versions of " + subject) : reasons;
    }

    private int add(Registration registration) {
        String path = pathOf(registration.subject()) + "/versions?normalize=" + settings.normalize;
        RegistryResponse response =
                transport.call(path, body(registration)).orRefused("register a schema for " + registration.subject());
        requireUsable(response, registration.subject());
        return response.field("id", Integer.class);
    }

    private int find(Registration registration) {
        return lookUp(registration).orElseThrow(() -> new ConfigurationException(notRegistered(registration)));
    }

    private Optional<Integer> lookUp(Registration registration) {
        String path = pathOf(registration.subject()) + "?normalize=" + settings.normalize;
        RegistryResponse response = transport.call(path, body(registration));
        if (response.isUnknown()) {
            return Optional.empty();
        }
        requireUsable(response.orRefused("look up a schema for " + registration.subject()), registration.subject());
        return Optional.of(response.field("id", Integer.class));
    }

    private static String notRegistered(Registration registration) {
        String hint = registration.schema().contains(JAVA_STRING)
                ? "; its " + JAVA_STRING
                        + " properties make it a different schema to the registry, so try without them, or with use.latest.version"
                : "";
        return "the schema is not registered under " + registration.subject() + ", and auto.register.schemas is false"
                + hint;
    }

    /** Registries hold schemas from before Avro checked names and defaults. */
    private Schema parse(RegistryResponse response, String subject) {
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        return parse(response, subject, parser, new HashSet<>());
    }

    private Schema parse(RegistryResponse response, String subject, Schema.Parser parser, Set<String> resolved) {
        requireUsable(response, subject);
        for (Object item : response.list("references")) {
            Map<?, ?> reference = item instanceof Map<?, ?> map ? map : Map.of();
            if (resolved.add(response.field(reference, "name", String.class))) {
                String named = response.field(reference, "subject", String.class);
                String qualified = contextOf(named).isEmpty() ? contextOf(subject) + named : named;
                int version = response.field(reference, "version", Integer.class);
                String path = pathOf(qualified) + "/versions/" + (version < 0 ? "latest" : version) + "?deleted=true";
                parse(
                        transport.call(path, null).orRefused("give the referenced schema " + qualified),
                        qualified,
                        parser,
                        resolved);
            }
        }
        return AvroSchemas.parse(response.field("schema", String.class), parser);
    }

    private static void requireUsable(RegistryResponse response, String subject) {
        if (!typeOf(response).equals("AVRO")) {
            throw new ConfigurationException(
                    "the schema of %s is %s, and only Avro is supported".formatted(subject, typeOf(response)));
        }
        if (response.body().get("ruleSet") instanceof Map<?, ?> ruleSet
                && ruleSet.values().stream().anyMatch(rules -> rules instanceof List<?> list && !list.isEmpty())) {
            throw new ConfigurationException(
                    "the schema of " + subject + " has rules, such as field encryption, which Stagecraft does not run");
        }
    }

    private static String typeOf(RegistryResponse response) {
        return response.body().get("schemaType") instanceof String type ? type : "AVRO";
    }

    private static String body(Registration registration) {
        return Json.write(Map.of("schema", registration.schema()));
    }

    private static String contextOf(String subject) {
        Matcher context = CONTEXT.matcher(subject);
        return context.lookingAt() ? context.group() : "";
    }

    private static String pathOf(int id, String subject) {
        return "/schemas/ids/" + id + (subject.isEmpty() ? "" : "?subject=" + encode(subject));
    }

    private static String pathOf(String subject) {
        return "/subjects/" + encode(subject);
    }

    static String encode(String subject) {
        return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    }
}
