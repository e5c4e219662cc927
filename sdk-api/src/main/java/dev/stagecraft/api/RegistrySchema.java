package dev.stagecraft.api;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The text of a schema as a registry holds it, with the schemas that it refers to. It is immutable. */
public final class RegistrySchema {
    private final String text;
    private final Map<String, RegistrySchema> references;
    private final @Nullable String recordName;

    private RegistrySchema(String text, Map<String, RegistrySchema> references, @Nullable String recordName) {
        this.text = text;
        this.references = references;
        this.recordName = recordName;
    }

    /** A schema whose text names its references by the map's keys. Each is registered under its name as the subject. */
    public static RegistrySchema of(String text, Map<String, RegistrySchema> references) {
        return new RegistrySchema(text, Collections.unmodifiableMap(new LinkedHashMap<>(references)), null);
    }

    /** This schema with the full name of the record that is written, which some strategies name the subject after. */
    public RegistrySchema withRecordName(String name) {
        return new RegistrySchema(text, references, name);
    }

    /** The text. */
    public String getText() {
        return text;
    }

    /** The schemas that the text refers to directly, by name. */
    public Map<String, RegistrySchema> getReferences() {
        return references;
    }

    /** The record's name, or null if none was given. */
    public @Nullable String getRecordName() {
        return recordName;
    }
}
