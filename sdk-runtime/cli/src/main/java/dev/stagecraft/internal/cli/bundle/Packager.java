package dev.stagecraft.internal.cli.bundle;

import static java.util.Objects.requireNonNullElseGet;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.cli.reference.Declarations;
import dev.stagecraft.internal.core.pipeline.PipelineReader;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginFiles;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.TextFiles;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out what a pipeline's bundle holds, and writes it. */
public final class Packager {
    /**
     * What to package.
     *
     * @param name what messages call the pipeline file
     * @param plugins those that the file does not name
     * @param included files, folders and globs that no option of the type {@code uri} names
     * @param output null for a file in the working folder that is named after the pipeline
     */
    public record Request(
            URI pipeline,
            String name,
            List<URI> plugins,
            List<URI> included,
            boolean allowSecrets,
            @Nullable Path output) {}

    /** @param outside the places that the pipeline will read when it runs, and that the bundle does not hold */
    public record Result(Path file, String sha256, List<String> entries, List<String> outside) {}

    /** Values that the outline takes as they come, so that a variable in them does not keep it from being checked. */
    private static final Pattern BEYOND_OUTLINE =
            Pattern.compile("connections\\..*|steps\\.\\d+\\.(sql|(with|map)\\..*)|.*\\.deadLetter");

    private static final String OVERRULE = "\nif it may be in the bundle, give --allow-secrets";

    private final Request request;
    private final Storage storage;
    private final Problems problems = new Problems();
    private final Path output;
    private final LocalFiles files;
    private final Set<String> outside = new TreeSet<>();

    private Packager(Request request, Node root, Storage storage) {
        this.request = request;
        this.storage = storage;
        this.output = outputOf(request, root);
        this.files = new LocalFiles(request.pipeline(), output.toUri(), storage);
    }

    /** @param catalogs gives the built-in stages and those of some plugins */
    public static Result pack(Request request, Storage storage, Function<List<URI>, PluginCatalog> catalogs) {
        if (Bundle.isNamed(request.pipeline())) {
            throw new ConfigurationException(request.name() + " is a bundle already; give the pipeline file");
        }
        Node root = OpenValue.readYaml(request.name(), textOf(request.pipeline(), storage));
        return new Packager(request, root, storage).pack(root, catalogs);
    }

    private Result pack(Node root, Function<List<URI>, PluginCatalog> catalogs) {
        checkOutline(root);
        List<URI> plugins = pluginsOf(root);
        problems.throwIfAny();
        PipelineScan scan = new PipelineScan(root, Declarations.of(catalogs.apply(plugins)), problems);
        if (!request.allowSecrets()) {
            scan.secrets()
                    .forEach(secret -> problems.add(
                            secret.location(),
                            secret.name() + " looks like a secret, and whoever has the bundle could read it"
                                    + "\nwrite a variable without a default in its place, such as ${PASSWORD}, and set that where the bundle runs"
                                    + OVERRULE));
        }
        scan.files().forEach(reference -> problems.attempt(reference.location(), () -> add(reference)));
        request.included().stream()
                .flatMap(location -> files.add(location).stream())
                .forEach(file -> checkForSecrets(file, false, root.location()));
        problems.throwIfAny();
        try {
            return write(plugins);
        } catch (IOException e) {
            throw new ConfigurationException("cannot write " + output + ": " + e, e);
        }
    }

    private void checkOutline(Node root) {
        if (root.flatten().entrySet().stream()
                .allMatch(entry -> BEYOND_OUTLINE.matcher(entry.getKey()).matches()
                        || !new OpenValue(entry.getValue()).hasVariables())) {
            PipelineReader.read(root, request.pipeline());
        } else if (PipelineScan.childOf(root, "steps") == null) {
            problems.add(root.location(), "the key \"steps\" is required");
        }
    }

    private List<URI> pluginsOf(Node root) {
        List<URI> locations = new ArrayList<>(request.plugins());
        Node named = PipelineScan.childOf(root, "plugins");
        for (Node node : named == null ? List.<Node>of() : PipelineScan.asList(named)) {
            if (node instanceof Node.Scalar scalar && !new OpenValue(scalar.text()).hasVariables()) {
                locations.add(request.pipeline().resolve(OptionScalars.toUri(new OpenValue(scalar.text()).visible())));
            } else {
                problems.add(
                        node.location(),
                        "plugins: a bundle holds its plugins, so it needs a path without variables"
                                + "\nwrite the path, or take it out and give it with --plugins");
            }
        }
        return new PluginFiles(storage).outermost(locations);
    }

    private List<URI> add(PipelineScan.FileReference reference) {
        String glob = reference.value().glob();
        if (glob.isBlank() || glob.startsWith("classpath:")) {
            return List.of();
        }
        if (glob.startsWith(OpenValue.UNKNOWN)
                || glob.contains("://")
                || !LocalFiles.isRelative(OptionScalars.toUri(glob))) {
            outside.add(reference.value().text().replaceFirst("(?<=//)[^/]*@|\\?.*", ""));
            return List.of();
        }
        List<URI> found = files.addRelative(OptionScalars.toUri(glob));
        found.forEach(file ->
                checkForSecrets(file, reference.content() == PipelineScan.Content.PROPERTIES, reference.location()));
        if (reference.content() == PipelineScan.Content.SCHEMA) {
            SchemaImports.of(OptionScalars.toUri(glob), request.pipeline(), storage)
                    .forEach(files::addRelative);
        }
        return found;
    }

    private void checkForSecrets(URI file, boolean properties, Location location) {
        if (request.allowSecrets()) {
            return;
        }
        String name = Uris.fileName(file);
        List<String> secrets = properties || name.toLowerCase(Locale.ROOT).endsWith(".properties")
                ? TextFiles.properties(file, textOf(file, storage)).entrySet().stream()
                        .filter(entry -> Secrets.isInProperty(entry.getKey(), entry.getValue()))
                        .map(Map.Entry::getKey)
                        .toList()
                : List.of();
        if (!secrets.isEmpty() || Secrets.isKeyFile(name)) {
            problems.add(
                    location,
                    Uris.show(file) + " seems to hold a secret"
                            + (secrets.isEmpty() ? "" : " in " + String.join(", ", secrets))
                            + ", and whoever has the bundle could read it"
                            + "\nkeep the file where the bundle runs, and name it by a variable: \"${CONFIG_URI}/"
                            + name + "\""
                            + OVERRULE);
        }
    }

    private static Path outputOf(Request request, Node root) {
        String name = root.flatten().getOrDefault("name", "");
        Path output = requireNonNullElseGet(
                        request.output(),
                        () -> Path.of((name.matches("[\\w.-]+") ? name : "pipeline") + BundleFormat.EXTENSION))
                .toAbsolutePath()
                .normalize();
        if (!Bundle.isNamed(output.toUri())) {
            throw new ConfigurationException(
                    "the name of a bundle ends in " + BundleFormat.EXTENSION + ", and " + output + " does not");
        }
        return output;
    }

    private Result write(List<URI> plugins) throws IOException {
        Map<String, URI> entries = new TreeMap<>();
        files.all().forEach(file -> entries.put(files.entryOf(file), file));
        for (int i = 0; i < plugins.size(); i++) {
            // A folder for each, so that they do not become each other's libraries.
            String folder = BundleFormat.PLUGINS + (i + 1) + "/";
            new PluginFiles(storage).jarsAt(plugins.get(i)).forEach((name, jar) -> entries.put(folder + name, jar));
        }
        BundleFormat.checkLimits(
                "this bundle",
                entries.size(),
                entries.values().stream().mapToLong(BundleFormat::knownSize).sum());
        BundleWriter writer = new BundleWriter(files.entryOf(request.pipeline()));
        for (Map.Entry<String, URI> entry : entries.entrySet()) {
            writer.add(entry.getKey(), () -> storage.open(entry.getValue()));
        }
        return new Result(output, writer.writeTo(output), List.copyOf(entries.keySet()), List.copyOf(outside));
    }

    private static String textOf(URI file, Storage storage) {
        return TextFiles.decode(file, storage.read(file));
    }
}
