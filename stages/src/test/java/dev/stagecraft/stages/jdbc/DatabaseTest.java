package dev.stagecraft.stages.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.StageSetup;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** A test with an empty database, which the stages {@code write-to-database} and {@code lookup-in-database} use. */
@ExtendWith(TestKitExtension.class)
abstract class DatabaseTest {
    final List<Exception> failures = new CopyOnWriteArrayList<>();
    TestKit kit;
    DataSource database;

    abstract DataSource newDatabase() throws SQLException;

    @BeforeEach
    void connect(TestKit kit) throws SQLException {
        this.kit = kit.register(WriteToDatabase.class).register(LookupInDatabase.class);
        this.database = newDatabase();
        WriteToDatabase.TARGET.set(new WriteToDatabase.Target(database, failures::add));
    }

    StageSetup setup(String input, String options) {
        return kit.stage(WriteToDatabase.class).input(input).options("{" + options + "}");
    }

    /** Skips bad records. */
    Harness start(String input, String options) {
        return setup(input, options).set("onError", "skip").start();
    }

    Harness lookup(String input, String options) {
        return kit.stage(LookupInDatabase.class)
                .input(input)
                .options("{" + options + "}")
                .start();
    }

    /** Unlike the kit's own, it folds names to upper case, as H2 does by default. */
    static DataSource newH2(String settings) throws SQLException {
        String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=60000" + settings;
        DataSource h2 = mock(DataSource.class);
        when(h2.getConnection()).thenAnswer(call -> DriverManager.getConnection(url));
        return h2;
    }

    void assertMatches(String column, String stored, String same, String other) throws SQLException {
        assertMatches(column, stored, "string", same, other);
    }

    /** Asked or preloaded, one key finds the stored row and the other does not. */
    void assertMatches(String column, String stored, String type, String same, String other) throws SQLException {
        createDepots(column, stored);
        for (boolean preload : List.of(false, true)) {
            Harness lookup = lookup("k:" + type, "table: depots, match: {code: k}, preload: " + preload);

            assertThat(lookup.send(Map.of("k", same)))
                    .as("preload: %s", preload)
                    .hasSize(1);
            assertThat(lookup.send(Map.of("k", other)))
                    .as("preload: %s", preload)
                    .isEmpty();
        }
    }

    void assertOnlyAsked(String column, String stored, String same, String cause) throws SQLException {
        createDepots(column, stored);

        assertThat(lookup("k:string", "table: depots, match: {code: k}").send(Map.of("k", same)))
                .hasSize(1);
        assertThatThrownBy(() -> lookup("k:string", "table: depots, match: {code: k}, preload: true"))
                .hasMessageContainingAll(cause, "leave out \"preload\"");
    }

    private void createDepots(String column, String stored) throws SQLException {
        sql(
                "DROP TABLE IF EXISTS depots; CREATE TABLE depots (code %s, n INT); INSERT INTO depots VALUES ('%s', 1), (NULL, 2)"
                        .formatted(column, stored));
    }

    /** For two spellings of one key, within a batch. */
    void assertLastChangeWins(String column, String one, String other) throws SQLException {
        sql("DROP TABLE IF EXISTS spelt; CREATE TABLE spelt (id " + column + " PRIMARY KEY, n INT)");
        Harness stage = start("id:string, n:int", "table: spelt, primaryKey: id");
        for (List<String> keys : List.of(List.of(one, other), List.of(other, one))) {
            String first = "{id: '" + keys.get(0) + "', ";
            String second = "{id: '" + keys.get(1) + "', ";
            send(stage, first + "n: 1}", second + "n: 2}");
            assertThat(rows("SELECT n FROM spelt")).containsExactly("2");
            send(stage, first + "n: 3}", second + "_delete: true}");
            assertThat(rows("SELECT n FROM spelt")).isEmpty();
        }
    }

    void sql(String statements) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(statements);
        }
    }

    /** Each row as its values with bars between them. */
    List<String> rows(String query) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }

    static void send(Harness stage, String... events) {
        Stream.of(events).forEach(stage::send);
        stage.flush();
    }
}
