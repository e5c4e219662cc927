package dev.stagecraft.internal.sandbox;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.jspecify.annotations.Nullable;

/** The registry's subjects and schemas. One thread uses it at a time. */
final class Subjects {
    static final int LATEST = -1;

    record Version(String subject, int number, int id, Parsed schema) {}

    /** @param avro null for a schema of another type */
    record Parsed(SchemaText text, @Nullable Schema avro) {
        /** Spacing does not count, but docs and properties do, which {@link Schema#equals} partly ignores. */
        SchemaText identity() {
            return new SchemaText(text.type(), avro == null ? text.canonical() : avro.toString(), text.references());
        }
    }

    private final Map<String, List<Version>> subjects = new TreeMap<>();
    private final Map<SchemaText, Integer> ids = new HashMap<>();
    private final Map<Integer, SchemaText> schemas = new HashMap<>();

    List<String> subjects() {
        return List.copyOf(subjects.keySet());
    }

    Optional<SchemaText> byId(int id) {
        return Optional.ofNullable(schemas.get(id));
    }

    List<Version> versions(String subject) {
        List<Version> versions = subjects.get(subject);
        if (versions == null) {
            throw new RegistryException(RegistryException.SUBJECT_NOT_FOUND, "Subject '" + subject + "' not found.");
        }
        return versions;
    }

    Version version(String subject, int number) {
        List<Version> versions = versions(subject);
        int index = (number == LATEST ? versions.size() : number) - 1;
        if (index < 0 || index >= versions.size()) {
            throw new RegistryException(RegistryException.VERSION_NOT_FOUND, "Version " + number + " not found.");
        }
        return versions.get(index);
    }

    Version lookUp(String subject, SchemaText text) {
        return find(versions(subject), parse(text))
                .orElseThrow(() -> new RegistryException(RegistryException.SCHEMA_NOT_FOUND, "Schema not found"));
    }

    Version register(String subject, SchemaText text) {
        if (subject.chars().anyMatch(Character::isISOControl)
                || Set.of("__GLOBAL", "__EMPTY").contains(subject)) {
            throw new RegistryException(
                    RegistryException.INVALID_SUBJECT, "The subject '" + subject + "' is not valid");
        }
        Parsed schema = parse(text);
        return find(subjects.getOrDefault(subject, List.of()), schema).orElseGet(() -> add(subject, schema));
    }

    /** Why this schema cannot read data of that version; empty if it can, or is to be the subject's first. Only Avro's rules are known. */
    List<String> incompatibilities(String subject, int number, SchemaText text) {
        Schema reader = parse(text).avro();
        if (number == LATEST && !subjects.containsKey(subject)) {
            return List.of();
        }
        Parsed writer = version(subject, number).schema();
        if (!writer.text().type().equals(text.type())) {
            return List.of("the subject holds " + writer.text().type() + ", and this is " + text.type());
        }
        if (reader == null) {
            return List.of();
        }
        return SchemaCompatibility.checkReaderWriterCompatibility(reader, requireNonNull(writer.avro()))
                .getResult()
                .getIncompatibilities()
                .stream()
                .map(reason -> "%s at %s: %s".formatted(reason.getType(), reason.getLocation(), reason.getMessage()))
                .toList();
    }

    private Version add(String subject, Parsed schema) {
        List<String> reasons = incompatibilities(subject, LATEST, schema.text());
        if (!reasons.isEmpty()) {
            throw new RegistryException(
                    RegistryException.INCOMPATIBLE,
                    "The schema is incompatible with the latest version of subject '%s': %s"
                            .formatted(subject, String.join("; ", reasons)));
        }
        int id = ids.computeIfAbsent(schema.identity(), identity -> schemas.size() + 1);
        schemas.putIfAbsent(id, schema.text());
        List<Version> versions = subjects.computeIfAbsent(subject, name -> new ArrayList<>());
        Version version = new Version(subject, versions.size() + 1, id, schema);
        versions.add(version);
        return version;
    }

    private Optional<Version> find(List<Version> versions, Parsed schema) {
        int id = ids.getOrDefault(schema.identity(), 0);
        return versions.stream().filter(version -> version.id() == id).findFirst();
    }

    private Parsed parse(SchemaText text) {
        // As lenient as Confluent's, whose subjects hold schemas that Avro has since come to refuse.
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        try {
            List<SchemaText.Reference> pinned = text.references().stream()
                    .map(reference -> new SchemaText.Reference(
                            reference.name(),
                            reference.subject(),
                            version(reference.subject(), reference.version()).number()))
                    .toList();
            SchemaText kept = new SchemaText(text.type(), text.schema(), pinned);
            if (!text.type().equals(SchemaText.AVRO)) {
                return new Parsed(kept, null);
            }
            define(pinned, parser, new HashSet<>());
            return new Parsed(kept, parser.parse(text.schema()));
        } catch (RuntimeException e) {
            // Avro refuses a schema with several kinds of exception, and a missing reference counts as invalid too.
            throw SchemaText.invalid(String.valueOf(e.getMessage()));
        }
    }

    private void define(List<SchemaText.Reference> references, Schema.Parser parser, Set<String> defined) {
        for (SchemaText.Reference reference : references) {
            if (defined.add(reference.name())) {
                SchemaText text = version(reference.subject(), reference.version())
                        .schema()
                        .text();
                define(text.references(), parser, defined);
                parser.parse(text.schema());
            }
        }
    }
}
