package dev.stagecraft.internal.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.cli.process.TemporaryFolder;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** The sandbox in a temporary folder, laid out as the examples expect it. */
public final class OpenSandbox implements AutoCloseable {
    private static final String CONFIG_FOLDER = "/config";

    private final TemporaryFolder folder;
    private final Sandbox sandbox;

    private OpenSandbox(TemporaryFolder folder) {
        this.folder = folder;
        this.sandbox = Sandbox.start(folder.path());
    }

    public static OpenSandbox start() throws IOException {
        System.err.println("Starting Kafka, HDFS and a development registry on loopback ...");
        TemporaryFolder folder = TemporaryFolder.create("stagecraft-sandbox");
        OpenSandbox open;
        try {
            open = new OpenSandbox(folder);
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
        open.putConfig("kafka.properties", open.sandbox.kafkaProperties().getBytes(UTF_8));
        return open;
    }

    /** Lets the registry serve Protobuf to Confluent's Python client. */
    public void compileProtobufWith(PluginCatalog catalog) {
        sandbox.registry().compileProtobufWith(text -> ProtobufCompiler.compile(text, catalog));
    }

    void putConfig(String name, byte[] content) {
        sandbox.hdfs().put(CONFIG_FOLDER + "/" + name, content);
    }

    /** A file database, so that another process can open it, one at a time. */
    public String jdbcUrl() {
        return "jdbc:h2:file:" + folder.path().resolve("database") + ";DB_CLOSE_ON_EXIT=FALSE";
    }

    public Path stateDir() {
        return folder.path().resolve("state");
    }

    public KafkaConnection connection() {
        return new KafkaConnection(
                "sandbox",
                Map.of(
                        KafkaConnection.BOOTSTRAP_SERVERS, sandbox.kafka().bootstrapServers(),
                        KafkaConnection.REGISTRY_URL, sandbox.registry().url().toString()));
    }

    /** What a pipeline needs to find these servers. */
    public Map<String, String> variables() {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("BOOTSTRAP_SERVERS", sandbox.kafka().bootstrapServers());
        variables.put("REGISTRY_URL", sandbox.registry().url().toString());
        variables.put("CONFIG_URI", sandbox.hdfs().uri().resolve(CONFIG_FOLDER).toString());
        variables.put("JDBC_URL", jdbcUrl());
        return variables;
    }

    @Override
    public void close() {
        try (folder) {
            sandbox.close();
        }
    }
}
