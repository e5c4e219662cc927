package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.pipeline.HostProfile;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineReader;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.script.Script;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.TextFiles;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.core.surroundings.Surroundings;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.Variables;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;

/** A pipeline that runs inside another engine. It holds its plugins open until it is closed. */
public final class EmbeddedPipeline implements AutoCloseable {
    private final Surroundings surroundings;
    private final PipelineLoader loader;
    private final PipelineDefinition definition;
    private final PluginCatalog catalog;

    /**
     * A pipeline file, in a form that an engine can send to its workers.
     *
     * @param variables those that were set explicitly; each process adds its own environment
     */
    public record Text(URI file, String yaml, Map<String, String> variables) implements Serializable {
        /** @param location a path or a URI */
        public static Text read(String location, Map<String, String> variables, Storage storage) {
            URI file = Path.of("").toAbsolutePath().toUri().resolve(OptionScalars.toUri(location));
            return new Text(file, TextFiles.decode(file, storage.read(file)), Map.copyOf(variables));
        }

        /** Without the values, which may be secrets. */
        @Override
        public String toString() {
            return Uris.show(file);
        }
    }

    /**
     * Reads the outline and opens the plugins. Those beside the runtime on its class path, as the built-in stages are, need
     * not be named.
     *
     * @throws ProblemsException if either fails
     */
    public EmbeddedPipeline(Text text, Surroundings surroundings) {
        this.surroundings = surroundings;
        this.definition = PipelineReader.read(
                Script.readAnyPipeline(text.toString(), text.yaml(), new Variables(text.variables(), System.getenv())),
                text.file());
        this.loader = new PipelineLoader(surroundings);
        try {
            this.catalog = loader.withPluginsOf(
                    definition, PluginCatalog.of(PluginLoader.onClassPath(EmbeddedPipeline.class.getClassLoader())));
        } catch (RuntimeException | Error e) {
            loader.close();
            throw e;
        }
    }

    public PipelineDefinition definition() {
        return definition;
    }

    /** @throws ProblemsException with every problem that can be found */
    public Plan plan(HostProfile host) {
        return Planner.plan(definition, catalog, surroundings, host);
    }

    @Override
    public void close() {
        loader.close();
    }
}
