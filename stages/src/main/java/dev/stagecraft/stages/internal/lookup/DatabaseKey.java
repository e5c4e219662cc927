package dev.stagecraft.stages.internal.lookup;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.jdbc.ColumnCodec;
import dev.stagecraft.stages.internal.jdbc.ColumnProbe;
import dev.stagecraft.stages.internal.jdbc.DatabaseColumn;
import dev.stagecraft.stages.internal.jdbc.KeyEquality;
import dev.stagecraft.stages.internal.jdbc.SqlNames;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;

/** The columns that a lookup matches in a database. A key is encoded alike for a query and for preloaded rows, so both agree. */
final class DatabaseKey {
    private record Part(String name, String quoted, ColumnCodec codec, ColumnCodec.Condition condition) {}

    private final List<Part> parts = new ArrayList<>();

    DatabaseKey(EventSpec spec, Function<String, DatabaseColumn> columns, SqlNames names, StageContext context) {
        for (AttrSpec attr : spec.getAttrs()) {
            DatabaseColumn column = columns.apply(attr.getName());
            // Text that is declared a number is compared as one, by the database too, so that 007 is 7.
            boolean asDeclared = column.type() == null || column.isText();
            ColumnCodec codec =
                    ColumnCodec.of(asDeclared ? column.withType(attr.getType()) : column, attr.getType(), context);
            String quoted = names.exact(attr.getName());
            parts.add(new Part(attr.getName(), quoted, codec, codec.condition(quoted)));
        }
    }

    String where() {
        return parts.stream().map(part -> part.condition().sql()).collect(joining(" AND ", " WHERE ", ""));
    }

    /** None for a key that no row can have. */
    Optional<List<Object>> encode(Struct key) {
        List<Object> values = new ArrayList<>(parts.size());
        for (Part part : parts) {
            Object value = key.get(values.size());
            try {
                value = value == null ? null : part.codec().encode(value);
            } catch (BadValueException e) {
                return Optional.empty();
            }
            if (value == null) {
                return Optional.empty();
            }
            values.add(value);
        }
        return Optional.of(values);
    }

    void bind(PreparedStatement statement, List<?> encoded) throws SQLException {
        int parameter = 1;
        for (int i = 0; i < parts.size(); i++) {
            for (int use = 0; use < parts.get(i).condition().parameters(); use++) {
                parts.get(i).codec().bind(statement, parameter++, encoded.get(i));
            }
        }
    }

    /**
     * See {@link ReferenceTable#identities}.
     *
     * @throws ConfigurationException if only the database can compare a column
     */
    Function<Struct, Optional<Object>> identities(DataSource database, ColumnProbe.Statements statements, String from)
            throws SQLException {
        List<KeyEquality> equalities = new ArrayList<>();
        for (Part part : parts) {
            KeyEquality equality =
                    KeyEquality.of(new ColumnProbe(database, statements, from, part.quoted(), part.codec()));
            if (equality.obstacle().isPresent()) {
                throw new ConfigurationException(
                        ("preloaded rows could match otherwise than the database does in the column \"%s\", since %s\n"
                                        + "leave out \"preload\", or give a \"query\" that selects the column as text with a binary collation")
                                .formatted(part.name(), equality.obstacle().get()));
            }
            equalities.add(equality);
        }
        return key -> encode(key).map(values -> {
            for (int i = 0; i < values.size(); i++) {
                values.set(i, equalities.get(i).identityOf(values.get(i)));
            }
            return values.size() == 1 ? values.get(0) : values;
        });
    }
}
