package dev.stagecraft.internal.cli.run;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.local.LocalChains;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;

/**
 * Feeds a plan's topics to chains in this process, outside any consumer group. It reads in rounds, each to the ends that the
 * topics had when it began, so that a stream can wait for its tables.
 */
public final class TopicFeed implements AutoCloseable {
    private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(100);

    private final Plan plan;
    private final LocalChains chains;
    private final BiConsumer<TopicSource, TopicReader> placer;
    private final Map<TopicSource, TopicReader> readers = new LinkedHashMap<>();

    /** @param placer moves a source's reader on from its topics' beginning */
    public TopicFeed(Plan plan, LocalChains chains, BiConsumer<TopicSource, TopicReader> placer) {
        this.placer = placer;
        this.plan = plan;
        this.chains = chains;
    }

    /** @param afterEachPoll is called whenever no more messages are at hand */
    public void run(boolean follows, BooleanSupplier going, Runnable afterEachPoll) throws InterruptedException {
        for (PlannedSource planned : plan.readOrder().sorted(plan.sources())) {
            TopicSource source = (TopicSource) planned;
            TopicReader reader = new TopicReader(source.connection());
            readers.put(source, reader);
            reader.begin(source.topics().in(plan.services().surroundings().cluster(source.connection())))
                    .forEach(partition -> chains.openChannel(source, partition.partition(), partition.toString()));
            placer.accept(source, reader);
        }
        round(going, afterEachPoll);
        while (follows && going.getAsBoolean()) {
            chains.noteCaughtUp();
            chains.tick();
            afterEachPoll.run();
            Thread.sleep(BETWEEN_ROUNDS.toMillis());
            round(going, afterEachPoll);
        }
    }

    private void round(BooleanSupplier going, Runnable afterEachPoll) {
        List<TopicSource> unread = new ArrayList<>(readers.keySet());
        Map<String, Map<TopicPartition, Long>> ends = new HashMap<>();
        // A table's end is taken last, so that it has every row from before its stream's events.
        for (int i = unread.size() - 1; i >= 0; i--) {
            ends.put(
                    unread.get(i).id(),
                    requireNonNull(readers.get(unread.get(i))).ends());
        }
        while (!unread.isEmpty() && going.getAsBoolean()) {
            for (TopicSource source : List.copyOf(unread)) {
                boolean waits = plan.readOrder().heldBack().contains(source.id()) && unread.indexOf(source) > 0;
                if (!waits && !readSome(source, requireNonNull(ends.get(source.id())), going)) {
                    unread.remove(source);
                }
                afterEachPoll.run();
            }
        }
    }

    private boolean readSome(TopicSource source, Map<TopicPartition, Long> ends, BooleanSupplier going) {
        chains.prepareFor(source);
        return requireNonNull(readers.get(source)).readSome(ends, received -> {
            if (going.getAsBoolean()) {
                chains.process(
                        source,
                        source.recordOf(received.message(), received.partition(), received.offset()),
                        received.partition(),
                        new TopicPartition(received.message().topic(), received.partition()).toString());
            }
        });
    }

    @Override
    public void close() {
        readers.values().forEach(TopicReader::close);
    }
}
