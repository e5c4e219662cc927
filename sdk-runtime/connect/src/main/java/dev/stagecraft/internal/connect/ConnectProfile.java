package dev.stagecraft.internal.connect;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.core.pipeline.HostProfile;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka Connect can give a pipeline, and why not the rest.
 *
 * @param specOfRecords null before the first record
 */
record ConnectProfile(@Nullable EventSpec specOfRecords, DataType typeOfKeys) implements HostProfile {
    static final ConnectProfile BEFORE_RECORDS = new ConnectProfile(null, DataType.STRING);

    private static final String ELSEWHERE = "\nrun the pipeline with stagecraft run, or in Flink";

    @Override
    public void require(Feature feature) {
        String reason = switch (feature) {
            case STATE -> "the stage keeps state by key, and Kafka Connect has nowhere to store it" + ELSEWHERE;
            case TIMERS -> "the stage sets timers, and Kafka Connect calls a transform only for a record" + ELSEWHERE;
            case BATCHES -> "the stage takes batches, and Kafka Connect needs each record's result at once" + ELSEWHERE;
            case TABLES ->
                "the stage keeps a table from a topic, and Kafka Connect has nowhere to store it" + ELSEWHERE;
            case PUBLISHERS ->
                "the stage publishes, and Kafka Connect would commit without waiting for its messages" + ELSEWHERE;
            case FLUSH ->
                "the stage has a flush, and Kafka Connect does not tell a transform before it commits" + ELSEWHERE;
            case DEAD_LETTERS ->
                "Kafka Connect sends dead letters itself\nleave onError at fail, and give the connector errors.tolerance=all and errors.deadletterqueue.topic.name";
        };
        throw new ConfigurationException(reason);
    }
}
