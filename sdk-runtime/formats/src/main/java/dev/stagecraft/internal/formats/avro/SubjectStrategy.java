package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.ConfigurationException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** How the subject of a schema is named. */
public enum SubjectStrategy {
    TOPIC("TopicNameStrategy"),
    RECORD("RecordNameStrategy"),
    TOPIC_RECORD("TopicRecordNameStrategy"),
    /** The registry says which subject a topic has. */
    ASSOCIATED("AssociatedNameStrategy");

    private final String className;

    SubjectStrategy(String className) {
        this.className = className;
    }

    /** The strategy that one of Confluent's classes stands for, with or without its package. */
    public static SubjectStrategy named(String setting, String name) {
        for (SubjectStrategy strategy : values()) {
            if (name.equals(strategy.className)
                    || name.equals("io.confluent.kafka.serializers.subject." + strategy.className)) {
                return strategy;
            }
        }
        throw new ConfigurationException(setting
                + ": expected TopicNameStrategy, RecordNameStrategy, TopicRecordNameStrategy or AssociatedNameStrategy, found "
                + name);
    }

    public boolean namesRecords() {
        return this == RECORD || this == TOPIC_RECORD;
    }

    /**
     * @param role "key" or "value"
     * @param schema null for a reader, which has none yet and gets the topic's subject
     */
    public String subjectOf(String topic, String role, @Nullable Schema schema) {
        if (!namesRecords() || schema == null) {
            return topic + "-" + role;
        }
        if (schema.getType() != Schema.Type.RECORD) {
            throw new ConfigurationException("%s.subject.name.strategy=%s needs a record, but the %s of %s is %s"
                    .formatted(role, className, role, topic, schema.getType().getName()));
        }
        return subjectOfRecord(topic, role, schema.getFullName());
    }

    /** For a writer, whose format may give its records no name. */
    public String subjectOfRecord(String topic, String role, @Nullable String recordName) {
        if (!namesRecords()) {
            return topic + "-" + role;
        }
        if (recordName == null) {
            throw new ConfigurationException(
                    "%s.subject.name.strategy=%s needs a named record, but the %s of %s has no name"
                            .formatted(role, className, role, topic));
        }
        return this == RECORD ? recordName : topic + "-" + recordName;
    }
}
