package dev.stagecraft.stages.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.mysql.cj.jdbc.MysqlDataSource;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.mariadb.jdbc.MariaDbDataSource;

/**
 * One real MariaDB for a test run and a set of arguments, on loopback, from the binaries that the machine has. With
 * {@code -Dmysqld=PATH} it is that MySQL instead.
 */
public final class MariaDbServer implements AutoCloseable {
    public static final String USER = "test";

    /** Either one serves both databases. */
    public enum Driver {
        MARIADB,
        MYSQL
    }

    private static final String MYSQLD = System.getProperty("mysqld", "");

    private final Path folder = Files.createTempDirectory("stagecraft-mariadb");
    private final String password = UUID.randomUUID().toString();
    private final AtomicInteger databases = new AtomicInteger();
    private final List<String> command = new ArrayList<>();
    private final int port;
    private Process process;

    private MariaDbServer(Path program, List<String> arguments) throws IOException, InterruptedException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<String> common = List.of(
                "--no-defaults", "--datadir=" + folder.resolve("data"), "--user=" + System.getProperty("user.name"));
        List<String> install = new ArrayList<>(List.of(
                isMySql() ? MYSQLD : find("mariadb-install-db").orElseThrow().toString()));
        install.addAll(common);
        install.add(isMySql() ? "--initialize" : "--skip-test-db");
        assertThat(launch(install).waitFor()).as(this::log).isZero();
        Path users = Files.writeString(folder.resolve("users.sql"), """
                CREATE USER IF NOT EXISTS %1$s@'127.0.0.1' IDENTIFIED BY '%2$s';
                GRANT ALL ON *.* TO %1$s@'127.0.0.1' WITH GRANT OPTION;
                """.formatted(USER, password));
        command.add(program.toString());
        command.addAll(common);
        command.addAll(List.of(
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--loose-mysqlx=OFF",
                "--skip-name-resolve",
                "--character-set-server=utf8mb4",
                "--innodb-flush-log-at-trx-commit=2",
                "--init-file=" + users));
        command.addAll(arguments);
        start();
    }

    /** Skips the test on a machine without the binaries, unless {@code -Dmariadb.required=true} forbids that. */
    public static MariaDbServer of(ExtensionContext context, String... arguments) {
        Optional<Path> program = isMySql() ? Optional.of(Path.of(MYSQLD)) : find("mariadbd");
        String reason = "mariadbd is neither in /usr/sbin nor on the PATH";
        assertThat(program.isPresent() || !Boolean.getBoolean("mariadb.required"))
                .as(reason)
                .isTrue();
        assumeTrue(program.isPresent(), reason);
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.create(MariaDbServer.class))
                .getOrComputeIfAbsent(
                        List.of(arguments),
                        given -> {
                            try {
                                return new MariaDbServer(program.orElseThrow(), given);
                            } catch (IOException | InterruptedException e) {
                                throw new IllegalStateException(e);
                            }
                        },
                        MariaDbServer.class);
    }

    static boolean isMySql() {
        return !MYSQLD.isEmpty();
    }

    private static Optional<Path> find(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH") + File.pathSeparator + "/usr/sbin")
                .map(bin -> Path.of(bin, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public int port() {
        return port;
    }

    public String password() {
        return password;
    }

    /** An empty database, whose statements may be several in one. */
    public DataSource newDatabase(Driver driver, String... parameters) throws SQLException {
        String name = "test" + databases.incrementAndGet();
        try (Connection connection = connect(driver, "", USER).getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name);
        }
        return connect(driver, name, USER, parameters);
    }

    /** @param user one who has the same password as ours */
    DataSource connect(Driver driver, String database, String user, String... parameters) throws SQLException {
        String url =
                "jdbc:%s://127.0.0.1:%s/%s?user=%s&password=%s&allowMultiQueries=true&allowPublicKeyRetrieval=true&%s"
                        .formatted(
                                driver.name().toLowerCase(Locale.ROOT),
                                port,
                                database,
                                user,
                                password,
                                String.join("&", parameters));
        if (driver == Driver.MARIADB) {
            return new MariaDbDataSource(url);
        }
        MysqlDataSource source = new MysqlDataSource();
        source.setUrl(url + "&sslMode=DISABLED");
        return source;
    }

    void start() throws IOException {
        process = launch(command);
        await().atMost(Duration.ofMinutes(1))
                .failFast(() -> assertThat(process.isAlive()).as(this::log).isTrue())
                .ignoreExceptionsInstanceOf(SQLException.class)
                .untilAsserted(
                        () -> connect(Driver.MARIADB, "", USER).getConnection().close());
    }

    /** As in a crash. */
    void stop() {
        process.destroyForcibly().onExit().join();
    }

    private Process launch(List<String> program) throws IOException {
        return new ProcessBuilder(program)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private String log() {
        return contentOf(folder.resolve("log").toFile());
    }

    @Override
    public void close() throws IOException {
        stop();
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        }
    }
}
