package dev.stagecraft.internal.core.codecs;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Where a step uses a format: on the keys or the values of one topic.
 *
 * @param role "key" or "value"
 * @param subject the one that the step names
 */
public record FormatUse(
        String topic,
        String role,
        @Nullable URI schemaFile,
        @Nullable String subject,
        UndeclaredFields undeclared,
        Cluster cluster) {
    /** For a writer that stands in for the topic's producers: it keeps to the subject's latest schema, if there is one. */
    public FormatUse asRegistered() {
        if (schemaFile != null || subject != null) {
            return this;
        }
        try {
            String own = cluster.registry().subjectOf(topic, role, null);
            return cluster.registry().store().latest(own).isEmpty()
                    ? this
                    : new FormatUse(topic, role, null, own, undeclared, cluster);
        } catch (ConfigurationException noRegistry) {
            // A format that needs one will say so.
            return this;
        }
    }
}
