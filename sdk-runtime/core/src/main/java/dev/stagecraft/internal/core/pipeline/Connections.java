package dev.stagecraft.internal.core.pipeline;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.surroundings.DatabaseConnection;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A pipeline's connections by name. One whose definition has a problem is empty. */
public final class Connections {
    /** For a use of a connection whose problem is already reported, and need not be again. */
    public static final class UnusableException extends RuntimeException {
        private static final long serialVersionUID = 1;

        private UnusableException(String name) {
            super("the connection \"" + name + "\" is unusable");
        }
    }

    private final Map<String, Optional<KafkaConnection>> clusters;
    private final Map<String, Optional<DatabaseConnection>> databases;

    Connections(Map<String, Optional<KafkaConnection>> clusters, Map<String, Optional<DatabaseConnection>> databases) {
        this.clusters = clusters;
        this.databases = databases;
    }

    /** @param name null where there is only one */
    public KafkaConnection kafka(@Nullable String name) {
        return choose("Kafka connection", name, clusters, "kafka: {bootstrap.servers: \"HOST:9092\"}");
    }

    /** @param name null where there is only one */
    public DatabaseConnection database(@Nullable String name) {
        return choose("database connection", name, databases, "db: {url: \"jdbc:...\"}");
    }

    private static <T> T choose(String what, @Nullable String name, Map<String, Optional<T>> known, String example) {
        if (known.isEmpty()) {
            throw new ConfigurationException(
                    "there is no " + what + "; add one under connections:, such as " + example);
        }
        if (name == null && known.size() > 1) {
            throw new ConfigurationException("say which connection to use: " + String.join(" or ", known.keySet()));
        }
        String chosen = name == null ? known.keySet().iterator().next() : name;
        Optional<T> connection = known.get(chosen);
        if (connection == null) {
            throw new ConfigurationException(Names.unknown(what, chosen, known.keySet()) + "\nthe pipeline has: "
                    + String.join(", ", known.keySet()));
        }
        return connection.orElseThrow(() -> new UnusableException(chosen));
    }
}
