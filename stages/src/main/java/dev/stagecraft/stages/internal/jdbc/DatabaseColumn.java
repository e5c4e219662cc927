package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.DataType;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of a result, as its driver describes it.
 *
 * @param scale for a time, its digits of a second
 * @param javaClass what the driver is asked for
 * @param type null where the user has to say, as for a number without a precision
 * @param element what an array holds; null for any other column
 */
public record DatabaseColumn(
        Product product,
        String name,
        int sqlType,
        String typeName,
        int precision,
        int scale,
        Class<?> javaClass,
        @Nullable DataType type,
        @Nullable DatabaseColumn element) {
    private static final Set<Integer> TEXT =
            Set.of(Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR);

    /** Every column of a result, in order. */
    public static List<DatabaseColumn> allOf(ResultSet result, DatabaseMetaData database) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        Product product = Product.of(database);
        List<DatabaseColumn> all = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            all.add(new ColumnTypes(
                            product,
                            columns.getColumnLabel(i),
                            columns.getColumnType(i),
                            columns.getColumnTypeName(i),
                            columns.getPrecision(i),
                            columns.getScale(i),
                            columns.isSigned(i))
                    .column());
        }
        return all;
    }

    /** The same column, for values that go to the database as this type and are converted there. */
    public DatabaseColumn withType(DataType other) {
        return new DatabaseColumn(product, name, sqlType, typeName, precision, scale, javaClass, other, element);
    }

    /** Whether it holds characters, and no value of another type that is only shown as text. */
    public boolean isText() {
        return product == Product.POSTGRESQL
                ? is("text|varchar|bpchar|char|name|citext")
                : TEXT.contains(sqlType) && !is("json");
    }

    /** Whether the database fills its values up with spaces. */
    boolean isPadded() {
        return sqlType == Types.CHAR || sqlType == Types.NCHAR;
    }

    /** MySQL's drivers show an enum as CHAR, and it is compared as such. */
    boolean isEnum() {
        return product == Product.POSTGRESQL
                ? sqlType == Types.VARCHAR && !isText()
                : product == Product.H2 && is("enum");
    }

    /** Whether the type's bare name matches a pattern in small letters. */
    boolean is(String names) {
        return ColumnTypes.bare(typeName).matches(names);
    }
}
