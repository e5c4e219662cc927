package dev.stagecraft.internal.testkit.standins;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.storage.Drafts;
import dev.stagecraft.internal.core.storage.LocalStorage;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.Uris;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Files in memory at any URI, laid over this machine's own. */
public final class MemoryStorage implements Storage {
    private final Storage local = new LocalStorage();
    private final URI base;
    private final Map<URI, byte[]> files;

    /** @param files read anew at each call, so that a test can change a file under a running pipeline */
    public MemoryStorage(URI base, Map<URI, byte[]> files) {
        this.base = base;
        this.files = files;
    }

    @Override
    public InputStream open(URI file) {
        byte[] content = byAddress().get(addressOf(file));
        if (content != null) {
            return new ByteArrayInputStream(content);
        }
        if (isLocal(file)) {
            return local.open(file);
        }
        throw new ConfigurationException(
                Uris.missing(file, this).getMessage() + "\na test reaches no server, so give the file as a resource");
    }

    @Override
    public Optional<Entry> find(URI uri) {
        String address = addressOf(uri);
        Set<String> addresses = byAddress().keySet();
        if (addresses.contains(address)) {
            return Optional.of(new Entry(uri, Uris.fileName(uri), false));
        }
        if (addresses.stream().anyMatch(file -> file.startsWith(address + "/"))) {
            String name = address.substring(address.lastIndexOf('/') + 1);
            return Optional.of(new Entry(asFolder(uri), name, true));
        }
        return isLocal(uri) ? local.find(uri) : Optional.empty();
    }

    @Override
    public List<Entry> children(URI folder) {
        Map<String, Entry> children = new TreeMap<>();
        if (isLocal(folder) && local.find(folder).isPresent()) {
            local.children(folder).forEach(child -> children.put(child.name(), child));
        }
        String prefix = addressOf(folder) + "/";
        for (String file : byAddress().keySet()) {
            if (file.startsWith(prefix)) {
                String name = file.substring(prefix.length()).replaceFirst("/.*", "");
                find(asFolder(folder).resolve(OptionScalars.toUri("./" + name)))
                        .ifPresent(child -> children.put(name, child));
            }
        }
        return List.copyOf(children.values());
    }

    /** What is published joins the files in memory, and never the disk. No draft outlives its writer. */
    @Override
    public Drafts draftsAt(URI folder) {
        return new Drafts() {
            @Override
            public Draft create(URI draft, URI target) {
                return new MemoryDraft(target);
            }

            @Override
            public boolean recover(URI draft, URI target, Measure measure) {
                return true;
            }
        };
    }

    private final class MemoryDraft implements Drafts.Draft {
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();
        private final URI target;

        MemoryDraft(URI target) {
            this.target = target;
        }

        @Override
        public OutputStream stream() {
            return content;
        }

        @Override
        public void sync() {}

        @Override
        public void publish() {
            files.put(target, content.toByteArray());
        }

        @Override
        public void abandon() {}
    }

    private Map<String, byte[]> byAddress() {
        Map<String, byte[]> resolved = new HashMap<>();
        files.forEach((uri, content) -> resolved.put(addressOf(uri), content));
        return resolved;
    }

    /** One spelling for each place, with no slash at the end. */
    private String addressOf(URI uri) {
        return Uris.show(base.resolve(uri).normalize()).replaceFirst("/$", "");
    }

    private static URI asFolder(URI uri) {
        return uri.toString().endsWith("/") ? uri : URI.create(uri + "/");
    }

    private static boolean isLocal(URI uri) {
        return "file".equalsIgnoreCase(uri.getScheme());
    }
}
