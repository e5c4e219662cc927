package dev.stagecraft.testkit;

import dev.stagecraft.api.Format;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.internal.testkit.standins.MemoryTopic;
import java.util.Map;

/**
 * How a test writes and reads one topic. By default, input takes the formats of the source that reads it. Output is read as Avro, Protobuf or JSON Schema where the registry has its schema, and otherwise with text keys and JSON values.
 */
public final class TestTopic {
    private final MemoryTopic topic;

    TestTopic(MemoryTopic topic) {
        this.topic = topic;
    }

    /** The format of its values. */
    public TestTopic format(Format format) {
        return format((FormatChoice) format);
    }

    /** The format of its values, which may be a plugin's on the class path. */
    public TestTopic format(FormatChoice format) {
        topic.values().use(format);
        return this;
    }

    /** The format of its keys. */
    public TestTopic keyFormat(Format format) {
        return keyFormat((FormatChoice) format);
    }

    /** The format of its keys, which may be a plugin's on the class path. */
    public TestTopic keyFormat(FormatChoice format) {
        topic.keys().use(format);
        return this;
    }

    /**
     * Registers a schema, given as text, under {@code TOPIC-value}. Input is written with the latest. It is Avro, unless a
     * plugin's format was chosen first.
     */
    public TestTopic schema(String schema) {
        topic.values().register(schema, null);
        return this;
    }

    /** Like {@link #schema}, under {@code TOPIC-key}. */
    public TestTopic keySchema(String schema) {
        topic.keys().register(schema, null);
        return this;
    }

    /** Kafka's settings for the topic. Those on size, compaction and timestamps take effect. */
    public TestTopic config(Map<String, String> config) {
        topic.configure(config);
        return this;
    }
}
