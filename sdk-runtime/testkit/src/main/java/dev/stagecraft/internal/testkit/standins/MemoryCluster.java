package dev.stagecraft.internal.testkit.standins;

import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.storage.ResourceCache;
import dev.stagecraft.internal.core.surroundings.Cluster;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Sender;
import dev.stagecraft.internal.core.surroundings.TopicLimits;
import dev.stagecraft.internal.core.surroundings.TopicRequest;
import dev.stagecraft.internal.formats.avro.SchemaRegistry;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;

/** A Kafka cluster on which every topic exists, and that keeps what is sent to it. */
public final class MemoryCluster implements Cluster {
    private final MemoryRegistry registry;
    private final Map<String, MemoryTopic> topics;
    private final Set<String> used = new ConcurrentSkipListSet<>();
    private final List<Message> sent = new ArrayList<>();

    private final PluginFormats formats;

    /** @param files the test's */
    MemoryCluster(Map<URI, byte[]> files) {
        this.registry = new MemoryRegistry();
        this.topics = new ConcurrentHashMap<>();
        this.formats = new PluginFormats(this, files);
    }

    private MemoryCluster(MemoryCluster shared) {
        this.registry = shared.registry;
        this.topics = shared.topics;
        this.formats = shared.formats;
    }

    /** Makes the formats of a pipeline's plugins known, and registers the schemas that the test has given in them. */
    public void useFormatsOf(PluginCatalog catalog, ResourceCache resources) {
        formats.start(catalog, resources);
    }

    /** The same topics and schemas, with nothing sent, so that two pipelines in one test never mix their messages. */
    public MemoryCluster forOnePipeline() {
        return new MemoryCluster(this);
    }

    public MemoryTopic topic(String name) {
        return topics.computeIfAbsent(TopicRequest.checkName(name), unused -> new MemoryTopic(name, registry, formats));
    }

    @Override
    public Optional<TopicLimits> describe(String topic) {
        used.add(topic);
        return Optional.of(topic(topic).limits());
    }

    /** The topics that a pipeline has asked for. */
    @Override
    public Set<String> topics() {
        return Collections.unmodifiableSet(used);
    }

    @Override
    public TopicLimits create(TopicRequest request) {
        used.add(request.topic());
        return topic(request.topic()).create(request.config());
    }

    @Override
    public SchemaRegistry registry() {
        return registry;
    }

    @Override
    public Sender openSender() {
        return this::add;
    }

    /** The messages for all topics, in the order that they were sent, after the first few. */
    public synchronized List<Message> sentAfter(int count) {
        return List.copyOf(sent.subList(count, sent.size()));
    }

    private synchronized void add(Message message) {
        sent.add(message);
    }
}
