package dev.stagecraft.internal.core.plugins;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.index.PluginIndexFormat;
import dev.stagecraft.internal.core.storage.LocalStorage;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.Uris;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens plugins from jars and folders, and closes them again. */
public final class PluginLoader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PluginLoader.class);

    /**
     * A jar that was opened.
     *
     * @param file the jar itself, or its local copy
     * @param index null for a library
     */
    public record Jar(String name, Path file, @Nullable PluginIndex index) {}

    private final Storage storage;
    private final PluginFiles files;
    private final List<Jar> loaded = new ArrayList<>();
    private final List<Closeable> opened = new ArrayList<>();

    public PluginLoader(Storage storage) {
        this.storage = storage;
        this.files = new PluginFiles(storage);
    }

    /** The plugins that are already on a class path, as in an author's tests. They are not isolated. */
    public static List<Plugin> onClassPath(ClassLoader loader) {
        return loader.resources(PluginIndexFormat.PATH)
                .map(index -> {
                    try (InputStream content = index.openStream()) {
                        return new Plugin(index.toString(), PluginIndex.read(index.toString(), content), loader);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                })
                .toList();
    }

    /**
     * The plugins in a jar or a folder. In a folder, each indexed jar is a plugin of its own, the other jars beside it are
     * its libraries, and each folder below is read in the same way.
     */
    public List<Plugin> load(URI location) {
        Storage.Entry entry = files.find(location);
        List<Plugin> plugins = new ArrayList<>();
        add(List.of(entry), plugins);
        if (plugins.isEmpty()) {
            throw new ConfigurationException(
                    Uris.show(location)
                            + (entry.folder() ? " holds no plugin: no jar in it has" : " is not a plugin: it lacks")
                            + " the index " + PluginIndexFormat.PATH
                            + "; compile the stages with the annotation processor stagecraft-processor, which JDK 23 and later run only when the build names it");
        }
        return plugins;
    }

    /** The jars of all the plugins so far, each plugin's own before its libraries. */
    public List<Jar> jars() {
        return loaded.stream().distinct().toList();
    }

    /** Gives the jars that belong to no plugin below, such as those of a {@code lib} folder. */
    private List<Jar> add(List<Storage.Entry> entries, List<Plugin> plugins) {
        List<Jar> jars = new ArrayList<>();
        for (Storage.Entry entry : entries) {
            jars.addAll(entry.folder() ? add(files.contentOf(entry), plugins) : List.of(open(entry.uri())));
        }
        List<Jar> libraries = jars.stream().filter(jar -> jar.index() == null).toList();
        for (Jar jar : jars) {
            PluginIndex index = jar.index();
            if (index != null) {
                List<URL> path = Stream.concat(Stream.of(jar), libraries.stream())
                        .map(PluginLoader::urlOf)
                        .toList();
                PluginClassLoader loader = new PluginClassLoader(jar.name(), path);
                opened.add(loader);
                loaded.add(jar);
                loaded.addAll(libraries);
                plugins.add(new Plugin(jar.name(), index, loader));
            }
        }
        return libraries.size() == jars.size() ? libraries : List.of();
    }

    private Jar open(URI uri) {
        String name = Uris.show(uri);
        try {
            Path file = "file".equals(uri.getScheme()) ? LocalStorage.pathOf(uri) : download(uri);
            try (JarFile jar = new JarFile(file.toFile())) {
                JarEntry index = jar.getJarEntry(PluginIndexFormat.PATH);
                return new Jar(name, file, index == null ? null : PluginIndex.read(name, jar.getInputStream(index)));
            }
        } catch (ZipException e) {
            throw new ConfigurationException(name + " is not a jar: " + e.getMessage(), e);
        } catch (IOException e) {
            throw Uris.brokenRead(uri, e);
        }
    }

    private Path download(URI uri) throws IOException {
        Path copy = Files.createTempFile("stagecraft-plugin", ".jar");
        opened.add(() -> Files.deleteIfExists(copy));
        try (InputStream in = storage.open(uri);
                OutputStream out = Files.newOutputStream(copy)) {
            in.transferTo(out);
        }
        return copy;
    }

    private static URL urlOf(Jar jar) {
        try {
            return jar.file().toUri().toURL();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        for (int i = opened.size() - 1; i >= 0; i--) {
            try {
                opened.get(i).close();
            } catch (IOException e) {
                LOG.warn("Could not release a plugin: {}", e.toString());
            }
        }
        opened.clear();
    }
}
