package dev.stagecraft.internal.connections;

import dev.stagecraft.internal.core.failures.Closing;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.surroundings.DatabaseConnection;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Surroundings;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Real servers. Each is reached when first needed, and all are let go together. */
public final class LiveSurroundings implements Surroundings, AutoCloseable {
    private final RoutingStorage storage;
    private final ProducerPool producers = new ProducerPool();
    private final Map<Map<String, String>, KafkaCluster> clusters = new ConcurrentHashMap<>();
    private final Map<DatabaseConnection, DatabasePool> databases = new ConcurrentHashMap<>();

    /** @param environment where {@code HADOOP_CONF_DIR} and a Kerberos login are looked up */
    public LiveSurroundings(Map<String, String> environment) {
        this.storage = new RoutingStorage(environment);
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public KafkaCluster cluster(KafkaConnection connection) {
        return clusters.computeIfAbsent(connection.properties(), unused -> new KafkaCluster(connection, producers));
    }

    @Override
    public DataSource database(DatabaseConnection connection) {
        return databases.computeIfAbsent(
                connection, unused -> HostClassLoader.call(() -> new DatabasePool(connection)));
    }

    @Override
    public Set<String> kafkaSettingNames() {
        return HostClassLoader.call(ClientSettings::names);
    }

    @Override
    public Map<String, String> completeKafkaSettings(Map<String, String> written) {
        Map<String, String> settings = ConfigProviders.fill(written);
        KafkaSecurity.check(settings);
        return settings;
    }

    @Override
    public void close() {
        Closing.all(
                Stream.of(
                                clusters.values().stream().<AutoCloseable>map(cluster -> cluster::close),
                                databases.values().stream(),
                                Stream.<AutoCloseable>of(storage::close))
                        .flatMap(parts -> parts),
                "could not close a connection");
    }
}
