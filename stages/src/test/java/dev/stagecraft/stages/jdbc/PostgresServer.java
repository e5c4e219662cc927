package dev.stagecraft.stages.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.postgresql.ds.PGSimpleDataSource;

/** One real PostgreSQL for a test run, on loopback, from the binaries that the machine has. */
public final class PostgresServer implements AutoCloseable {
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private final Path binaries;
    private final Path folder = Files.createTempDirectory("stagecraft-postgres");
    private final String password = UUID.randomUUID().toString();
    private final AtomicInteger schemas = new AtomicInteger();
    private final int port;

    private PostgresServer(Path binaries) throws IOException, InterruptedException {
        this.binaries = binaries;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path passwordFile = Files.writeString(folder.resolve("password"), password);
        if (ROOT) {
            for (Path path : List.of(folder, passwordFile)) {
                Files.setOwner(
                        path,
                        path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
            }
        }
        run(
                "initdb",
                "-D",
                "data",
                "-U",
                "test",
                "--pwfile=password",
                "-A",
                "scram-sha-256",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync");
        Files.writeString(
                folder.resolve("data/postgresql.auto.conf"),
                "listen_addresses = '127.0.0.1'\nport = " + port
                        + "\nunix_socket_directories = ''\nfsync = off\nwal_level = logical\n");
        start();
    }

    /** Skips the test on a machine without the binaries, unless {@code -Dpostgres.required=true} forbids that. */
    public static PostgresServer of(ExtensionContext context) {
        Optional<Path> binaries = findBinaries();
        String reason = "PostgreSQL's initdb is neither under /usr/lib/postgresql nor on the PATH";
        assertThat(binaries.isPresent() || !Boolean.getBoolean("postgres.required"))
                .as(reason)
                .isTrue();
        assumeTrue(binaries.isPresent(), reason);
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(
                        PostgresServer.class,
                        unused -> {
                            try {
                                return new PostgresServer(binaries.orElseThrow());
                            } catch (IOException | InterruptedException e) {
                                throw new IllegalStateException(e);
                            }
                        },
                        PostgresServer.class);
    }

    private static Optional<Path> findBinaries() {
        return Stream.concat(
                        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                                .flatMap(Arrays::stream)
                                .map(version -> version.toPath().resolve("bin")),
                        Pattern.compile(File.pathSeparator)
                                .splitAsStream(System.getenv("PATH"))
                                .map(Path::of))
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")) && Files.isExecutable(bin.resolve("postgres")))
                .findFirst();
    }

    public int port() {
        return port;
    }

    public String password() {
        return password;
    }

    /** An empty schema. */
    public DataSource newDatabase() throws SQLException {
        PGSimpleDataSource database = new PGSimpleDataSource();
        database.setUrl("jdbc:postgresql://127.0.0.1:" + port + "/postgres");
        database.setUser("test");
        database.setPassword(password);
        String schema = "test" + schemas.incrementAndGet();
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA " + schema);
        }
        database.setCurrentSchema(schema);
        return database;
    }

    void start() throws IOException, InterruptedException {
        run("pg_ctl", "-D", "data", "-l", "server.log", "-w", "start");
    }

    void stop() throws IOException, InterruptedException {
        run("pg_ctl", "-D", "data", "-m", "immediate", "-w", "stop");
    }

    private void run(String program, String... arguments) throws IOException, InterruptedException {
        // PostgreSQL refuses to run as root.
        List<String> command = new ArrayList<>(
                ROOT ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups") : List.of());
        command.add(binaries.resolve(program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s, which said:%n%s", program, output).isZero();
    }

    @Override
    public void close() throws IOException {
        try {
            stop();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        }
    }
}
