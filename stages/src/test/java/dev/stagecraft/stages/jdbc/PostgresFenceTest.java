package dev.stagecraft.stages.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresFenceTest extends FenceContract {
    private PostgresServer server;

    @RegisterExtension
    final BeforeEachCallback findServer = context -> server = PostgresServer.of(context);

    @Override
    DataSource newDatabase(boolean mayCreateTables) throws SQLException {
        PGSimpleDataSource database = (PGSimpleDataSource) server.newDatabase();
        String schema = database.getCurrentSchema();
        try (Connection owner = database.getConnection()) {
            run(owner, VERSIONS);
            if (!mayCreateTables) {
                run(
                        owner,
                        "CREATE ROLE %1$s LOGIN PASSWORD '%2$s'; GRANT USAGE ON SCHEMA %1$s TO %1$s; GRANT ALL ON versions TO %1$s"
                                .formatted(schema, database.getPassword()));
                database.setUser(schema);
            }
        }
        return database;
    }
}
