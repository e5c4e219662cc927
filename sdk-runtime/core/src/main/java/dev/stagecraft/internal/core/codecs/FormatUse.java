package dev.stagecraft.internal.core.codecs;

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
        Cluster cluster) {}
