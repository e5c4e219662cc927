package dev.stagecraft.internal.cli.display;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.internal.names.Names;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Shows a table of the sandbox's database in aligned columns. */
public final class TableText {
    private TableText() {}

    /** The column names, and then the rows in the order of their values. The name is matched in any letter case. */
    public static List<String> linesOf(Connection database, String table) throws SQLException {
        List<String> tables = new ArrayList<>();
        try (ResultSet found = database.getMetaData().getTables(null, database.getSchema(), null, null)) {
            while (found.next()) {
                tables.add(found.getString("TABLE_NAME"));
            }
        }
        try (Statement statement = database.createStatement()) {
            String all =
                    "SELECT * FROM \"" + Names.resolve("table", table, tables).replace("\"", "\"\"") + '"';
            List<String> names = new ArrayList<>();
            try (ResultSet none = statement.executeQuery(all + " LIMIT 0")) {
                for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
                    names.add(none.getMetaData().getColumnLabel(i));
                }
            }
            String order = IntStream.rangeClosed(1, names.size())
                    .mapToObj(Integer::toString)
                    .collect(joining(", "));
            List<List<String>> rows = new ArrayList<>(List.of(names));
            try (ResultSet found = statement.executeQuery(all + " ORDER BY " + order)) {
                while (found.next()) {
                    List<String> row = new ArrayList<>();
                    for (int i = 1; i <= names.size(); i++) {
                        row.add(requireNonNullElse(found.getString(i), "NULL"));
                    }
                    rows.add(row);
                }
            }
            return aligned(rows);
        }
    }

    static List<String> aligned(List<List<String>> rows) {
        String layout = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(joining("  "));
        return rows.stream()
                .map(row -> layout.formatted(row.toArray()).stripTrailing())
                .toList();
    }
}
