package dev.stagecraft.schemaformats.internal.jsonschema;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.networknt.schema.AbsoluteIri;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.RegistrySchema;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A schema and its references, by the addresses that a {@code $ref} can name. It fetches nothing. */
final class Documents {
    /** The address of a schema that has no {@code $id}. The host name is reserved, and never looked up. */
    static final URI ROOT = URI.create("https://schemas.invalid/root/schema");

    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private static final Pattern ILLEGAL = Pattern.compile("[ \"<>\\[\\]\\\\^`{|}]|%(?!\\p{XDigit}{2})");

    /** Their values are data, in which {@code $id} and {@code $ref} mean nothing. */
    private static final Set<String> DATA = Set.of("const", "default", "enum", "examples");

    /** Their keys are names, and not keywords. */
    private static final Set<String> NAMED =
            Set.of("properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas");

    /** @param base what the references in the schema are relative to */
    record Located(JsonNode node, URI base) {
        Located child(JsonNode child) {
            String id = idOf(child);
            return new Located(child, id.isEmpty() ? base : withoutFragment(address(base, id)));
        }
    }

    private final Map<URI, Located> byAddress = new HashMap<>();
    private final Map<String, String> texts = new HashMap<>();
    private final Set<String> references = new LinkedHashSet<>();
    private final Located root;

    Documents(RegistrySchema schema) {
        root = add(schema, ROOT, "the JSON Schema", new HashSet<>());
    }

    Located root() {
        return root;
    }

    /** The text of the whole document at an address, or null. */
    @Nullable
    String textAt(String address) {
        return texts.get(address);
    }

    /** What a {@code $ref} names, if it is here. */
    Optional<Located> resolve(Located from, String reference) {
        URI target = address(from.base(), reference);
        String fragment = requireNonNullElse(target.getFragment(), "");
        if (!fragment.isEmpty() && !fragment.startsWith("/")) {
            return Optional.ofNullable(byAddress.get(target));
        }
        return Optional.ofNullable(byAddress.get(withoutFragment(target)))
                .map(document -> fragment.isEmpty()
                        ? document
                        : document.child(document.node().at(fragment)))
                .filter(found -> !found.node().isMissingNode());
    }

    /** The other documents that a text refers to, as it spells them. */
    static List<String> namedBy(String name, String text) {
        Documents alone = new Documents(RegistrySchema.of(parse(name, text).toString(), Map.of()));
        return alone.references.stream()
                .filter(other ->
                        !other.isEmpty() && alone.resolve(alone.root, other).isEmpty())
                .toList();
    }

    /** @param open the schemas on the way here, since a name may make a longer address each time round */
    private Located add(RegistrySchema schema, URI address, String name, Set<RegistrySchema> open) {
        JsonNode node = parse(name, schema.getText());
        Located document = new Located(node, address).child(node);
        for (URI known : List.of(address, document.base())) {
            byAddress.putIfAbsent(known, document);
            texts.putIfAbsent(known.toString(), schema.getText());
        }
        index(document);
        open.add(schema);
        schema.getReferences().forEach((inner, reference) -> {
            URI at = withoutFragment(address(document.base(), inner));
            if (!texts.containsKey(at.toString()) && !open.contains(reference)) {
                add(reference, at, inner, open);
            }
        });
        open.remove(schema);
        return document;
    }

    private void index(Located schema) {
        JsonNode node = schema.node();
        if (!idOf(node).isEmpty()) {
            byAddress.putIfAbsent(address(schema.base(), idOf(node).startsWith("#") ? idOf(node) : ""), schema);
        }
        if (node.path("$anchor").isTextual()) {
            byAddress.putIfAbsent(
                    address(schema.base(), "#" + node.path("$anchor").asText()), schema);
        }
        if (node.path("$ref").isTextual()) {
            references.add(node.path("$ref").asText().replaceFirst("(?s)#.*", ""));
        }
        if (node.isArray()) {
            node.forEach(item -> index(schema.child(item)));
        }
        for (Map.Entry<String, JsonNode> keyword : node.properties()) {
            if (NAMED.contains(keyword.getKey())) {
                keyword.getValue().forEach(named -> index(schema.child(named)));
            } else if (!DATA.contains(keyword.getKey())) {
                index(schema.child(keyword.getValue()));
            }
        }
    }

    private static JsonNode parse(String name, String text) {
        try {
            JsonNode node = JSON.readTree(text);
            if (!node.isObject() && !node.isBoolean()) {
                throw new ConfigurationException(name + " is not a JSON object");
            }
            return node;
        } catch (JsonProcessingException e) {
            throw new ConfigurationException(
                    name + " is not JSON: " + e.getOriginalMessage()
                            + (e.getLocation() == null
                                    ? ""
                                    : ", on line " + e.getLocation().getLineNr()),
                    e);
        }
    }

    /** Draft 4 spells it without the dollar. */
    private static String idOf(JsonNode schema) {
        JsonNode id = schema.has("$id") || !schema.path("$schema").asText().contains("draft-04")
                ? schema.path("$id")
                : schema.path("id");
        return id.isTextual() ? id.asText() : "";
    }

    private static URI address(URI base, String reference) {
        // Generators leave characters such as < in a reference.
        String[] parts = ILLEGAL.matcher(reference)
                .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)))
                .split("#", 2);
        try {
            // The validator's rule, which also covers a base such as urn:a:b.
            String document = parts[0].isEmpty() ? base.toString() : AbsoluteIri.resolve(base.toString(), parts[0]);
            return new URI(parts.length == 1 || parts[1].isEmpty() ? document : document + "#" + parts[1]);
        } catch (URISyntaxException e) {
            throw new ConfigurationException("the JSON Schema names \"" + reference + "\", which is no address", e);
        }
    }

    private static URI withoutFragment(URI address) {
        return URI.create(address.toString().replaceFirst("#.*", ""));
    }
}
