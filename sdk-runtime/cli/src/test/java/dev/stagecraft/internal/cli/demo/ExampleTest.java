package dev.stagecraft.internal.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.Header;
import dev.stagecraft.internal.cli.display.TableText;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.testkit.standins.StandIns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExampleTest {
    @TempDir
    Path folder;

    @Test
    void messagesHaveKeysHeadersTimesAndTombstones() throws IOException {
        List<Message> read = read("{messages: data, keyFormat: int}", """
                \uFEFF{"key": 258, "value": {"a": 1.50}, "headers": {"via": ["x", "y"]}, "time": "2026-03-02T09:00:00Z"}\r
                \r
                {"key": 1, "value": null}
                {"value": "not JSON"}
                """);

        assertThat(read).hasSize(3);
        assertThat(read.get(0).key()).containsExactly(0, 0, 1, 2);
        assertThat(read.get(0).value()).asString(UTF_8).isEqualTo("{\"a\":1.50}");
        assertThat(read.get(0).headers()).containsExactly(Header.ofText("via", "x"), Header.ofText("via", "y"));
        assertThat(Instant.ofEpochMilli(read.get(0).timestamp())).isEqualTo("2026-03-02T09:00:00Z");
        assertThat(read.get(1).value()).isNull();
        assertThat(read.get(2).key()).isNull();
        assertThat(read.get(2).value()).asString(UTF_8).isEqualTo("not JSON");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {messages: data}                 | {"key": 1}               | line 1: expected an object with a "value"
            {messages: data}                 | {"value": 1, "kye": 1}   | did you mean "key"
            {messages: data, keyFormat: int} | {"value": 1, "key": "a"} | line 1: expected int
            {messages: data, format: avro}   | {"value": 1}             | avro needs a schema
            {messages: data, values: data}   | {"value": 1}             | give either
            """)
    void aMistakeIsNamed(String topic, String line, String message) {
        assertThatThrownBy(() -> read(topic, line)).hasMessageContaining(message);
    }

    @Test
    void aTableIsShownInOrderWhateverTheLetterCaseOfItsName() throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:h2:mem:");
                Statement statement = database.createStatement()) {
            statement.execute("""
                    CREATE TABLE "Towns" (id INT, "name" CLOB);
                    INSERT INTO "Towns" VALUES (100, NULL), (9, '100% Ely')""");

            assertThat(TableText.linesOf(database, "towns")).containsExactly("ID   name", "9    100% Ely", "100  NULL");
            assertThatThrownBy(() -> TableText.linesOf(database, "Town")).hasMessageContaining("did you mean");
        }
    }

    private List<Message> read(String topic, String data) throws IOException {
        Files.writeString(folder.resolve("demo.yaml"), "topics: {in: " + topic + "}\nshow: out");
        Files.writeString(folder.resolve("data"), data);
        try (StandIns standIns = new StandIns()) {
            return Example.in(folder)
                    .topics()
                    .get("in")
                    .read("in", standIns.cluster().registry());
        }
    }
}
