package dev.stagecraft.stages.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.testkit.Harness;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class WriteH2Test extends WriteJdbcContract {
    @Override
    DataSource newDatabase() throws SQLException {
        return newH2("");
    }

    @Override
    String computed(String expression) {
        return "GENERATED ALWAYS AS (" + expression + ")";
    }

    @Test
    void aNumericWithoutAPrecisionHoldsNoFraction() throws SQLException {
        sql("CREATE TABLE items (id INT PRIMARY KEY, v NUMERIC)");
        Harness stage = start("id:int, v:double", BY_ID);
        send(stage, "{id: 1, v: 2}", "{id: 2, v: 2.5}");

        assertThat(rows(ITEMS)).containsExactly("1|2");
        assertThat(stage.skipped()).hasSize(1);
    }
}
