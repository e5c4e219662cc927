package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.DataType;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides the type of a column's values from what its driver says of it. */
record ColumnTypes(
        Product product, String name, int sqlType, String typeName, int precision, int scale, boolean signed) {
    private static final DataType UNSIGNED_LONG = DataType.decimal(20, 0);
    private static final Pattern H2_ARRAY = Pattern.compile("(.+) ARRAY(?:\\[\\d+])?", Pattern.DOTALL);
    private static final Pattern SIZE = Pattern.compile("\\((\\d+)(?:, ?(\\d+))?\\)");

    /** In small letters, without a schema or parameters. */
    static String bare(String typeName) {
        return typeName.toLowerCase(Locale.ROOT)
                .replaceFirst("^\".*\"\\.\"(.*)\"$", "$1")
                .replaceFirst("(?s)\\(.*\\)", "");
    }

    DatabaseColumn column() {
        if (sqlType == Types.ARRAY) {
            return array();
        }
        return product == Product.MYSQL ? ofMySql() : byName();
    }

    /** Where the driver's type code would mislead. */
    private DatabaseColumn byName() {
        return switch (bare(typeName)) {
            case "timestamptz" -> as(OffsetDateTime.class, DataType.TIMESTAMP);
            case "uuid", "timetz", "money", "bit" -> as(String.class, DataType.STRING);
            case "decfloat" -> as(BigDecimal.class, null);
            default -> byCode();
        };
    }

    private DatabaseColumn byCode() {
        return switch (sqlType) {
            case Types.BOOLEAN, Types.BIT -> as(Boolean.class, DataType.BOOLEAN);
            case Types.TINYINT, Types.SMALLINT -> as(Integer.class, DataType.INT);
            case Types.INTEGER -> signed ? as(Integer.class, DataType.INT) : as(Long.class, DataType.LONG);
            case Types.BIGINT -> as(Long.class, DataType.LONG);
            case Types.REAL -> as(Float.class, DataType.FLOAT);
            case Types.FLOAT, Types.DOUBLE -> as(Double.class, DataType.DOUBLE);
            case Types.NUMERIC, Types.DECIMAL -> as(BigDecimal.class, decimal());
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> as(byte[].class, DataType.BYTES);
            case Types.DATE -> as(LocalDate.class, DataType.DATE);
            case Types.TIME -> as(LocalTime.class, DataType.TIME);
            case Types.TIMESTAMP -> as(LocalDateTime.class, DataType.LOCAL_TIMESTAMP);
            case Types.TIMESTAMP_WITH_TIMEZONE -> as(OffsetDateTime.class, DataType.TIMESTAMP);
            case Types.STRUCT, Types.JAVA_OBJECT -> as(String.class, null);
            default -> as(String.class, DataType.STRING);
        };
    }

    /** Connector/J calls a TINYINT(1) a BIT, and gives a time's digits of a second only as part of its width. */
    private DatabaseColumn ofMySql() {
        return switch (bare(typeName)) {
            case "bit" ->
                precision <= 1
                        ? as(Boolean.class, DataType.BOOLEAN)
                        : precision < Long.SIZE ? as(Long.class, DataType.LONG) : as(BigDecimal.class, UNSIGNED_LONG);
            case "bigint unsigned" -> as(BigDecimal.class, UNSIGNED_LONG);
            case "year" -> as(Integer.class, DataType.INT);
            case "time" -> withFractionAfter("-838:59:59.").byCode();
            case "datetime" -> withFractionAfter("2000-01-01 00:00:00.").byCode();
            case "timestamp" -> withFractionAfter("2000-01-01 00:00:00.").as(OffsetDateTime.class, DataType.TIMESTAMP);
            default -> byCode();
        };
    }

    private ColumnTypes withFractionAfter(String widest) {
        int digits = Math.min(6, Math.max(scale, precision - widest.length()));
        return new ColumnTypes(product, name, sqlType, typeName, precision, digits, signed);
    }

    private DatabaseColumn array() {
        ColumnTypes held = elements();
        if (held == null) {
            return as(String.class, null);
        }
        DatabaseColumn element = held.column();
        DataType type = element.type() == null ? null : DataType.array(element.type());
        return new DatabaseColumn(product, name, sqlType, typeName, precision, scale, Array.class, type, element);
    }

    /** JDBC describes an array's elements only once there is a value, so they are told from the name of its type. */
    private @Nullable ColumnTypes elements() {
        if (product == Product.POSTGRESQL) {
            String element = bare(typeName).replaceFirst("^_", "");
            return new ColumnTypes(product, name, codeOf(element), element, precision, scale, true);
        }
        Matcher array = H2_ARRAY.matcher(typeName);
        if (product != Product.H2 || !array.matches()) {
            return null;
        }
        String element = array.group(1);
        int code = H2_ARRAY.matcher(element).matches() ? Types.ARRAY : codeOf(bare(element));
        Matcher size = SIZE.matcher(element);
        boolean sized = size.find();
        int first = sized ? Integer.parseInt(size.group(1)) : 0;
        int digits = switch (code) {
            case Types.TIME -> first;
            case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> sized ? first : 6;
            default -> sized && size.group(2) != null ? Integer.parseInt(size.group(2)) : 0;
        };
        return new ColumnTypes(product, name, code, element, first, digits, true);
    }

    /** PostgreSQL's names, and H2's. */
    private static int codeOf(String bareName) {
        return switch (bareName) {
            case "bool", "boolean" -> Types.BOOLEAN;
            case "int2", "int4", "tinyint", "smallint", "integer" -> Types.INTEGER;
            case "int8", "oid", "bigint" -> Types.BIGINT;
            case "float4", "real" -> Types.REAL;
            case "float8", "float", "double precision" -> Types.DOUBLE;
            case "numeric", "decimal" -> Types.NUMERIC;
            case "bytea", "binary", "binary varying" -> Types.VARBINARY;
            case "date" -> Types.DATE;
            case "time" -> Types.TIME;
            case "timestamp" -> Types.TIMESTAMP;
            case "timestamptz", "timestamp with time zone" -> Types.TIMESTAMP_WITH_TIMEZONE;
            default -> Types.OTHER;
        };
    }

    private @Nullable DataType decimal() {
        boolean declared = precision > 0 && precision <= DataType.MAX_PRECISION && scale >= 0 && scale <= precision;
        return declared ? DataType.decimal(precision, scale) : null;
    }

    private DatabaseColumn as(Class<?> javaClass, @Nullable DataType type) {
        return new DatabaseColumn(product, name, sqlType, typeName, precision, scale, javaClass, type, null);
    }
}
