package dev.stagecraft.internal.core.planning;

import dev.stagecraft.internal.core.sources.TopicNames;
import java.util.stream.Stream;

/** The names of a pipeline's own topics and stores. They come from its name and its step ids, never from positions. */
public record OwnTopics(String pipeline) {

    public static OwnTopics of(Plan plan) {
        return new OwnTopics(plan.definition().name());
    }

    public static String store(String step) {
        return step + "-state";
    }

    /** No step id starts with a digit, so this is no step's store. */
    public static String tableStore(String topic) {
        return "0table-" + topic;
    }

    /** As Kafka Streams names it. */
    public String changelog(String step) {
        return pipeline + "-" + store(step) + "-changelog";
    }

    /** As Kafka Streams names it. */
    public String shuffle(String step) {
        return pipeline + "-" + step + "-repartition";
    }

    /** Where dead letters wait to go back into a chain. */
    public String replay(String origin) {
        return pipeline + "-" + origin + "-replay";
    }

    /** How far each dead-letter topic has been replayed. */
    public String replayed() {
        return pipeline + "-replayed";
    }

    public String layout() {
        return pipeline + "-layout";
    }

    /** A copy of the group's offsets that does not expire. */
    public String keptOffsets() {
        return pipeline + TopicNames.KEPT_OFFSETS;
    }

    /** Every name that steps with these ids could give. */
    public Stream<String> all(Stream<String> ids) {
        return Stream.concat(
                Stream.of(layout(), replayed(), keptOffsets()),
                ids.flatMap(id -> Stream.of(changelog(id), shuffle(id), replay(id))));
    }
}
