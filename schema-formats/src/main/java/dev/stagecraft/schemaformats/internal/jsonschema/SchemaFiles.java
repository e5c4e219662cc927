package dev.stagecraft.schemaformats.internal.jsonschema;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.RegistrySchema;
import dev.stagecraft.api.Resources;
import dev.stagecraft.schemaformats.internal.RelativeFiles;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Reads a schema file, and makes references of the files that it names by a relative {@code $ref}. */
final class SchemaFiles {
    private final Resources resources;
    private final Map<String, URI> fileByName = new HashMap<>();
    private final Map<URI, RegistrySchema> finished = new HashMap<>();
    private final Set<URI> started = new HashSet<>();

    private SchemaFiles(Resources resources) {
        this.resources = resources;
    }

    static RegistrySchema read(URI file, Resources resources) {
        return new SchemaFiles(resources).schemaAt(file);
    }

    private RegistrySchema schemaAt(URI file) {
        RegistrySchema known = finished.get(file);
        if (known != null) {
            return known;
        }
        String own = RelativeFiles.nameOf(file);
        if (!started.add(file)) {
            throw new ConfigurationException(
                    own
                            + " refers to itself by its file's name, and a registry holds no cycle of references; use # within one file");
        }
        String text = resources.text(file);
        Map<String, RegistrySchema> references = new LinkedHashMap<>();
        for (String name : Documents.namedBy(own, text)) {
            if (name.matches("(?s)(/|[A-Za-z][\\w+.-]*:).*")) {
                throw new ConfigurationException(
                        "%s refers to %s, which is never fetched; name a file by a relative path, or register the schema and give its subject"
                                .formatted(own, name));
            }
            URI other = RelativeFiles.beside(file, name.replace("%20", " "));
            if (!fileByName.computeIfAbsent(name, unused -> other).equals(other)) {
                throw new ConfigurationException("the $ref \"" + name
                        + "\" stands for two files, and a registry knows a reference by its name; rename one");
            }
            references.put(name, schemaAt(other));
        }
        RegistrySchema schema = RegistrySchema.of(text, references);
        finished.put(file, schema);
        return schema;
    }
}
