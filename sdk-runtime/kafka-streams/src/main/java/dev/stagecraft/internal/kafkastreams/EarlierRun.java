package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.pipeline.Start;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a first run from a pipeline that has lost its positions. Where it kept no offsets of its own, as the first release did
 * not, its other traces have to say.
 */
final class EarlierRun {
    private static final Logger LOG = LoggerFactory.getLogger(EarlierRun.class);

    private EarlierRun() {}

    /**
     * @param usedStateFolder one that a run which kept no offsets has left, on whichever cluster it was
     * @throws ConfigurationException if there was one
     */
    static void requireNone(PipelineGroup group, Collection<String> ownTopics, Optional<Path> usedStateFolder) {
        Optional<String> trace = traceIn(group, ownTopics)
                .or(() -> committedTransaction(group))
                .or(() -> usedStateFolder
                        .filter(unused -> mayHaveWritten(group))
                        .map(folder -> "it has a state folder; delete " + folder + " if that run committed nothing"));
        if (trace.isPresent()) {
            throw new ConfigurationException("""
                    the pipeline "%s" has run before (%s), and its positions are gone. Kafka drops them when a group has \
                    been stopped for 7 days, or when the group or its topic is deleted. To start as if for the first time would \
                    repeat or skip input.
                    say where to go on with stagecraft reset --to earliest, latest or a time, which also clears the state; \
                    or, if you know the offsets of every topic that it reads, set them with kafka-consumer-groups.sh""".formatted(group.name(), trace.get()));
        }
    }

    private static Optional<String> traceIn(PipelineGroup group, Collection<String> ownTopics) {
        // Any other start was committed at once, and is lost even if nothing was read.
        boolean anyCounts = Start.parse(group.settings().start()) != Start.End.EARLIEST;
        Set<String> existing = group.cluster().topics();
        return Stream.concat(ownTopics.stream(), Stream.of(group.topics().keptOffsets()))
                .filter(existing::contains)
                .filter(topic -> (anyCounts && ownTopics.contains(topic)) || group.hasHeldMessages(List.of(topic)))
                .findFirst()
                .map(topic -> "it has the topic " + topic);
    }

    /** By the form that ids had in the first release, which is the pipeline, a copy's identity and a thread. */
    private static Optional<String> committedTransaction(PipelineGroup group) {
        Pattern id = Pattern.compile(Pattern.quote(group.name()) + "-" + StateFolder.UUID_FORM + "-\\d+");
        ListTransactionsOptions committed =
                new ListTransactionsOptions().filterStates(List.of(TransactionState.COMPLETE_COMMIT));
        try {
            return group
                    .cluster()
                    .ask(admin -> admin.listTransactions(committed).all())
                    .stream()
                    .map(TransactionListing::transactionalId)
                    .filter(id.asMatchPredicate())
                    .findFirst()
                    .map(found -> "it committed the transaction " + found);
        } catch (ConfigurationException e) {
            LOG.debug("This cluster does not list transactions", e);
            return Optional.empty();
        }
    }

    /** On a new cluster, such as the next sandbox, the output topics are empty. */
    private static boolean mayHaveWritten(PipelineGroup group) {
        List<String> outputs = group.outputTopics();
        return outputs.isEmpty() || group.hasHeldMessages(outputs);
    }
}
