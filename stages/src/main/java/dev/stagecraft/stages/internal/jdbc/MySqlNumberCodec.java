package dev.stagecraft.stages.internal.jdbc;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.StageContext;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * For the numbers of MySQL and MariaDB. Each is selected as a sum, so that no driver turns a TINYINT(1) of 5 into true or a
 * YEAR into a date, and the server does not cut a FLOAT to six digits.
 */
final class MySqlNumberCodec extends ColumnCodec {
    private static final int FIRST_YEAR = 1901;

    private final boolean floating;
    private final boolean bits;
    private final boolean year;

    MySqlNumberCodec(DatabaseColumn column, DataType type, DataType attrType, StageContext context) {
        super(column, type.getKind() == DataType.Kind.BOOLEAN ? DataType.INT : type, attrType, context);
        this.floating = column.javaClass() == Float.class || column.javaClass() == Double.class;
        this.bits = column.is("bit") && column.precision() > 1;
        this.year = column.is("year");
    }

    static boolean serves(DatabaseColumn column) {
        return column.product() == Product.MYSQL
                && (column.javaClass() == Boolean.class || Number.class.isAssignableFrom(column.javaClass()));
    }

    @Override
    public String selection(String name) {
        return bits ? "CAST(" + name + " AS UNSIGNED)" : name + (floating ? " + 0e0" : " + 0");
    }

    @Override
    @Nullable
    Object fetch(ResultSet row, int position) throws SQLException {
        if (floating) {
            Double number = row.getObject(position, Double.class);
            return number != null && column.javaClass() == Float.class ? (Object) number.floatValue() : number;
        }
        BigDecimal number = row.getBigDecimal(position);
        if (number == null || attrType.getKind() != DataType.Kind.BOOLEAN) {
            return number;
        }
        if (number.signum() != 0 && number.compareTo(BigDecimal.ONE) != 0) {
            throw new BadValueException(
                    "expected 0 or 1 for a boolean, found %s; to read the number, declare spec: \"%s:int\""
                            .formatted(number, column.name()));
        }
        return number.signum() != 0;
    }

    /** Text such as 101 could be bits or a number. */
    @Override
    boolean fits(PlanContext plan) {
        return attrType.getKind() == DataType.Kind.BOOLEAN
                ? !floating && !year
                : super.fits(plan) && !(bits && attrType.getKind() == DataType.Kind.STRING);
    }

    @Override
    public @Nullable Object encode(Object value) {
        Number number = (Number) super.encode(value instanceof Boolean flag ? (Object) (flag ? 1 : 0) : value);
        if (number == null) {
            return null;
        }
        if (floating && !Double.isFinite(number.doubleValue())) {
            throw new BadValueException("the database has no " + number);
        }
        if (bits && number.doubleValue() < 0) {
            throw new BadValueException("a BIT column holds no negative number, found " + number);
        }
        if (year && number.intValue() != 0 && number.intValue() < FIRST_YEAR) {
            throw new BadValueException("a YEAR is 0, or from 1901 to 2155, found " + number);
        }
        // A FLOAT is compared as a double, where the text 0.1 is another number than the float 0.1.
        return floating ? (Object) number.doubleValue() : number;
    }
}
