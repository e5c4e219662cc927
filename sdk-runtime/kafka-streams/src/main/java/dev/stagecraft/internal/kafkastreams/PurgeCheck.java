package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.TransientException;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A shuffle's topic keeps its messages until Kafka Streams purges them, and a run goes on when that is denied. */
final class PurgeCheck {
    private static final Logger LOG = LoggerFactory.getLogger(PurgeCheck.class);

    private PurgeCheck() {}

    /** For a pipeline that runs, so that its topics exist. */
    static void warnIfDenied(PipelineGroup group) {
        List<String> shuffles = group.plan().shuffles().stream()
                .map(step -> group.topics().shuffle(step.id()))
                .toList();
        try {
            group.denying(AclOperation.DELETE, shuffles)
                    .forEach(topic ->
                            LOG.warn("The topic {} will grow for ever: an ACL to Delete from it is missing", topic));
        } catch (TransientException e) {
            LOG.debug("Could not ask whether the shuffles may be purged", e);
        }
    }
}
