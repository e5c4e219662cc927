package dev.stagecraft.internal.cli.process;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.state.ByteStore;
import dev.stagecraft.internal.kafkastreams.SpillingStores;
import java.io.IOException;

/** The stores of one command. What outgrows the heap goes to a temporary folder, which is deleted with them. */
public final class TemporaryStores implements AutoCloseable {
    private final TemporaryFolder folder;
    private final SpillingStores stores;

    /** @throws ConfigurationException if there can be no such folder */
    public TemporaryStores(String prefix) {
        try {
            this.folder = TemporaryFolder.create(prefix);
        } catch (IOException e) {
            throw new ConfigurationException("cannot make a temporary folder: " + e, e);
        }
        this.stores = new SpillingStores(folder.path(), Runtime.getRuntime().maxMemory() / 4);
    }

    /** @param owner for messages */
    public ByteStore open(String owner) {
        return stores.open(owner);
    }

    @Override
    public void close() {
        try (folder) {
            stores.close();
        }
    }
}
