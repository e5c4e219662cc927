package dev.stagecraft.schemaformats.internal.protobuf;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.RegistrySchema;
import dev.stagecraft.api.Resources;
import dev.stagecraft.schemaformats.internal.RelativeFiles;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads a {@code .proto} file, and makes references of the files that it imports. */
final class ProtoImports {
    /** An import is a path from the root of a tree of files, which may lie this far above the file. */
    private static final int FOLDERS_UP = 8;

    private final Resources resources;
    private final Map<String, RegistrySchema> byName = new HashMap<>();
    private final Set<String> started = new HashSet<>();

    private ProtoImports(Resources resources) {
        this.resources = resources;
    }

    static RegistrySchema read(URI file, Resources resources) {
        return new ProtoImports(resources).schemaAt(file, resources.text(file));
    }

    private RegistrySchema schemaAt(URI file, String text) {
        Map<String, RegistrySchema> references = new LinkedHashMap<>();
        for (String name : ProtoFiles.parse(RelativeFiles.nameOf(file), text).getDependencyList()) {
            if (!ProtoFiles.isWellKnown(name)) {
                if (!byName.containsKey(name)) {
                    byName.put(name, find(name, file));
                }
                references.put(name, requireNonNull(byName.get(name)));
            }
        }
        return RegistrySchema.of(text, references);
    }

    private RegistrySchema find(String name, URI importer) {
        if (!started.add(name)) {
            throw new ConfigurationException(name + " imports itself, through " + RelativeFiles.nameOf(importer));
        }
        ConfigurationException nearest = null;
        for (int up = 0; up <= FOLDERS_UP; up++) {
            URI file = RelativeFiles.beside(importer, "../".repeat(up) + name);
            String text;
            try {
                text = resources.text(file);
            } catch (ConfigurationException e) {
                nearest = requireNonNullElse(nearest, e);
                continue;
            }
            return schemaAt(file, text);
        }
        Optional<String> common = ProtoFiles.bundled(name);
        if (common.isPresent()) {
            return schemaAt(RelativeFiles.beside(importer, name), common.get());
        }
        throw new ConfigurationException(
                "%s imports \"%s\", which is neither beside it nor in a folder above: %s"
                        .formatted(
                                RelativeFiles.nameOf(importer),
                                name,
                                requireNonNull(nearest).getMessage()),
                nearest);
    }
}
