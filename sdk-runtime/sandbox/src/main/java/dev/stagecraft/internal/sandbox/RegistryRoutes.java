package dev.stagecraft.internal.sandbox;

import com.fasterxml.jackson.databind.util.RawValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** The calls of the registry's API. Each gives the value that is sent back as JSON. */
final class RegistryRoutes {
    private final Subjects store;
    private final Map<String, Integer> registrations = new ConcurrentHashMap<>();

    private UnaryOperator<String> descriptors = text -> {
        throw SchemaText.invalid("this registry was given no compiler for .proto text");
    };

    RegistryRoutes(Subjects store) {
        this.store = store;
    }

    int registrations(String subject) {
        return registrations.getOrDefault(subject, 0);
    }

    synchronized void compileProtobufWith(UnaryOperator<String> compiler) {
        descriptors = compiler;
    }

    /** @param serialized whether a Protobuf schema is wanted as a descriptor in base64 */
    synchronized Object answer(String method, List<String> path, boolean serialized, byte[] body) {
        return switch (method + " " + shape(path)) {
            case "GET /subjects" -> store.subjects();
            case "POST /subjects/*" -> describe(store.lookUp(path.get(1), SchemaText.fromRequest(body)), serialized);
            case "GET /subjects/*/versions" ->
                store.versions(path.get(1)).stream()
                        .map(Subjects.Version::number)
                        .toList();
            case "POST /subjects/*/versions" -> register(path.get(1), body);
            case "GET /subjects/*/versions/*" -> describe(store.version(path.get(1), number(path.get(3))), serialized);
            case "GET /subjects/*/versions/*/schema" ->
                new RawValue(store.version(path.get(1), number(path.get(3)))
                        .schema()
                        .text()
                        .schema());
            case "GET /schemas/ids/*" -> describe(byId(path.get(2)), serialized);
            case "GET /schemas/ids/*/schema" -> new RawValue(byId(path.get(2)).schema());
            case "POST /compatibility/subjects/*/versions" -> dryRun(path.get(2), Subjects.LATEST, body);
            case "POST /compatibility/subjects/*/versions/*" -> dryRun(path.get(2), number(path.get(4)), body);
            default -> throw new RegistryException(RegistryException.NO_SUCH_CALL, "HTTP 404 Not Found");
        };
    }

    /** The path with {@code *} for each subject, version and id. */
    private static String shape(List<String> path) {
        StringBuilder shape = new StringBuilder();
        boolean isValue = false;
        for (String segment : path) {
            // An encoded slash or a star must not pass for a part of the shape.
            shape.append('/').append(isValue ? "*" : segment.replaceAll("[/*]", "?"));
            isValue = !isValue && Set.of("subjects", "versions", "ids").contains(segment);
        }
        return shape.toString();
    }

    private Object register(String subject, byte[] body) {
        registrations.merge(subject, 1, Integer::sum);
        return Map.of(
                "id", store.register(subject, SchemaText.fromRequest(body)).id());
    }

    private Object dryRun(String subject, int version, byte[] body) {
        List<String> reasons = store.incompatibilities(subject, version, SchemaText.fromRequest(body));
        return Map.of("is_compatible", reasons.isEmpty(), "messages", reasons);
    }

    private SchemaText byId(String id) {
        return store.byId(id.matches("\\d{1,9}") ? Integer.parseInt(id) : 0)
                .orElseThrow(
                        () -> new RegistryException(RegistryException.SCHEMA_NOT_FOUND, "Schema " + id + " not found"));
    }

    private static int number(String version) {
        if (version.equalsIgnoreCase("latest") || version.equals("-1")) {
            return Subjects.LATEST;
        }
        if (!version.matches("[1-9]\\d{0,8}")) {
            throw new RegistryException(
                    RegistryException.INVALID_VERSION,
                    "Expected a version from 1, or \"latest\", found '" + version + "'");
        }
        return Integer.parseInt(version);
    }

    private Map<String, Object> describe(Subjects.Version version, boolean serialized) {
        Map<String, Object> answer = describe(version.schema().text(), serialized);
        answer.put("subject", version.subject());
        answer.put("version", version.number());
        answer.put("id", version.id());
        return answer;
    }

    private Map<String, Object> describe(SchemaText text, boolean serialized) {
        Map<String, Object> answer = new LinkedHashMap<>();
        answer.put(
                "schema", serialized && text.type().equals(SchemaText.PROTOBUF) ? descriptorOf(text) : text.schema());
        if (!text.type().equals(SchemaText.AVRO)) {
            answer.put("schemaType", text.type());
        }
        if (!text.references().isEmpty()) {
            answer.put("references", text.references());
        }
        return answer;
    }

    private String descriptorOf(SchemaText text) {
        try {
            return text.schema().matches("[A-Za-z0-9+/=]++") ? text.schema() : descriptors.apply(text.schema());
        } catch (IllegalArgumentException e) {
            throw SchemaText.invalid(String.valueOf(e.getMessage()));
        }
    }
}
