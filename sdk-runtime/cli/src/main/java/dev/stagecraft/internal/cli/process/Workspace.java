package dev.stagecraft.internal.cli.process;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.Resources;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.cli.bundle.Bundle;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.pipeline.ConnectionReader;
import dev.stagecraft.internal.core.pipeline.Connections;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.planning.PipelineLoader;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.storage.ResourceCache;
import dev.stagecraft.internal.core.storage.TextFiles;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.core.surroundings.Surroundings;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.Variables;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one command holds open: its plugins, and its connections to the outside. */
public final class Workspace implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);

    private final List<TemporaryFolder> folders = new ArrayList<>();
    private final LiveSurroundings surroundings = new LiveSurroundings(System.getenv());
    private final PipelineLoader loader;

    public Workspace() {
        this(live -> live);
    }

    /** @param forPlans gives what its plans are to see of the outside */
    public Workspace(Function<LiveSurroundings, Surroundings> forPlans) {
        this.loader = new PipelineLoader(forPlans.apply(surroundings));
    }

    /** A path or a URI from the command line. */
    public static URI locate(String argument) {
        return Path.of("").toAbsolutePath().toUri().resolve(OptionScalars.toUri(argument));
    }

    public static List<URI> locate(List<String> arguments) {
        return arguments.stream().map(Workspace::locate).toList();
    }

    public LiveSurroundings surroundings() {
        return surroundings;
    }

    /** Those of every plugin that this command has loaded. */
    public List<PluginLoader.Jar> jars() {
        return loader.jars();
    }

    /** The built-in stages, and those of the given plugins. */
    public PluginCatalog catalog(List<String> plugins) {
        return catalogAt(locate(plugins));
    }

    /** The formats of the shipped plugins and the given ones, for a command that has no pipeline. */
    public Function<FormatChoice, PluginFormat> formats(List<String> plugins) {
        PluginCatalog catalog = catalog(plugins);
        ResourceCache files = new ResourceCache(surroundings.storage(), locate("."));
        return choice -> new PluginFormat(choice, PluginFormat.PLAIN, catalog, files);
    }

    public PluginCatalog catalogAt(List<URI> plugins) {
        return loader.catalogOf(
                Stream.concat(Stream.of(Installation.builtInStages().toUri()), plugins.stream())
                        .toList());
    }

    /** @param pipeline a pipeline file or a bundle */
    public Plan plan(String pipeline, Map<String, String> variables, List<String> plugins) {
        URI file = locate(pipeline);
        Variables values = new Variables(variables, System.getenv());
        if (!Bundle.isNamed(file)) {
            return loader.plan(loader.read(file, pipeline, values), catalog(plugins));
        }
        Bundle bundle = openBundle(file);
        return loader.planWithOnly(
                read(bundle, file, values),
                catalogAt(Stream.concat(bundle.plugins().stream(), locate(plugins).stream())
                        .toList()));
    }

    public Plan plan(PipelineDefinition pipeline, List<String> plugins) {
        return loader.plan(pipeline, catalog(plugins));
    }

    /** The outline of a pipeline file or a bundle, without a plan. */
    public PipelineDefinition read(String pipeline, Map<String, String> variables) {
        URI file = locate(pipeline);
        Variables values = new Variables(variables, System.getenv());
        return Bundle.isNamed(file) ? read(openBundle(file), file, values) : loader.read(file, pipeline, values);
    }

    private PipelineDefinition read(Bundle bundle, URI file, Variables values) {
        return loader.read(bundle.pipeline(), Uris.fileName(file) + "!" + Uris.fileName(bundle.pipeline()), values);
    }

    private Bundle openBundle(URI file) {
        Bundle bundle = Bundle.open(file, surroundings.storage(), newFolder());
        LOG.info("The bundle {} has the SHA-256 {}", Uris.show(file), bundle.sha256());
        return bundle;
    }

    /**
     * The cluster of one of a pipeline's connections. The others may have problems.
     *
     * @param name null where only one is to Kafka
     */
    public KafkaCluster cluster(Map<String, Node> connections, @Nullable String name, URI base) {
        Problems problems = new Problems();
        Resources resources = new ResourceCache(surroundings.storage(), base).seenBy(Workspace.class.getClassLoader());
        try {
            return surroundings.cluster(new ConnectionReader(base, resources, surroundings)
                    .read(connections, problems)
                    .kafka(name));
        } catch (Connections.UnusableException e) {
            throw problems.toException();
        }
    }

    public String textOf(String location) {
        URI file = locate(location);
        return TextFiles.decode(file, surroundings.storage().read(file));
    }

    private Path newFolder() {
        try {
            TemporaryFolder folder = TemporaryFolder.create("stagecraft-bundle");
            folders.add(folder);
            return folder.path();
        } catch (IOException e) {
            throw new ConfigurationException("cannot make a temporary folder to unpack the bundle in: " + e, e);
        }
    }

    @Override
    public void close() {
        loader.close();
        surroundings.close();
        folders.forEach(TemporaryFolder::close);
    }
}
