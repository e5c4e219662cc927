package dev.stagecraft.internal.cli.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.storage.Storage;
import java.net.URI;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the files that a schema file names: Protobuf's imports, and JSON Schema's relative {@code $ref}s. It runs no plugin's parser. */
final class SchemaImports {
    private static final Pattern IMPORT = Pattern.compile("\\bimport\\s*(?:public|weak)?\\s*[\"']([^\"':\\n]+)[\"']");
    private static final Pattern REF = Pattern.compile("\"\\$ref\"\\s*:\\s*\"([^\"#:]+)[\"#]");

    /** As far as the format {@code protobuf} looks for the root of an import's path. */
    private static final int FOLDERS_UP = 8;

    private final URI pipeline;
    private final Storage storage;
    private final Set<URI> found = new LinkedHashSet<>();

    private SchemaImports(URI pipeline, Storage storage) {
        this.pipeline = pipeline;
        this.storage = storage;
    }

    /** The schema and all that it leads to, relative to the pipeline. What is missing is left for the format to report. */
    static Set<URI> of(URI schema, URI pipeline, Storage storage) {
        SchemaImports imports = new SchemaImports(pipeline, storage);
        Stream.of(schema).filter(imports::isFile).forEach(imports::follow);
        return imports.found;
    }

    private void follow(URI file) {
        if (found.add(file)) {
            String text = new String(storage.read(pipeline.resolve(file)), UTF_8);
            IMPORT.matcher(text).results().forEach(name -> followNearest(file, name.group(1), FOLDERS_UP));
            REF.matcher(text)
                    .results()
                    .forEach(name -> followNearest(file, name.group(1).replace("%20", " "), 0));
        }
    }

    private void followNearest(URI from, String name, int foldersUp) {
        IntStream.rangeClosed(0, foldersUp)
                .mapToObj(up -> from.resolve(OptionScalars.toUri("./" + "../".repeat(up) + name)))
                .filter(this::isFile)
                .findFirst()
                .ifPresent(this::follow);
    }

    private boolean isFile(URI file) {
        return storage.find(pipeline.resolve(file))
                .filter(entry -> !entry.folder())
                .isPresent();
    }
}
