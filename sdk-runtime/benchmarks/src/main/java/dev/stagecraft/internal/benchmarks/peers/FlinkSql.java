package dev.stagecraft.internal.benchmarks.peers;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;

/**
 * Runs SQL on a MiniCluster, with RocksDB and exactly once. In the statements, {@code FROM_TOPIC(name)} and {@code TO_TOPIC(name)}
 * stand for the options of a Kafka connector.
 */
public final class FlinkSql {
    public static final String STATEMENTS = "statements";

    /** Starts the name of each setting that is one of Flink's options. */
    public static final String OPTION = "flink.";

    private static final Pattern TOPIC = Pattern.compile("(FROM|TO)_TOPIC\\((.+?)\\)");

    private FlinkSql() {}

    public static void main(String[] arguments) throws Exception {
        PeerSetup setup = PeerSetup.read(arguments);
        Configuration cluster = Configuration.fromMap(Map.of(
                "pipeline.object-reuse", "true",
                "state.backend.type", "rocksdb",
                "execution.checkpointing.interval", "1 s",
                "execution.checkpointing.incremental", "true",
                "execution.checkpointing.dir",
                        Path.of(setup.get("state.dir")).toUri().toString(),
                "taskmanager.memory.managed.size", "256 mb",
                "table.local-time-zone", "UTC",
                "restart-strategy.type", "none",
                "rest.bind-port", "0"));
        // Its joins may delete a key after they have set it, which only the sink's own state puts right.
        cluster.setString("table.exec.sink.require-on-conflict", "false");
        Stream.of(
                        "jobmanager.bind-host",
                        "jobmanager.rpc.address",
                        "taskmanager.bind-host",
                        "taskmanager.host",
                        "rest.address",
                        "rest.bind-address")
                .forEach(name -> cluster.setString(name, "127.0.0.1"));
        setup.settings().stringPropertyNames().stream()
                .filter(name -> name.startsWith(OPTION))
                .forEach(name -> cluster.setString(name.substring(OPTION.length()), setup.get(name)));
        TableEnvironment tables = TableEnvironment.create(cluster);
        StatementSet inserts = tables.createStatementSet();
        for (String statement : TOPIC.matcher(setup.get(STATEMENTS))
                .replaceAll(
                        found -> optionsOf(setup, found.group(2), found.group(1).equals("TO")))
                .split(";\n", -1)) {
            if (statement.startsWith("INSERT")) {
                inserts.addInsertSql(statement);
            } else {
                tables.executeSql(statement);
            }
        }
        inserts.execute().await();
    }

    private static String optionsOf(PeerSetup setup, String topic, boolean isSink) {
        Map<String, String> options = new TreeMap<>(Map.of("topic", setup.topic(topic)));
        setup.settings().stringPropertyNames().stream()
                .filter(name -> name.matches("bootstrap.servers|isolation.level|.*\\.(bytes|size|records)")
                        && !name.startsWith(OPTION))
                .forEach(name -> options.put("properties." + name, setup.get(name)));
        options.putAll(
                isSink
                        ? Map.of(
                                "sink.delivery-guarantee",
                                "exactly-once",
                                "sink.transactional-id-prefix",
                                setup.topic(topic),
                                "properties.transaction.timeout.ms",
                                "600000",
                                "properties.linger.ms",
                                "100")
                        : Map.of("scan.startup.mode", "earliest-offset"));
        return options.entrySet().stream()
                .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
                .collect(joining(", "));
    }
}
