package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.internal.core.pipeline.HostProfile;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineReader;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginFiles;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.script.Script;
import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.core.sources.HostSource;
import dev.stagecraft.internal.core.storage.TextFiles;
import dev.stagecraft.internal.core.surroundings.Surroundings;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.Variables;
import java.net.URI;
import java.util.List;

/** Takes a pipeline from its file to its plan, and holds its plugins open until it is closed. */
public final class PipelineLoader implements AutoCloseable {
    private final Surroundings surroundings;
    private final PluginLoader plugins;

    public PipelineLoader(Surroundings surroundings) {
        this.surroundings = surroundings;
        this.plugins = new PluginLoader(surroundings.storage());
    }

    /** The catalog of the plugins at some locations. */
    public PluginCatalog catalogOf(List<URI> locations) {
        return PluginCatalog.of(new PluginFiles(surroundings.storage())
                .outermost(locations).stream()
                        .flatMap(location -> plugins.load(location).stream())
                        .toList());
    }

    /** Those of every plugin that was loaded. */
    public List<PluginLoader.Jar> jars() {
        return plugins.jars();
    }

    /**
     * Reads a pipeline file's outline.
     *
     * @param name what messages call the file
     * @throws ProblemsException if it is not sound
     */
    public PipelineDefinition read(URI file, String name, Variables variables) {
        String text = TextFiles.decode(file, surroundings.storage().read(file));
        Node root = Script.readAnyPipeline(name, text, variables);
        root.flatten().forEach(Redaction::learn);
        return PipelineReader.read(root, file);
    }

    /**
     * Plans a pipeline, with the plugins that it names added to the catalog.
     *
     * @throws ProblemsException with every problem that can be found
     */
    public Plan plan(PipelineDefinition pipeline, PluginCatalog catalog) {
        return planWithOnly(pipeline, withPluginsOf(pipeline, catalog));
    }

    /** The catalog and the plugins that a pipeline names. */
    public PluginCatalog withPluginsOf(PipelineDefinition pipeline, PluginCatalog catalog) {
        Problems problems = new Problems();
        PluginCatalog all = catalog;
        for (int i = 0; i < pipeline.plugins().size(); i++) {
            URI location = pipeline.plugins().get(i);
            PluginCatalog before = all;
            all = requireNonNullElse(
                    problems.attempt(pipeline.node().locate("plugins." + i), () -> before.with(plugins.load(location))),
                    before);
        }
        problems.throwIfAny();
        return all;
    }

    /** Like {@link #plan}, where the catalog has the pipeline's plugins already, from other places than it names. */
    public Plan planWithOnly(PipelineDefinition pipeline, PluginCatalog catalog) {
        boolean hosted = pipeline.steps().stream()
                .anyMatch(step -> step.isSource() && step.type().equals(HostSource.TYPE));
        return Planner.plan(pipeline, catalog, surroundings, hosted ? HostProfile.EMBEDDED : HostProfile.STANDALONE);
    }

    @Override
    public void close() {
        plugins.close();
    }
}
