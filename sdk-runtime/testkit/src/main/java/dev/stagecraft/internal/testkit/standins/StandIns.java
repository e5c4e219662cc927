package dev.stagecraft.internal.testkit.standins;

import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.DatabaseConnection;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Surroundings;
import java.net.URI;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;

/** The files, database and Kafka cluster of one test. Every connection of a pipeline leads to them. */
public final class StandIns implements AutoCloseable {
    private final Map<URI, byte[]> files = new ConcurrentHashMap<>();
    private final MemoryDatabase database = new MemoryDatabase();
    private final MemoryCluster cluster = new MemoryCluster(files);

    /** @param location a URI, or a path relative to the pipeline file */
    public void putFile(String location, byte[] content) {
        files.put(OptionScalars.toUri(location), content.clone());
    }

    public MemoryDatabase database() {
        return database;
    }

    public MemoryCluster cluster() {
        return cluster;
    }

    /** @param base the pipeline file */
    public Surroundings seenFrom(URI base, Cluster kafka) {
        Storage storage = new MemoryStorage(base, files);
        return new Surroundings() {
            @Override
            public Storage storage() {
                return storage;
            }

            @Override
            public Cluster cluster(KafkaConnection connection) {
                return kafka;
            }

            @Override
            public DataSource database(DatabaseConnection connection) {
                return database.dataSource();
            }

            @Override
            public Set<String> kafkaSettingNames() {
                return Set.of();
            }
        };
    }

    @Override
    public void close() {
        database.close();
    }
}
