package dev.stagecraft.stages.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.StageContext;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/**
 * Carries values between one column and an attribute of one type. They are converted here, since a database would round them
 * silently. This class serves the columns that JDBC gets right, and a subclass each of the other kinds.
 */
public class ColumnCodec {
    private static final int NANO_DIGITS = 9;

    /** A test that a column equals a value, which is bound to each of its parameters. */
    public record Condition(String sql, int parameters) {}

    final DatabaseColumn column;
    final DataType attrType;
    private final DataType columnType;
    private final Converter toColumn;
    private final Converter toAttr;

    ColumnCodec(DatabaseColumn column, DataType columnType, DataType attrType, StageContext context) {
        this.column = column;
        this.attrType = attrType;
        this.columnType = columnType;
        this.toColumn = context.converter(columnType);
        this.toAttr = context.converter(attrType);
    }

    public static ColumnCodec of(DatabaseColumn column, DataType attrType, StageContext context) {
        DataType type = requireNonNullElse(column.type(), typeInPlaceOfNone(column));
        if (column.element() != null) {
            return new ArrayCodec(column, attrType, context);
        }
        if (JsonCodec.serves(column, attrType)) {
            return new JsonCodec(column, attrType, context);
        }
        if (MySqlNumberCodec.serves(column)) {
            return new MySqlNumberCodec(column, type, attrType, context);
        }
        if (MySqlTimeCodec.serves(column)) {
            return new MySqlTimeCodec(column, type, attrType, context);
        }
        return column.javaClass() == String.class && type.getKind() == DataType.Kind.STRING
                ? new TextCodec(column, attrType, context)
                : new ColumnCodec(column, type, attrType, context);
    }

    /** H2's NUMERIC has a scale even without a precision. The database parses anything else from text. */
    private static DataType typeInPlaceOfNone(DatabaseColumn column) {
        return column.product() == Product.H2 && column.is("numeric|decimal")
                ? DataType.decimal(DataType.MAX_PRECISION, Math.min(column.scale(), DataType.MAX_PRECISION / 2))
                : DataType.STRING;
    }

    /** What a query selects for {@link #read}, given the column's quoted name. */
    public String selection(String name) {
        return name;
    }

    public Condition condition(String name) {
        return new Condition(name + " = ?", 1);
    }

    /** @throws BadValueException if the attribute's type cannot hold the value */
    public final @Nullable Object read(ResultSet row, int position) throws SQLException {
        return toAttr.convert(fetch(row, position));
    }

    @Nullable
    Object fetch(ResultSet row, int position) throws SQLException {
        // Drivers give any type as text or bytes through these, and only some through getObject.
        Object value = column.javaClass() == String.class
                ? row.getString(position)
                : column.javaClass() == byte[].class
                        ? row.getBytes(position)
                        : row.getObject(position, column.javaClass());
        return value instanceof OffsetDateTime time ? time.toInstant() : value;
    }

    /** Whether the column can hold at least some of the attribute's values. */
    boolean fits(PlanContext plan) {
        return plan.canConvert(attrType, columnType);
    }

    /**
     * The value for {@link #bind}, in one spelling for all that the column's type takes as the same.
     *
     * @throws BadValueException if the column would lose something of it
     */
    public @Nullable Object encode(Object value) {
        Object converted = toColumn.convert(value);
        // Not every driver tells a time's digits.
        if (column.product() != Product.OTHER
                && column.javaClass() != String.class
                && converted instanceof TemporalAccessor time
                && time.isSupported(ChronoField.NANO_OF_SECOND)) {
            requireDigits(time.get(ChronoField.NANO_OF_SECOND), time);
        }
        return converted;
    }

    final void requireDigits(int nanos, Object time) {
        if (nanos % (long) Math.pow(10, NANO_DIGITS - Math.min(NANO_DIGITS, column.scale())) != 0) {
            throw new BadValueException(
                    "the column holds " + column.scale() + " digits of a second, and " + time + " has more");
        }
    }

    /** An encoded value as the driver takes it. */
    Object parameter(Object encoded) {
        return encoded instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : encoded;
    }

    public final void bind(PreparedStatement statement, int position, @Nullable Object encoded) throws SQLException {
        if (column.product() == Product.POSTGRESQL && (encoded == null || encoded instanceof String)) {
            // Without a type, text takes the column's: an enum, a UUID, JSON, an array or citext.
            statement.setObject(position, encoded, Types.OTHER);
        } else if (encoded == null) {
            statement.setObject(position, null);
        } else if (column.product() == Product.ORACLE && column.is("nchar|nvarchar2")) {
            // Other text passes through the database's charset, which may lack its letters.
            statement.setNString(position, encoded.toString());
        } else {
            statement.setObject(position, parameter(encoded));
        }
    }
}
