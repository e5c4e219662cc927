package dev.stagecraft.internal.cli.dryrun;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.storage.Drafts;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.Uris;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** A real file system that is only read. */
record UntouchedStorage(Storage real) implements Storage, Drafts {
    @Override
    public InputStream open(URI file) {
        return real.open(file);
    }

    @Override
    public Optional<Storage.Entry> find(URI uri) {
        return real.find(uri);
    }

    @Override
    public List<Storage.Entry> children(URI folder) {
        return real.children(folder);
    }

    @Override
    public Drafts draftsAt(URI folder) {
        // It refuses a place that cannot be written.
        real.draftsAt(folder);
        return this;
    }

    @Override
    public Drafts.Draft create(URI draft, URI target) {
        throw new ConfigurationException("a dry run writes no file, and the stage wants to create " + Uris.show(target)
                + "; have it ask context.isDryRun()");
    }

    @Override
    public boolean recover(URI draft, URI target, Drafts.Measure measure) {
        return true;
    }
}
