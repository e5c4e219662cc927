package dev.stagecraft.stages.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

class MariaDbFenceTest extends FenceContract {
    private MariaDbServer server;

    @RegisterExtension
    final BeforeEachCallback findServer = context -> server = MariaDbServer.of(context, WriteMariaDbTest.LAX);

    MariaDbServer.Driver driver() {
        return MariaDbServer.Driver.MARIADB;
    }

    @Override
    DataSource newDatabase(boolean mayCreateTables) throws SQLException {
        try (Connection owner =
                server.newDatabase(driver(), WriteMariaDbTest.INNODB).getConnection()) {
            String name = owner.getCatalog();
            run(owner, VERSIONS);
            run(
                    owner,
                    "CREATE USER %1$s@'127.0.0.1' IDENTIFIED BY '%2$s'; GRANT ALL ON %1$s.%3$s TO %1$s@'127.0.0.1'"
                            .formatted(name, server.password(), mayCreateTables ? "*" : "versions"));
            return server.connect(driver(), name, name);
        }
    }
}
