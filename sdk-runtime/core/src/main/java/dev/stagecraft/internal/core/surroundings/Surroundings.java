package dev.stagecraft.internal.core.surroundings;

import dev.stagecraft.internal.core.storage.Storage;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;

/** The outside world of a process: real servers in production, and stand-ins in tests. Safe for several threads. */
public interface Surroundings {
    Storage storage();

    /** The same cluster for equal connections. It connects when first used. */
    Cluster cluster(KafkaConnection connection);

    /** The same pool for equal connections. It connects when first used. */
    DataSource database(DatabaseConnection connection);

    /** The settings that Kafka's clients know, to catch misspelt ones; empty where there is no telling. */
    Set<String> kafkaSettingNames();

    /**
     * A Kafka connection's settings with what their config providers supply, where there are real servers to need it.
     *
     * @throws dev.stagecraft.api.ConfigurationException if they cannot be completed, or no login could work with them
     */
    default Map<String, String> completeKafkaSettings(Map<String, String> written) {
        return written;
    }

    /** Empty unless these are the surroundings of a dry run. */
    default Optional<Preview> preview() {
        return Optional.empty();
    }
}
