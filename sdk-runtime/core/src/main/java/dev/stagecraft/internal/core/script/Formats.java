package dev.stagecraft.internal.core.script;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.index.BuiltInFormats;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * How a topic's messages are written, by the names of {@code write-kafka}'s formats.
 *
 * @param key empty for the format of its type
 */
record Formats(String key, String value) {
    /** ksqlDB's word for a plain value. */
    static final String PLAIN = "kafka";

    static final Formats DEFAULT = new Formats("", "json");
    private static final Map<String, String> KNOWN = Map.of(
            "json",
            "json",
            "avro",
            "avro",
            "kafka",
            PLAIN,
            "none",
            PLAIN,
            "string",
            "text",
            "int",
            "int",
            "long",
            "long",
            "bytes",
            "bytes",
            "json_sr",
            "json-schema");
    private static final Set<String> CHANGE_DATA =
            Set.of("debezium-json", "debezium-avro", "goldengate-json", "goldengate-avro");

    /** What is made of an input is written as that is, if that can be written. */
    static Formats of(ScriptInput input) {
        String key = input.option("keyFormat");
        String value = input.option("format");
        return new Formats(
                holdsAnyType(key) ? key : "", input.source().equals("kafka") && hasSchema(value) ? value : "json");
    }

    /** Of a topic that is declared, and so has to get messages that it can read again. */
    static Formats declaredBy(ScriptInput topic) {
        String format = topic.option("format");
        if (!topic.source().equals("kafka") || isChangeData(format)) {
            throw ProblemsException.at(topic.location(), "nothing can be inserted into a file, or into change data");
        }
        return new Formats(topic.option("keyFormat"), format);
    }

    /** Whether the messages may tell their own type: Avro, or a plugin's format. */
    static boolean hasSchema(String format) {
        return format.equals("avro")
                || (isName(format) && !format.equals(PLAIN) && !BuiltInFormats.NAMES.contains(format));
    }

    static boolean holdsAnyType(String format) {
        return format.equals("json") || hasSchema(format);
    }

    private static boolean isName(String format) {
        return format.matches("[a-z][a-z0-9_-]*");
    }

    static boolean isChangeData(String format) {
        return CHANGE_DATA.contains(format);
    }

    /** From ksqlDB's or Lenses' word for it. Any other name may be a plugin's, which only the planner knows. */
    static String named(Node.Scalar word) {
        String name = word.text().toLowerCase(Locale.ROOT);
        if (!isName(name) && !name.contains("${")) {
            throw ProblemsException.at(
                    word.location(),
                    "there is no format " + word.text()
                            + " here; there are JSON, AVRO, PROTOBUF, JSON_SR, KAFKA, STRING, INT, LONG, BYTES, those of change data and those of plugins");
        }
        return KNOWN.getOrDefault(name, name);
    }

    /** ksqlDB's plain format for a column's type. */
    static String plainFor(DataType type, Location location) {
        return switch (type.getKind()) {
            case STRING -> "text";
            case INT, LONG, BYTES -> type.getKind().name().toLowerCase(Locale.ROOT);
            default ->
                throw ProblemsException.at(
                        location, "the format KAFKA holds one STRING, INT, BIGINT or BYTES here, and this is " + type);
        };
    }

    Formats withKey(String format) {
        return new Formats(format.equals(PLAIN) ? "" : format, value);
    }

    Formats withValue(String format) {
        return new Formats(key, format.equals(PLAIN) ? "text" : format);
    }
}
