package dev.stagecraft.stages.tables;

import dev.stagecraft.stages.jdbc.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A new PostgreSQL database for each test, whose answers are taken as right. */
final class Judge implements BeforeEachCallback, AfterEachCallback {
    private Connection connection;

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
        connection = PostgresServer.of(context).newDatabase().getConnection();
    }

    Connection connection() {
        return connection;
    }

    @Override
    public void afterEach(ExtensionContext context) throws SQLException {
        if (connection != null) {
            connection.close();
        }
    }
}
