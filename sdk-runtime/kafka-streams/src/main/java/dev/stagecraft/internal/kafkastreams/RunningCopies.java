package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps two different pipelines of one name from sharing a group, where each would get a part of the records. A copy's member
 * id holds a signature of what it reads and writes.
 */
record RunningCopies(PipelineGroup group) {
    private static final Logger LOG = LoggerFactory.getLogger(RunningCopies.class);
    private static final Pattern SIGNED_ID = Pattern.compile(StateFolder.UUID_FORM + "-(\\p{XDigit}{8})-\\d+");
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);

    /** The identity of a copy's members and transactions. */
    String signed(String identity) {
        return identity + "-" + signature();
    }

    /**
     * Gives a copy that was killed the time to drop out.
     *
     * @throws ConfigurationException if another pipeline still runs under this name
     */
    void awaitNoStranger(BooleanSupplier stopping) {
        if (stranger().isEmpty()) {
            return;
        }
        Duration patience = StreamsSettings.sessionTimeout(group).plusSeconds(3);
        LOG.info(
                "A copy with other topics or tables is in the group; waiting up to {} s for it to drop out",
                patience.toSeconds());
        long deadline = System.nanoTime() + patience.toNanos();
        while (stranger().isPresent() && System.nanoTime() - deadline < 0 && !stopping.getAsBoolean()) {
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
        requireNoStranger();
    }

    void requireNoStranger() {
        stranger().ifPresent(member -> {
            Set<String> read = topicsOf(member).collect(toCollection(TreeSet::new));
            throw new ConfigurationException(
                    ("a pipeline named \"%s\" is running on %s%s, and reads or writes other topics or tables than this one."
                                    + " Give this one another name; or, if it is an edit of that one, stop every copy first")
                            .formatted(
                                    group.name(),
                                    member.host().replace("/", ""),
                                    read.isEmpty() ? "" : " with " + read));
        });
    }

    private Optional<MemberDescription> stranger() {
        return group.members().stream().filter(this::isStranger).findFirst();
    }

    /** A member without a signature is judged by what it reads. */
    private boolean isStranger(MemberDescription member) {
        Matcher id = SIGNED_ID.matcher(member.groupInstanceId().orElse(""));
        if (id.matches()) {
            return !id.group(1).equals(signature());
        }
        Set<String> own = group.topics().all(group.plan().origins().stream()).collect(toSet());
        return topicsOf(member)
                .anyMatch(topic ->
                        !own.contains(topic) && group.plan().sourceOf(topic).isEmpty());
    }

    private static Stream<String> topicsOf(MemberDescription member) {
        return member.assignment().topicPartitions().stream().map(TopicPartition::topic);
    }

    private String signature() {
        List<String> read =
                group.sources().stream().map(TopicSource::topic).sorted().toList();
        List<String> written = Stream.concat(
                        group.plan()
                                .writtenTopics()
                                .map(topic -> topic.name() + (topic.isOnInputConnection() ? "" : " elsewhere")),
                        group.plan().steps().stream().flatMap(step -> step.destinations().stream()))
                .distinct()
                .sorted()
                .toList();
        CRC32 hash = new CRC32();
        hash.update((read + " " + written).getBytes(UTF_8));
        return HexFormat.of().toHexDigits((int) hash.getValue());
    }
}
