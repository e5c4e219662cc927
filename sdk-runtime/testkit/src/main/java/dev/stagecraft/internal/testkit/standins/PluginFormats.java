package dev.stagecraft.internal.testkit.standins;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.internal.core.codecs.FormatUse;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.storage.ResourceCache;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The plugins' formats of a test, which are known once a pipeline starts. */
final class PluginFormats {
    private final Cluster cluster;
    private final Map<URI, byte[]> files;
    private final List<Runnable> waiting = new ArrayList<>();
    private @Nullable PluginCatalog catalog;
    private @Nullable ResourceCache resources;
    private int schemas;

    PluginFormats(Cluster cluster, Map<URI, byte[]> files) {
        this.cluster = cluster;
        this.files = files;
    }

    void start(PluginCatalog plugins, ResourceCache read) {
        catalog = plugins;
        resources = read;
        List<Runnable> due = List.copyOf(waiting);
        waiting.clear();
        due.forEach(Runnable::run);
    }

    void whenKnown(Runnable action) {
        if (catalog == null) {
            waiting.add(action);
        } else {
            action.run();
        }
    }

    PluginFormat get(FormatChoice choice) {
        return new PluginFormat(choice, PluginFormat.PLAIN, requireNonNull(catalog), requireNonNull(resources));
    }

    FormatUse useOn(String topic, String role, @Nullable URI schemaFile, @Nullable String subject) {
        return new FormatUse(
                topic, role, schemaFile, subject, new UndeclaredFields(ExtraFields.FAIL, "the test"), cluster);
    }

    /** A format takes its schema from a file. This one lies beside the pipeline, so imports are found from there. */
    URI fileOf(String schema, String subject) {
        URI file = URI.create(subject + ".schema-" + ++schemas);
        files.put(file, schema.getBytes(UTF_8));
        return file;
    }
}
