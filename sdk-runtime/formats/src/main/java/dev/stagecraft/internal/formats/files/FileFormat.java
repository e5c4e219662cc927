package dev.stagecraft.internal.formats.files;

import dev.stagecraft.internal.formats.changes.ChangeFeed;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a file holds its records. */
public enum FileFormat {
    /** Objects as lines, as one array, or pretty-printed one after another. */
    JSON,
    /** One object a line. */
    JSON_LINES,
    /** GoldenGate changes, laid out in any way that {@link #JSON} allows. */
    GOLDENGATE_JSON,
    /** Debezium changes, likewise. */
    DEBEZIUM_JSON,
    /** GoldenGate changes in an Avro container file. */
    GOLDENGATE_AVRO,
    /** Debezium changes, likewise. */
    DEBEZIUM_AVRO,
    /** A header and rows, with commas, semicolons, tabs or pipes. */
    CSV,
    /** One value a line. */
    TEXT,
    /** An Avro container file. */
    AVRO;

    /** Whose changes it holds, if it holds any. */
    public ChangeFeed.@Nullable Product product() {
        return ChangeFeed.Product.ofFormat(name());
    }

    public boolean isContainer() {
        return this == AVRO || this == GOLDENGATE_AVRO || this == DEBEZIUM_AVRO;
    }

    /** The format that a file's extension stands for, in any letter case, and before any {@code .gz}. */
    public static Optional<FileFormat> ofFileName(String fileName) {
        String name = Gzip.plainName(fileName);
        return switch (name.substring(Math.max(0, name.lastIndexOf('.'))).toLowerCase(Locale.ROOT)) {
            case ".json" -> Optional.of(JSON);
            case ".jsonl", ".ndjson" -> Optional.of(JSON_LINES);
            case ".csv", ".tsv" -> Optional.of(CSV);
            case ".txt" -> Optional.of(TEXT);
            case ".avro" -> Optional.of(AVRO);
            default -> Optional.empty();
        };
    }
}
