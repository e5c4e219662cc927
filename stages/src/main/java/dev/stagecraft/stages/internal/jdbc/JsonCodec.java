package dev.stagecraft.stages.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.StageContext;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** For a column of JSON. A string attribute holds its text, and any other attribute its value. */
final class JsonCodec extends ColumnCodec {
    /** A converter reads and writes JSON only for a container, so a value passes inside an array. */
    private final Converter parser;

    JsonCodec(DatabaseColumn column, DataType attrType, StageContext context) {
        super(column, DataType.STRING, attrType, context);
        this.parser = context.converter(DataType.array(DataType.JSON));
    }

    /** MariaDB's JSON is a LONGTEXT with a check, and Connector/J shows it as that. */
    static boolean serves(DatabaseColumn column, DataType attrType) {
        return column.is("jsonb?")
                || (column.product() == Product.MYSQL
                        && column.is("longtext")
                        && attrType.getKind() == DataType.Kind.JSON);
    }

    @Override
    @Nullable
    Object fetch(ResultSet row, int position) throws SQLException {
        String text = row.getString(position);
        if (text == null || attrType.getKind() == DataType.Kind.STRING) {
            return text;
        }
        List<?> values = (List<?>) requireNonNull(parser.convert("[" + text + "]"));
        if (values.size() != 1) {
            throw new BadValueException("expected one JSON value, found " + values.size());
        }
        return values.get(0);
    }

    @Override
    public @Nullable Object encode(Object value) {
        if (attrType.getKind() == DataType.Kind.STRING) {
            return super.encode(value);
        }
        String array = (String) requireNonNull(super.encode(List.of(value)));
        return array.substring(1, array.length() - 1);
    }

    /** H2 would take text for a JSON string. */
    @Override
    Object parameter(Object encoded) {
        return column.product() == Product.H2 ? encoded.toString().getBytes(UTF_8) : encoded;
    }
}
