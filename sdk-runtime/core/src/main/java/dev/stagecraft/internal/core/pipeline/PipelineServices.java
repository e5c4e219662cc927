package dev.stagecraft.internal.core.pipeline;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.storage.ResourceCache;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Surroundings;
import dev.stagecraft.internal.core.surroundings.TopicLimits;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import dev.stagecraft.internal.expressions.ExpressionCompiler;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the steps of one pipeline share, in planning and at work.
 *
 * @param inputConnection the Kafka connection that the sources read, if they read topics
 */
public record PipelineServices(
        Surroundings surroundings,
        Connections connections,
        ResourceCache resources,
        ExpressionCompiler compiler,
        PluginCatalog catalog,
        Settings settings,
        @Nullable KafkaConnection inputConnection,
        HostProfile host) {
    public PipelineServices reading(KafkaConnection connection) {
        return new PipelineServices(
                surroundings, connections, resources, compiler, catalog, settings, connection, host);
    }

    /** @throws ConfigurationException if the pipeline is for a host that cannot give this */
    public void require(HostProfile.Feature feature) {
        host.require(feature);
    }

    /** Compiles an expression; a problem comes with the attributes that were there to choose from. */
    public Expression compile(String text, EventSpec input, DataType keyType) {
        try {
            return compiler.compile(text, input, keyType);
        } catch (ConfigurationException e) {
            throw new ConfigurationException(e.getMessage() + "\nits input has: " + input, e);
        }
    }

    /** @param name null for the one that the pipeline reads, or else its only one */
    public KafkaConnection outputConnection(@Nullable String name) {
        return name == null && inputConnection != null ? inputConnection : connections.kafka(name);
    }

    /**
     * What a topic that the pipeline writes accepts, after creating it where that is allowed.
     *
     * @param create whether the step allows it; the settings must too
     */
    public TopicLimits openTopic(KafkaConnection connection, TopicRequest request, boolean create) {
        Cluster cluster = surroundings.cluster(connection);
        return create && settings.createTopics()
                ? cluster.create(settings.newTopics().complete(request))
                : requireTopic(cluster, request.topic());
    }

    /** Shows that {@link #openTopic} could work, without creating anything. */
    public Optional<TopicLimits> checkTopic(KafkaConnection connection, String topic, boolean create) {
        Cluster cluster = surroundings.cluster(connection);
        return create && settings.createTopics()
                ? cluster.describe(TopicRequest.checkName(topic))
                : Optional.of(requireTopic(cluster, topic));
    }

    private TopicLimits requireTopic(Cluster cluster, String topic) {
        return cluster.require(
                topic,
                settings.createTopics()
                        ? "\ncreate it, or let the step do so with createTopic: true"
                        : "\ncreate it, or allow that with settings: {createTopics: true}");
    }

    /** @param builtIn the other formats that could stand in its place, for a message */
    public PluginFormat pluginFormat(FormatChoice choice, List<String> builtIn) {
        return new PluginFormat(choice, builtIn, catalog, resources);
    }
}
