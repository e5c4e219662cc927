package dev.stagecraft.feeds;

import dev.stagecraft.stages.jdbc.MariaDbServer;
import dev.stagecraft.stages.jdbc.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives a test the database servers of the run, each started when it is first asked for. */
final class Servers implements BeforeEachCallback {
    private ExtensionContext context;

    @Override
    public void beforeEach(ExtensionContext test) {
        context = test;
    }

    PostgresServer postgres() {
        return PostgresServer.of(context);
    }

    MariaDbServer mariaDb() {
        return MariaDbServer.of(context, "--log-bin", "--binlog-format=ROW", "--server-id=1", "--sql-mode=");
    }

    static void execute(DataSource database, String sql) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
