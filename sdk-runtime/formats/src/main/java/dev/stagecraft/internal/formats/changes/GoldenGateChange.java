package dev.stagecraft.internal.formats.changes;

import dev.stagecraft.internal.formats.values.Mismatch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What has been found in one of GoldenGate's messages. */
final class GoldenGateChange {
    static final String OPERATION = "op_type";
    static final String BEFORE = "before";
    static final String AFTER = "after";
    static final String ADD_OPERATION = "add ${optype[op_type]} to the handler's metaColumnsTemplate";

    /** Ends the name of the field that says whether a null stands for a column that was not captured. */
    static final String MISSING_FLAG = "_isMissing";

    /** What stands beside the columns in the row model. */
    static final Set<String> METADATA_FIELDS =
            Set.of(OPERATION, "table", "qual_table", "op_ts", "current_ts", "pos", "primary_keys", "tokens");

    enum Operation {
        INSERT,
        UPDATE,
        DELETE,
        TRUNCATE,
        NONE;

        static Operation of(@Nullable Object code) {
            return switch (code instanceof String text ? text.toUpperCase(Locale.ROOT) : "") {
                case "I", "INSERT" -> INSERT;
                case "U", "UPDATE", "UPSERT" -> UPDATE;
                case "D", "DELETE" -> DELETE;
                case "T", "TRUNCATE" -> TRUNCATE;
                case "DDL", "METADATA" -> NONE;
                default ->
                    throw Mismatch.of("I, U, D, T, INSERT, UPDATE, UPSERT, DELETE or TRUNCATE", code)
                            .inField(OPERATION);
            };
        }
    }

    /** All but the images. */
    final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    @Nullable
    Operation operation;

    @Nullable
    Object @Nullable [] before;

    @Nullable
    Object @Nullable [] after;

    boolean hasBefore;
    boolean hasAfter;

    private final ChangeOptions options;

    GoldenGateChange(ChangeOptions options) {
        this.options = options;
    }

    boolean hasImages() {
        return hasBefore || hasAfter;
    }

    boolean needsBefore() {
        return operation == Operation.DELETE
                || (operation == Operation.UPDATE && !keyColumns().isEmpty());
    }

    boolean needsAfter() {
        return operation == Operation.INSERT || operation == Operation.UPDATE;
    }

    List<?> keyColumns() {
        return options.primaryKey().isEmpty() && fields.get("primary_keys") instanceof List<?> given
                ? given
                : options.primaryKey();
    }

    @Nullable
    String table() {
        return fields.getOrDefault("qual_table", fields.get("table")) instanceof String name ? name : null;
    }
}
