package dev.stagecraft.internal.core.sources;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.internal.index.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline with this source runs inside a Flink job or a Kafka Connect connector, which hands it records and takes its
 * outputs. It can be validated and tested like any other.
 *
 * @param spec the attributes to read. Only Kafka Connect can do without, by following each record's schema.
 * @param keyType the type of Kafka Connect's keys; by default {@code string}, or without a spec the type of their schema
 * @param changeData whether deletes are to be expected, so that steps for which they matter must say what to do with them
 * @param primaryKey the attributes that tell rows apart, which makes the records a table. Flink's {@code UPDATE_BEFORE} and the new row with its key are then one change.
 * @param extraFields what to do with fields that the spec lacks
 */
@Source(name = HostSource.TYPE, description = "Takes the records of a Flink job or a Kafka Connect connector.")
public record HostSourceOptions(
        @Nullable EventSpec spec,
        @Nullable DataType keyType,
        @Default("false") boolean changeData,
        @Nullable List<String> primaryKey,
        @Default("warn") ExtraFields extraFields) {}
