package dev.stagecraft.stages.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.TransientException;
import dev.stagecraft.testkit.Harness;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** What {@code write-jdbc} does when a database's server fails it. */
abstract class WriteServerContract extends WriteJdbcContract {
    abstract void crashServer() throws Exception;

    abstract void startServer() throws Exception;

    @Test
    void rowsWaitOutACrashOfTheServerAndNoneIsCalledBad() throws Exception {
        WriteToDatabase.TARGET.set(new WriteToDatabase.Target(database, failure -> {
            failures.add(failure);
            assertThatCode(this::startServer).doesNotThrowAnyException();
        }));
        Harness stage = start(ITEM, BY_ID);
        stage.send("{id: 1, name: a}");
        crashServer();
        stage.flush();

        assertThat(failures).singleElement().isInstanceOf(TransientException.class);
        assertThat(rows(ITEMS)).containsExactly("1|a");
        assertThat(stage.skipped()).isEmpty();
    }

    @Test
    void aRowThatSomeoneHoldsIsAnOutageAfterTheTimeout() throws SQLException {
        try (Connection holder = database.getConnection();
                Statement lock = holder.createStatement()) {
            WriteToDatabase.TARGET.set(new WriteToDatabase.Target(database, failure -> {
                failures.add(failure);
                assertThatCode(holder::rollback).doesNotThrowAnyException();
            }));
            Harness stage = start(ITEM, BY_ID + ", timeout: 1s");
            holder.setAutoCommit(false);
            lock.execute("INSERT INTO items VALUES (1, 'held')");
            send(stage, "{id: 1, name: a}");
        }

        assertThat(failures).singleElement().isInstanceOf(TransientException.class);
        assertThat(rows(ITEMS)).containsExactly("1|a");
    }

    @Test
    void aDroppedTableStopsTheRunInsteadOfBlamingRows() throws SQLException {
        Harness stage = start(ITEM, BY_ID + ", batchSize: 1");
        stage.send("{id: 1}");
        sql("DROP TABLE items");

        assertThatThrownBy(() -> stage.send("{id: 2}")).hasMessageContaining("could not write to the table items");
        assertThat(stage.skipped()).isEmpty();
    }

    @Test
    void aKeyWithoutAUniqueIndexIsFoundBeforeTheRun() throws SQLException {
        sql("CREATE TABLE items (id INT, name VARCHAR(9), UNIQUE (id, name))");

        assertThatThrownBy(() -> start(ITEM, BY_ID)).hasMessageContaining("no primary key or unique index on \"id\"");
    }
}
