package dev.stagecraft.internal.cli.convert;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.formats.files.FileFormat;
import dev.stagecraft.internal.formats.files.Gzip;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The formats that the commands take, as users spell them. */
public enum DataFormat {
    JSON(FileFormat.JSON),
    JSONL(FileFormat.JSON_LINES),
    CSV(FileFormat.CSV),
    TSV(FileFormat.CSV),
    AVRO(FileFormat.AVRO);

    /** The name that stands for standard input or output. */
    public static final String STANDARD_STREAM = "-";

    private final FileFormat fileFormat;

    DataFormat(FileFormat fileFormat) {
        this.fileFormat = fileFormat;
    }

    /** The stated format, or else the one that the name ends in. */
    public static DataFormat of(@Nullable DataFormat stated, String name, String option) {
        if (stated != null) {
            return stated;
        }
        if (Gzip.plainName(name).toLowerCase(Locale.ROOT).endsWith(".tsv")) {
            return TSV;
        }
        return FileFormat.ofFileName(name)
                .flatMap(named -> Arrays.stream(values())
                        .filter(format -> format.fileFormat == named)
                        .findFirst())
                .orElseThrow(() -> new ConfigurationException(
                        "cannot tell the format of \"%s\" from its name; give %s json, jsonl, csv, tsv or avro"
                                .formatted(name, option)));
    }

    FileFormat fileFormat() {
        return fileFormat;
    }

    boolean isTable() {
        return fileFormat == FileFormat.CSV;
    }
}
