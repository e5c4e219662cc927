package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.DatabaseErrors;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * Asks the database about text as if a column held it, and reads no row. {@code COALESCE(MAX(column), ?)} over no rows is the
 * parameter with the column's type and collation, also where the column is a query's and no catalog describes it.
 */
public final class ColumnProbe {
    /** Prepares a statement with its step's timeouts. */
    public interface Statements {
        PreparedStatement prepare(Connection connection, String sql) throws SQLException;
    }

    record Pair(String one, String other) {}

    private final DataSource database;
    private final Statements statements;
    private final ColumnCodec codec;
    private final String asColumn;
    private final String noRows;

    /** @param name the column's name, quoted */
    public ColumnProbe(DataSource database, Statements statements, String from, String name, ColumnCodec codec) {
        this.database = database;
        this.statements = statements;
        this.codec = codec;
        this.asColumn = "COALESCE(MAX(" + name + "), ?)";
        this.noRows = " FROM " + from + " WHERE 1 = 0";
    }

    DatabaseColumn column() {
        return codec.column;
    }

    /** Whether the two of each pair are equal. A pair that the column's charset lacks is left out. */
    Map<Pair, Boolean> compare(List<Pair> pairs) throws SQLException {
        Map<Pair, Boolean> answers = new HashMap<>();
        try (Connection connection = database.getConnection();
                PreparedStatement query = statements.prepare(
                        connection, "SELECT CASE WHEN " + asColumn + " = ? THEN 1 ELSE 0 END" + noRows)) {
            for (Pair pair : pairs) {
                ask(query, List.of(pair.one(), pair.other()), 1)
                        .ifPresent(answer -> answers.put(pair, answer.get(0).equals("1")));
            }
        }
        return answers;
    }

    /** MySQL's sort keys, in hexadecimal; none if the column's charset lacks one of the characters. */
    Optional<List<String>> weigh(List<String> characters) throws SQLException {
        String weights =
                String.join(", ", Collections.nCopies(characters.size(), "HEX(WEIGHT_STRING(" + asColumn + "))"));
        try (Connection connection = database.getConnection();
                PreparedStatement query = statements.prepare(connection, "SELECT " + weights + noRows)) {
            return ask(query, characters, characters.size());
        }
    }

    private Optional<List<String>> ask(PreparedStatement query, List<String> texts, int columns) throws SQLException {
        for (int i = 0; i < texts.size(); i++) {
            codec.bind(query, i + 1, texts.get(i));
        }
        try (ResultSet result = query.executeQuery()) {
            result.next();
            List<String> answers = new ArrayList<>();
            for (int i = 1; i <= columns; i++) {
                answers.add(String.valueOf(result.getString(i)));
            }
            return Optional.of(answers);
        } catch (SQLException e) {
            if (DatabaseErrors.blamesData(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
