package dev.stagecraft.stages.internal.lookup;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TextStyle;
import java.net.URI;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A file or a database, whose rows the lookup reads itself. */
interface ReferenceTable extends Columns {
    static ReferenceTable of(StageContext context, Lookup.Options options) throws SQLException {
        URI file = options.file();
        return file != null
                ? new FileTable(
                        context.resources(),
                        file,
                        requireNonNull(options.spec()),
                        TextStyle.PLAIN
                                .withEncoding(options.encoding())
                                .withDateOrder(options.dateOrder())
                                .withDecimalMark(options.decimalMark())
                                .withCsvSyntax(options.quote(), options.escape(), options.nullMarker()))
                : DatabaseTable.describe(context, options);
    }

    /** Shows before the run that the rows can be had. */
    void check(JoinLayout layout) throws SQLException;

    /** Gives keys that match the same rows one identity, and none to a key that can match no row. Not for use within a scan. */
    default Function<Struct, Optional<Object>> identities(JoinLayout layout) throws SQLException {
        return Optional::of;
    }

    /** Hands over every row, as {@link JoinLayout#rowSpec()} has it, in any order. */
    void scan(JoinLayout layout, Consumer<Struct> receiver) throws SQLException;
}
