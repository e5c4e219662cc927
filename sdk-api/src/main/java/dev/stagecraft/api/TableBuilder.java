package dev.stagecraft.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes a {@link Table}. Null stands for the default everywhere. The host implements this interface, and it may
 * grow.
 */
public interface TableBuilder {
    /** The Kafka connection's name, where a pipeline that reads files has several. */
    TableBuilder connection(@Nullable String name);

    /** The values' format. By default, JSON. */
    default TableBuilder format(@Nullable Format format) {
        return format((FormatChoice) format);
    }

    /** The same, for any format of the source {@code kafka}. Change data gives each key's latest row. */
    TableBuilder format(@Nullable FormatChoice format);

    /** The columns. JSON needs them; Avro takes them from the registry, and the others have one, {@code value}. */
    TableBuilder spec(@Nullable EventSpec spec);

    /** The keys' format. By default, text. */
    default TableBuilder keyFormat(@Nullable Format format) {
        return keyFormat((FormatChoice) format);
    }

    /** The same, for a format that may be a plugin's. */
    TableBuilder keyFormat(@Nullable FormatChoice format);

    /** The type of JSON or Avro keys. By default {@code json}, or what the registry says. */
    TableBuilder keyType(@Nullable DataType type);

    /** The columns that tell the rows of change data apart, and that they are then found by. By default, what the schemas say. */
    TableBuilder primaryKey(@Nullable List<String> columns);

    /**
     * Declares the table, which {@link ProcessorContext#table} then gives at work.
     *
     * @return the table, for its types; null after its problems were reported
     */
    @Nullable
    Table build();
}
