package dev.stagecraft.internal.core.sources;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DateOrder;
import dev.stagecraft.api.DecimalMark;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.index.BuiltInFormats;
import dev.stagecraft.api.internal.index.Source;
import dev.stagecraft.internal.core.pipeline.Durations;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.values.TimeScale;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Each message gives one event, or several or none where its format says so. A message with a null value gives a delete, or nothing in change data.
 * A pipeline that has never run starts where its setting {@code start} says.
 *
 * @param topic the topic to read
 * @param topicPattern in place of {@code topic}, a regular expression for the whole names of the topics to read, also of those
 *     that are made later. Avro then needs {@code spec} and {@code keyType}.
 * @param connection the Kafka connection, where there are several
 * @param format how values are written: json, json-lines, avro, debezium-json, debezium-avro, goldengate-json, goldengate-avro, text, int, long, bytes or a plugin's format
 * @param spec the attributes to read. JSON formats need it; Avro takes it from the registry, and the others give one attribute, {@code value}.
 * @param keyFormat how keys are written: json, avro, text, int, long, bytes or a plugin's format. Without it they are text, and are decoded only if a step reads them; with debezium-avro they are Avro if the registry has their subject.
 * @param keyType the type of JSON or Avro keys; by default {@code json}, or what the registry says
 * @param extraFields what to do with fields that the spec lacks
 * @param subject the registry subject whose latest schema is the reader's; by default {@code TOPIC-value}
 * @param schema the file of the values' schema, for messages that name none: Avro without a registry, or a plugin's format
 * @param dateOrder which comes first in a date such as 01/02/2024, which is refused without it
 * @param decimalMark for numbers in text: comma reads 1.234,5 and point reads 1,234.5
 * @param base64Decimals whether text for a decimal is base64, as Kafka Connect writes it
 * @param table for change data, the one table to read, with or without its schema; by default all
 * @param primaryKey the attributes that tell rows apart. A table needs it, unless the schemas of change data name it, or its topic holds no change data and its messages' keys do. In a stream of changes, an update of one is a delete and an insert; by default GoldenGate's {@code primary_keys}.
 * @param metadata for change data, attributes to fill from fields around the row, such as {@code op_ts} or {@code source.table}
 * @param timeUnits by attribute, what its numbers count where it is a time and no schema says; by default millis, but Debezium's need it
 * @param zone the zone, such as {@code Europe/Paris}, of the times without one that are read as a {@code timestamp}; by default UTC
 * @param tombstones what a message with a null value gives; by default {@code drop} for change data, whose deletes are messages of their own, and otherwise {@code delete}
 * @param as whether the records are a {@code stream}, each an event of its own, or set and delete the rows of a {@code table}. By default change data is a table, and in version 1 a stream.
 * @param whenAbsent in a table, what a column is that a change did not capture and no stored row has: {@code fail} makes a bad record, or {@code null}
 * @param time each event's time, as an expression that gives a timestamp; by default its message's timestamp
 * @param maxDisorder how far an event's time may lie before that of an earlier one in its partition without being late
 * @param quietAfter in place of the setting of this name: how long the source is wholly quiet before its event time goes on with the wall clock, or {@code never}
 */
@Source(name = "kafka", description = "Reads a Kafka topic, or all that match a pattern.")
public record KafkaSourceOptions(
        @Nullable String topic,
        @Nullable String topicPattern,
        @Nullable String connection,
        @Default("json") FormatChoice format,
        @Nullable EventSpec spec,
        @Nullable FormatChoice keyFormat,
        @Nullable DataType keyType,
        @Default("warn") ExtraFields extraFields,
        @Nullable String subject,
        @Nullable URI schema,
        @Nullable DateOrder dateOrder,
        @Nullable DecimalMark decimalMark,
        @Default("false") boolean base64Decimals,
        @Nullable String table,
        @Nullable List<String> primaryKey,
        @Nullable Map<String, String> metadata,
        @Nullable Map<String, TimeScale> timeUnits,
        @Nullable String zone,
        @Nullable Tombstones tombstones,
        @Nullable ReadAs as,
        @Default("fail") WhenAbsent whenAbsent,
        @Nullable String time,
        @Default("0") Duration maxDisorder,
        @Nullable String quietAfter)
        implements ReadingOptions {
    /** How a message's value is written. */
    public enum MessageFormat {
        JSON,
        JSON_LINES,
        GOLDENGATE_JSON,
        DEBEZIUM_JSON,
        GOLDENGATE_AVRO,
        DEBEZIUM_AVRO,
        AVRO,
        TEXT,
        INT,
        LONG,
        BYTES,
        PLUGIN;

        static MessageFormat of(FormatChoice format) {
            return format.getOptions().isEmpty() && BuiltInFormats.NAMES.contains(format.getName())
                    ? valueOf(format.getName().toUpperCase(Locale.ROOT).replace('-', '_'))
                    : PLUGIN;
        }

        boolean hasSchema() {
            return this == AVRO || this == DEBEZIUM_AVRO || this == GOLDENGATE_AVRO || this == PLUGIN;
        }
    }

    /** What a message with a null value gives. */
    public enum Tombstones {
        DELETE,
        DROP
    }

    public KafkaSourceOptions {
        if ((topic == null) == (topicPattern == null)) {
            throw new IllegalArgumentException("give either \"topic\" or \"topicPattern\"");
        }
        ReadingOptions.zoneNamed(zone);
        if (quietAfter != null) {
            Durations.orNever("quietAfter", quietAfter);
        }
        if ((subject != null || schema != null) && !MessageFormat.of(format).hasSchema()) {
            throw new IllegalArgumentException(
                    "a subject or a schema needs the format avro, or another that has schemas");
        }
        if (subject != null && schema != null) {
            throw new IllegalArgumentException("give either a schema or a subject");
        }
        boolean keysAreAvro = keyFormat == null && MessageFormat.of(format) == MessageFormat.DEBEZIUM_AVRO;
        if (keyType != null
                && !keysAreAvro
                && keyFormat != Format.JSON
                && (keyFormat == null || !MessageFormat.of(keyFormat).hasSchema())) {
            throw new IllegalArgumentException("keyType needs the keyFormat json or avro, or a plugin's");
        }
    }

    /** How a topic is read as a table. */
    public static KafkaSourceOptions ofTable(
            String topic,
            @Nullable String connection,
            FormatChoice format,
            @Nullable EventSpec spec,
            @Nullable FormatChoice keyFormat,
            @Nullable DataType keyType,
            @Nullable List<String> primaryKey) {
        return new KafkaSourceOptions(
                topic,
                null,
                connection,
                format,
                spec,
                keyFormat,
                keyType,
                ExtraFields.IGNORE,
                null,
                null,
                null,
                null,
                false,
                null,
                primaryKey,
                null,
                null,
                null,
                null,
                null,
                WhenAbsent.FAIL,
                null,
                Duration.ZERO,
                null);
    }

    @Override
    public ChangeFeed.@Nullable Product product() {
        return ChangeFeed.Product.ofFormat(valueFormat().name());
    }

    public MessageFormat valueFormat() {
        return MessageFormat.of(format);
    }

    public boolean dropsTombstones() {
        return tombstones == null ? isChangeData() : tombstones == Tombstones.DROP;
    }
}
