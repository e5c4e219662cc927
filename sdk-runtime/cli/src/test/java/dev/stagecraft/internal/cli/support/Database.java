package dev.stagecraft.internal.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.h2.engine.SysProperties;
import org.h2.tools.Server;

/** An H2 database that other processes reach over loopback. Its data outlives a stop. */
public final class Database implements AutoCloseable {
    static {
        // H2 reads this once, when it first loads, and otherwise listens on every address.
        System.setProperty("h2.bindAddress", "127.0.0.1");
    }

    private final String name = Unique.name("database");
    private final Connection local;
    private Server server;
    private int port;

    private Database() throws SQLException {
        assertThat(SysProperties.BIND_ADDRESS)
                .as("where H2 listens; no test may load H2 in this process before this class")
                .isEqualTo("127.0.0.1");
        local = DriverManager.getConnection("jdbc:h2:mem:" + name);
    }

    public static Database start() {
        try {
            Database database = new Database();
            database.restart();
            return database;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public int port() {
        return port;
    }

    public String url() {
        return "jdbc:h2:tcp://127.0.0.1:" + port + "/mem:" + name;
    }

    /** Runs statements, also while the server is stopped. */
    public void execute(String sql) {
        try (Statement statement = local.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The rows of a query, each with its values as text. */
    public List<List<String>> query(String sql) {
        try (Statement statement = local.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Stops listening, and cuts every client off. */
    public void stop() {
        if (server != null) {
            server.stop();
            server = null;
        }
    }

    /** Stops the server if it runs, and starts it on the same port. */
    public void restart() {
        stop();
        try {
            server = Server.createTcpServer("-tcpPort", String.valueOf(port), "-tcpDaemon")
                    .start();
            port = server.getPort();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws SQLException {
        stop();
        local.close();
    }
}
