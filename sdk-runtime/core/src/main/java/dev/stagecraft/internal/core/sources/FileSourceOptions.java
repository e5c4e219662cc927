package dev.stagecraft.internal.core.sources;

import dev.stagecraft.api.DateOrder;
import dev.stagecraft.api.DecimalMark;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.api.internal.index.Source;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.files.FileFormat;
import dev.stagecraft.internal.formats.values.TimeScale;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Files are read once, in the order of their names, and then the pipeline ends. Within a folder, names that start with a
 * dot or an underscore are left out. Events have no key.
 *
 * @param path a file, a folder or a glob, local or on HDFS
 * @param format how the files are written; by default, what the end of each name says. A name that ends in {@code .gz} is unpacked.
 * @param spec the attributes to read. Avro takes it from the first file, and change data in Avro from the last. Text gives one attribute for each line, {@code value}, unless this names another.
 * @param extraFields what to do with fields that the spec lacks
 * @param dateOrder which comes first in a date such as 01/02/2024, which is refused without it
 * @param decimalMark for numbers in text: comma reads 1.234,5 and point reads 1,234.5
 * @param base64Decimals whether text for a decimal is base64, as Kafka Connect writes it
 * @param encoding the charset of text files, such as {@code windows-1252} or {@code UTF-16}; by default UTF-8
 * @param quote what encloses a cell of CSV: {@code none}, or one character; by default the double quote
 * @param escape in CSV, the character that escapes inside quotes, or anywhere with {@code quote: none}; by default {@code none}
 * @param nullMarker in CSV, the cell without quotes that means null, such as {@code 'NULL'}, or {@code none}
 * @param table for change data, the one table to read, with or without its schema; by default all
 * @param primaryKey the attributes that tell rows apart. A table needs it. In a stream of changes, an update of one is a delete and an insert; by default GoldenGate's {@code primary_keys}.
 * @param metadata for change data, attributes to fill from fields around the row, such as {@code op_ts} or {@code source.table}
 * @param timeUnits by attribute, what its numbers count where it is a time and no schema says; by default millis, but Debezium's need it
 * @param zone the zone, such as {@code Europe/Paris}, of the times without one that are read as a {@code timestamp}; by default UTC
 * @param as whether the records are a {@code stream}, each an event of its own, or set and delete the rows of a {@code table}. By default change data is a table, and in version 1 a stream.
 * @param whenAbsent in a table, what a column is that a change did not capture and no stored row has: {@code fail} makes a bad record, or {@code null}
 * @param time each event's time, as an expression that gives a timestamp; by default the moment at which it is read
 * @param maxDisorder how far an event's time may lie before that of an earlier one in its file without being late
 */
@Source(name = "file", description = "Reads files.")
@SuppressWarnings("InvalidParam") // The word none is a value, and no misspelt zone.
public record FileSourceOptions(
        URI path,
        @Nullable FileFormat format,
        @Nullable EventSpec spec,
        @Default("warn") ExtraFields extraFields,
        @Nullable DateOrder dateOrder,
        @Nullable DecimalMark decimalMark,
        @Default("false") boolean base64Decimals,
        @Nullable String encoding,
        @Nullable String quote,
        @Nullable String escape,
        @Nullable String nullMarker,
        @Nullable String table,
        @Nullable List<String> primaryKey,
        @Nullable Map<String, String> metadata,
        @Nullable Map<String, TimeScale> timeUnits,
        @Nullable String zone,
        @Nullable ReadAs as,
        @Default("fail") WhenAbsent whenAbsent,
        @Nullable String time,
        @Default("0") Duration maxDisorder)
        implements ReadingOptions {
    public FileSourceOptions {
        ReadingOptions.zoneNamed(zone);
    }

    @Override
    public ChangeFeed.@Nullable Product product() {
        return format == null ? null : format.product();
    }
}
