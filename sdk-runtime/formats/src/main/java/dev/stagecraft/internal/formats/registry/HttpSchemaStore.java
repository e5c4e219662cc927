package dev.stagecraft.internal.formats.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.RegistrySchema;
import dev.stagecraft.internal.formats.avro.OnceCache;
import dev.stagecraft.internal.formats.avro.SchemaStore;
import dev.stagecraft.internal.formats.avro.SubjectStrategy;
import dev.stagecraft.internal.formats.values.Json;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The calls of a registry's HTTP API. What never changes is asked once. */
final class HttpSchemaStore implements SchemaStore {
    private static final Pattern CONTEXT = Pattern.compile(":\\.[^:]*:");
    private static final Pattern GUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final String JAVA_STRING = "avro.java.string";

    /** @param body the JSON that names the schema */
    private record Registration(String subject, String body) {}

    /** Ids are unique only within a context, and a registry finds the context by the subject, even by one that names none. */
    private record SchemaId(String subject, int id) {}

    private final RegistrySettings settings;
    private final RegistryTransport transport;
    private final SubjectNames names;
    private final OnceCache<Registration, Integer> ids = new OnceCache<>();
    private final OnceCache<SchemaId, Stored> schemas = new OnceCache<>();
    private final OnceCache<UUID, Stored> schemasByGuid = new OnceCache<>();
    private final OnceCache<String, Stored> pins = new OnceCache<>();

    HttpSchemaStore(RegistrySettings settings) {
        this.settings = settings;
        this.transport = new RegistryTransport(settings);
        this.names = new SubjectNames(settings, transport);
    }

    @Override
    public int register(String subject, String type, RegistrySchema schema) {
        schema.getReferences().forEach((name, reference) -> register(contextOf(subject) + name, type, reference));
        Registration registration = registrationOf(subject, type, schema)
                .orElseThrow(() -> new ConfigurationException(
                        "the registry does not find the references of " + subject + " that it has just taken"));
        return ids.get(registration, settings.autoRegister ? this::add : this::find);
    }

    @Override
    public List<String> incompatibilities(String subject, String type, RegistrySchema schema) {
        List<String> ofReferences = schema.getReferences().entrySet().stream()
                .flatMap(reference ->
                        incompatibilities(contextOf(subject) + reference.getKey(), type, reference.getValue()).stream())
                .toList();
        // A registry cannot judge a schema before it has the references.
        return ofReferences.isEmpty()
                ? registrationOf(subject, type, schema)
                        .map(this::incompatibilities)
                        .orElse(List.of())
                : ofReferences;
    }

    private List<String> incompatibilities(Registration registration) {
        String subject = registration.subject();
        if (!settings.autoRegister) {
            return lookUp(registration).isPresent() ? List.of() : List.of(notRegistered(registration));
        }
        // Without a version, the subject's level says which are compared: all of them, if it is transitive.
        String path = "/compatibility" + pathOf(subject) + "/versions";
        RegistryResponse response = transport.call(path + "?verbose=true", registration.body());
        if (response.isMissing()) {
            response = transport.call(path + "/latest?verbose=true", registration.body());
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

    @Override
    public Stored byId(int id, String subject) {
        return schemas.get(new SchemaId(subject, id), unused -> {
            RegistryResponse response = transport.call(pathOf(id, subject), null);
            // Within a context, a registry gives only the ids of the subject that is named.
            if (response.isUnknown()
                    && (names.mayNameRecords() || latestOf(subject).isUnknown())) {
                response = transport.call(pathOf(id, contextOf(subject)), null);
            }
            return stored(id, named(response, "id " + id), subject);
        });
    }

    @Override
    public Stored byGuid(UUID guid, String subject) {
        return schemasByGuid.get(guid, unused -> {
            RegistryResponse response = named(transport.call("/schemas/guids/" + guid, null), guid.toString());
            return stored(response.body().get("id") instanceof Integer id ? id : 0, response, subject);
        });
    }

    @Override
    public Optional<Stored> latest(String subject) {
        RegistryResponse response = latestOf(subject);
        if (response.isUnknown()) {
            return Optional.empty();
        }
        int id = response.orRefused("give the latest schema of " + subject).field("id", Integer.class);
        return Optional.of(schemas.get(new SchemaId(subject, id), unused -> stored(id, response, subject)));
    }

    @Override
    public Optional<Stored> pinned(String subject) {
        if (settings.autoRegister || (settings.schemaId < 0 && !settings.useLatest)) {
            return Optional.empty();
        }
        // Kept, so that the check and every instance of a step see one version.
        return Optional.of(pins.get(subject, this::pin));
    }

    @Override
    public String subjectOf(String topic, String role, Function<SubjectStrategy, String> naming) {
        return names.of(topic, role, naming);
    }

    @Override
    public boolean namesSchemaInHeader(String role) {
        return settings.namesSchemaInHeader(role);
    }

    UUID guidOf(String role, int id, String subject) {
        RegistryResponse response = transport.call(pathOf(id, subject), null).orRefused("give schema id " + id);
        if (response.body().get("guid") instanceof String guid
                && GUID.matcher(guid).matches()) {
            return UUID.fromString(guid);
        }
        throw new ConfigurationException(
                "%s.schema.id.serializer asks for a GUID in a header, but the registry at %s gives none"
                        .formatted(role, response.url()));
    }

    private Stored pin(String subject) {
        if (settings.schemaId < 0) {
            return latest(subject)
                    .orElseThrow(() -> new ConfigurationException(
                            "use.latest.version is true, but the registry has no subject \"" + subject + "\""));
        }
        try {
            return byId(settings.schemaId, subject);
        } catch (BadValueException e) {
            throw new ConfigurationException(
                    "use.schema.id: the registry has no schema with the id " + settings.schemaId, e);
        }
    }

    private RegistryResponse latestOf(String subject) {
        return transport.call(pathOf(subject) + "/versions/latest", null);
    }

    private static RegistryResponse named(RegistryResponse response, String name) {
        if (response.isUnknown()) {
            throw new BadValueException("the message names schema %s, which the registry at %s does not have"
                    .formatted(name, response.url()));
        }
        return response.orRefused("give schema " + name);
    }

    private Stored stored(int id, RegistryResponse response, String subject) {
        String type = response.body().get("schemaType") instanceof String given ? given : AVRO;
        return new Stored(id, type, withReferences(response, subject, new HashMap<>()));
    }

    /** @param resolved by name, so that each is fetched once; empty while it is being fetched, which ends a cycle */
    private RegistrySchema withReferences(
            RegistryResponse response, String subject, Map<String, Optional<RegistrySchema>> resolved) {
        refuseRules(response, subject);
        Map<String, RegistrySchema> references = new LinkedHashMap<>();
        for (Object item : response.list("references")) {
            Map<?, ?> reference = item instanceof Map<?, ?> map ? map : Map.of();
            String name = response.field(reference, "name", String.class);
            if (resolved.putIfAbsent(name, Optional.empty()) == null) {
                String named = response.field(reference, "subject", String.class);
                String qualified = contextOf(named).isEmpty() ? contextOf(subject) + named : named;
                int version = response.field(reference, "version", Integer.class);
                String path = pathOf(qualified) + "/versions/" + (version < 0 ? "latest" : version) + "?deleted=true";
                RegistryResponse answer =
                        transport.call(path, null).orRefused("give the referenced schema " + qualified);
                resolved.put(name, Optional.of(withReferences(answer, qualified, resolved)));
            }
            requireNonNull(resolved.get(name)).ifPresent(schema -> references.put(name, schema));
        }
        return RegistrySchema.of(response.field("schema", String.class), references);
    }

    /** Empty while the registry lacks one of its references. */
    private Optional<Registration> registrationOf(String subject, String type, RegistrySchema schema) {
        List<Map<String, Object>> references = new ArrayList<>();
        for (Map.Entry<String, RegistrySchema> reference :
                schema.getReferences().entrySet()) {
            String own = contextOf(subject) + reference.getKey();
            Optional<RegistryResponse> found =
                    registrationOf(own, type, reference.getValue()).flatMap(this::lookUp);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            references.add(Map.of(
                    "name",
                    reference.getKey(),
                    "subject",
                    own,
                    "version",
                    found.get().field("version", Integer.class)));
        }
        Map<String, Object> body = new TreeMap<>(Map.of("schema", schema.getText()));
        if (!type.equals(AVRO)) {
            body.put("schemaType", type);
        }
        if (!references.isEmpty()) {
            body.put("references", references);
        }
        return Optional.of(new Registration(subject, Json.write(body)));
    }

    private int add(Registration registration) {
        String path = pathOf(registration.subject()) + "/versions?normalize=" + settings.normalize;
        RegistryResponse response =
                transport.call(path, registration.body()).orRefused("register a schema for " + registration.subject());
        refuseRules(response, registration.subject());
        return response.field("id", Integer.class);
    }

    private int find(Registration registration) {
        return lookUp(registration)
                .orElseThrow(() -> new ConfigurationException(notRegistered(registration)))
                .field("id", Integer.class);
    }

    private Optional<RegistryResponse> lookUp(Registration registration) {
        String path = pathOf(registration.subject()) + "?normalize=" + settings.normalize;
        RegistryResponse response = transport.call(path, registration.body());
        if (response.isUnknown()) {
            return Optional.empty();
        }
        refuseRules(response.orRefused("look up a schema for " + registration.subject()), registration.subject());
        return Optional.of(response);
    }

    private static String notRegistered(Registration registration) {
        String hint = registration.body().contains(JAVA_STRING)
                ? "; its " + JAVA_STRING
                        + " properties make it a different schema to the registry, so try without them, or with use.latest.version"
                : "";
        return "the schema is not registered under " + registration.subject() + ", and auto.register.schemas is false"
                + hint;
    }

    private static void refuseRules(RegistryResponse response, String subject) {
        if (response.body().get("ruleSet") instanceof Map<?, ?> ruleSet
                && ruleSet.values().stream().anyMatch(rules -> rules instanceof List<?> list && !list.isEmpty())) {
            throw new ConfigurationException(
                    "the schema of " + subject + " has rules, such as field encryption, which Stagecraft does not run");
        }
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
