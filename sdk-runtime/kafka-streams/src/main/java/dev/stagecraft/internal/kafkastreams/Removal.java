package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.connections.KafkaFailures;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** Deletes all that a stopped pipeline owns. It needs no plan, so the pipeline's inputs and plugins may be gone. */
public final class Removal {
    private static final String PURPOSE = "before removing it";

    private final PipelineGroup group;
    private final Path folder;
    private final Belongings belongings;
    private final boolean hasLocalFiles;

    /** Works out what is to be done, and changes nothing. */
    public Removal(PipelineDefinition pipeline, KafkaCluster cluster, Path stateDir) {
        this.group = new PipelineGroup(cluster, pipeline, null);
        this.folder = stateDir.resolve(pipeline.name()).toAbsolutePath();
        try (LocalCopies copies = new LocalCopies(folder)) {
            requireStopped(copies);
            this.hasLocalFiles = copies.holdsAnything();
        } catch (IOException e) {
            throw unusableFolder(e);
        }
        this.belongings = Belongings.of(group);
    }

    /** What {@link #apply} will do, a line for each change. */
    public List<String> changes() {
        List<String> lines = new ArrayList<>();
        belongings
                .topics()
                .forEach(topic -> lines.add("delete the topic " + topic
                        + (topic.equals(group.topics().replayed())
                                ? "; to a new pipeline of this name, dead letters that were replayed or dismissed then wait again"
                                : "")));
        if (belongings.consumerGroup() == Belongings.ConsumerGroup.OWN) {
            lines.add("delete the consumer group " + group.name());
        }
        if (hasLocalFiles) {
            lines.add("delete the local state in " + folder);
        }
        return lines;
    }

    /** What stays, a line for each. */
    public List<String> leftovers() {
        List<String> lines = new ArrayList<>();
        belongings.named().forEach(topic -> lines.add("the topic " + topic + ", which the pipeline reads or writes"));
        belongings.doubtful().forEach(topic -> lines.add("the topic " + topic + ", which may be somebody else's"));
        if (belongings.consumerGroup() == Belongings.ConsumerGroup.DOUBTFUL) {
            lines.add("the consumer group " + group.name() + ", which may be somebody else's");
        }
        return lines;
    }

    /** The layout topic goes last, since it is the proof by which a second try finds the rest. */
    public void apply() {
        try (LocalCopies copies = new LocalCopies(folder)) {
            requireStopped(copies);
            if (!Belongings.of(group).equals(belongings)) {
                throw new TransientException("what the pipeline owns has changed since it was shown; run this again");
            }
            Set<String> denied = group.denying(AclOperation.DELETE, belongings.topics());
            if (!denied.isEmpty()) {
                throw KafkaFailures.translate(group.cluster().connection(), new TopicAuthorizationException(denied));
            }
            if (belongings.consumerGroup() == Belongings.ConsumerGroup.OWN) {
                deleteConsumerGroup();
            }
            LayoutTopic layout = new LayoutTopic(group);
            boolean hasLayout = belongings.topics().contains(layout.name());
            if (hasLayout) {
                // No copy starts from a part of the state.
                layout.write(layout.read().layout().duringReset());
            }
            group.requireStopped(PURPOSE);
            copies.delete();
            group.delete(belongings.topics().stream()
                    .filter(topic -> !topic.equals(layout.name()))
                    .toList());
            if (hasLayout) {
                group.delete(List.of(layout.name()));
            }
        } catch (IOException e) {
            throw unusableFolder(e);
        }
    }

    /** A copy holds its folder before it joins the group. */
    private void requireStopped(LocalCopies copies) throws IOException {
        group.requireStopped(PURPOSE);
        if (!copies.lock()) {
            throw group.stillRunning(PURPOSE);
        }
    }

    private void deleteConsumerGroup() {
        try {
            group.cluster()
                    .ask(admin ->
                            admin.deleteConsumerGroups(List.of(group.name())).all());
        } catch (ConfigurationException e) {
            if (e.getCause() instanceof GroupNotEmptyException) {
                throw group.stillRunning(PURPOSE);
            }
            if (!(e.getCause() instanceof GroupIdNotFoundException)) {
                throw e;
            }
        }
    }

    private ConfigurationException unusableFolder(IOException failure) {
        return new ConfigurationException("cannot remove the state folder " + folder + ": " + failure, failure);
    }
}
