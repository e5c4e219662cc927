package dev.stagecraft.stages.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.StageContext;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * For a native array. In H2 an array of arrays has a type of its own. In PostgreSQL any array can have more dimensions, which
 * its type does not tell, so the attribute's type or the value does.
 */
final class ArrayCodec extends ColumnCodec {
    /** In the rows of {@link Array#getResultSet}, after the index. */
    private static final int VALUE = 2;

    private final boolean postgres;
    private final ColumnCodec element;
    private final Converter toList;

    /** Whether an array within a value is a further dimension, rather than an element. */
    private final boolean hasDimensions;

    ArrayCodec(DatabaseColumn column, DataType attrType, StageContext context) {
        super(column, DataType.STRING, attrType, context);
        DatabaseColumn held = requireNonNull(column.element());
        this.postgres = column.product() == Product.POSTGRESQL;
        this.hasDimensions = postgres && !held.is("jsonb?");
        DataType inner = elementOf(attrType);
        while (hasDimensions && inner.getKind() == DataType.Kind.ARRAY) {
            inner = inner.getElement();
        }
        this.element = ColumnCodec.of(held, inner, context);
        this.toList = context.converter(DataType.array(DataType.JSON));
    }

    private static DataType elementOf(DataType type) {
        return type.getKind() == DataType.Kind.ARRAY ? type.getElement() : DataType.JSON;
    }

    private boolean isAttrText() {
        return attrType.getKind() == DataType.Kind.STRING;
    }

    /** The driver's own text changes once it moves to the binary protocol. */
    @Override
    public String selection(String name) {
        return postgres && isAttrText() ? "CAST(" + name + " AS text)" : name;
    }

    @Override
    @Nullable
    Object fetch(ResultSet row, int position) throws SQLException {
        return isAttrText() ? row.getString(position) : listOf(row.getArray(position), elementOf(attrType));
    }

    private @Nullable List<@Nullable Object> listOf(@Nullable Array array, DataType expected) throws SQLException {
        if (array == null) {
            return null;
        }
        List<@Nullable Object> values = new ArrayList<>();
        try (ResultSet rows = array.getResultSet()) {
            boolean deeper = postgres && rows.getMetaData().getColumnType(VALUE) == Types.ARRAY;
            if (deeper && expected.getKind() != DataType.Kind.ARRAY && expected.getKind() != DataType.Kind.JSON) {
                throw new BadValueException("the array has more dimensions than " + attrType
                        + "; declare its type in \"spec\", such as array<" + attrType + ">");
            }
            while (rows.next()) {
                try {
                    values.add(deeper ? listOf(rows.getArray(VALUE), elementOf(expected)) : element.read(rows, VALUE));
                } catch (BadValueException e) {
                    throw e.inElement(values.size());
                }
            }
        }
        return values;
    }

    @Override
    boolean fits(PlanContext plan) {
        return attrType.getKind() == DataType.Kind.ARRAY
                ? element.fits(plan)
                : isAttrText() || attrType.getKind() == DataType.Kind.JSON;
    }

    @Override
    public @Nullable Object encode(Object value) {
        if (postgres && isAttrText()) {
            return value;
        }
        List<?> values = value instanceof List<?> list ? list : (List<?>) toList.convert(value);
        if (values == null) {
            return null;
        }
        List<@Nullable Object> encoded = encodeEach(values);
        return postgres
                ? PostgresArrays.literalOf(encoded)
                : encoded.stream()
                        .map(item -> item == null ? null : element.parameter(item))
                        .toArray();
    }

    private List<@Nullable Object> encodeEach(List<?> values) {
        List<@Nullable Object> encoded = new ArrayList<>();
        for (Object item : values) {
            try {
                if (hasDimensions && item instanceof List<?> deeper) {
                    encoded.add(encodeEach(deeper));
                } else {
                    encoded.add(item == null ? null : element.encode(item));
                }
            } catch (BadValueException e) {
                throw e.inElement(encoded.size());
            }
        }
        return encoded;
    }
}
