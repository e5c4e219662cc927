package dev.stagecraft.stages.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.testkit.Harness;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

class WritePostgresTest extends WriteServerContract {
    private PostgresServer server;

    @RegisterExtension
    final BeforeEachCallback findServer = context -> server = PostgresServer.of(context);

    @Override
    DataSource newDatabase() throws SQLException {
        return server.newDatabase();
    }

    @Override
    void crashServer() throws Exception {
        server.stop();
    }

    @Override
    void startServer() throws Exception {
        server.start();
    }

    @Override
    String identity() {
        return "SERIAL";
    }

    @Test
    void textServesForAnEnumAndAnArrayAndANulIsBad() throws SQLException {
        sql(
                "CREATE TYPE mood AS ENUM ('calm'); CREATE TABLE items (id INT PRIMARY KEY, m mood, a INT[], t TEXT, n NUMERIC)");
        Harness stage = start("id:int, m:string, a:string, t:string, n:double", BY_ID);
        send(stage, "{id: 1, m: calm, a: '{1,2}', n: 0.1}", "{id: 2, m: cross}", "{id: 3, t: \"a\\0\"}", "{id: 4}");

        assertThat(rows(ITEMS)).containsExactly("1|calm|{1,2}|null|0.1", "4|null|null|null|null");
        assertThat(stage.skipped()).hasSize(2);
    }

    @Test
    void aNameThatWouldBeCutIsFoundBeforeTheRun() {
        assertThatThrownBy(() -> start("id:int, " + "n".repeat(64) + ":int", "table: fresh, primaryKey: id"))
                .hasMessageContaining("to 63 bytes");
    }
}
