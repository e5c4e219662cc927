package dev.stagecraft.internal.core.surroundings;

import dev.stagecraft.api.FormatChoice;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;

/** A topic as a step is going to write it, for a source of the same pipeline that is planned before it exists. */
public final class PlannedTopic {
    private final TopicRequest request;
    private final boolean isCreated;
    private final Map<String, Schema> schemas = new HashMap<>();
    private final Map<String, FormatChoice> formats = new HashMap<>();

    public PlannedTopic(TopicRequest request, boolean isCreated) {
        this.request = request;
        this.isCreated = isCreated;
    }

    public TopicRequest request() {
        return request;
    }

    /** Whether the step creates it if it is missing. */
    public boolean isCreated() {
        return isCreated;
    }

    /** @param role "key" or "value" */
    public void writtenWith(String role, Schema schema) {
        schemas.put(role, schema);
    }

    public void writtenAs(String role, FormatChoice format) {
        formats.put(role, format);
    }

    public Optional<FormatChoice> formatOf(String role) {
        return Optional.ofNullable(formats.get(role));
    }

    /** Empty unless that part is Avro. */
    public Optional<Schema> schemaOf(String role) {
        return Optional.ofNullable(schemas.get(role));
    }
}
