package dev.stagecraft.internal.connections;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.stagecraft.internal.core.surroundings.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;

/**
 * Finds a topic's last messages. Counting offsets back from the end would not do, since markers, aborted messages and
 * compaction leave gaps. Partitions are merged by their timestamps, and each keeps its own order.
 */
record LastMessages(TopicReader reader, Predicate<Message> wanted, BooleanSupplier going) {
    private static final int NARROWEST_SEARCH = 1000;
    private static final long MOST_BYTES_HELD = 8 << 20;

    /** Messages can be large, so only this is kept of each until its turn has come. */
    private record Place(TopicPartition partition, long offset, long timestamp, long size) {}

    /** Hands over the last wanted messages between the starts and the ends, the newest last. */
    void read(
            Map<TopicPartition, Long> starts,
            Map<TopicPartition, Long> ends,
            int count,
            Consumer<TopicReader.Received> receiver) {
        Deque<Place> last = new ArrayDeque<>();
        for (TopicPartition partition : starts.keySet().stream()
                .sorted(Comparator.comparingInt(TopicPartition::partition))
                .toList()) {
            Deque<Place> own = lastIn(
                    partition, requireNonNull(starts.get(partition)), requireNonNull(ends.get(partition)), count);
            last = newestOf(last, own, count);
        }
        while (!last.isEmpty() && going.getAsBoolean()) {
            List<Place> batch = new ArrayList<>();
            long bytes = 0;
            while (!last.isEmpty() && bytes < MOST_BYTES_HELD) {
                bytes += last.getFirst().size();
                batch.add(last.removeFirst());
            }
            handOver(batch, receiver);
        }
    }

    /** Searches back from the end, in ever wider stretches. */
    private Deque<Place> lastIn(TopicPartition partition, long start, long end, int count) {
        Deque<Place> found = new ArrayDeque<>();
        long until = end;
        while (until > start && found.size() < count && going.getAsBoolean()) {
            long from = Math.max(start, until - Math.max(Math.max(count, NARROWEST_SEARCH), 3 * (end - until)));
            Deque<Place> earlier = new ArrayDeque<>();
            reader.readBetween(Map.of(partition, from), Map.of(partition, until), going, received -> {
                Message message = received.message();
                if (wanted.test(message)) {
                    earlier.addLast(new Place(partition, received.offset(), message.timestamp(), message.size()));
                    if (earlier.size() + found.size() > count) {
                        earlier.removeFirst();
                    }
                }
            });
            earlier.descendingIterator().forEachRemaining(found::addFirst);
            until = from;
        }
        return found;
    }

    private static Deque<Place> newestOf(Deque<Place> some, Deque<Place> others, int count) {
        Deque<Place> newest = new ArrayDeque<>();
        while (newest.size() < count && !(some.isEmpty() && others.isEmpty())) {
            boolean isOfSome = others.isEmpty()
                    || (!some.isEmpty()
                            && some.getLast().timestamp() > others.getLast().timestamp());
            newest.addFirst((isOfSome ? some : others).removeLast());
        }
        return newest;
    }

    private void handOver(List<Place> batch, Consumer<TopicReader.Received> receiver) {
        Map<Place, TopicReader.Received> messages = new HashMap<>();
        batch.stream().collect(groupingBy(Place::partition)).forEach((partition, places) -> {
            Map<Long, Place> byOffset = places.stream().collect(toMap(Place::offset, place -> place));
            reader.readBetween(
                    Map.of(partition, places.get(0).offset()),
                    Map.of(partition, places.get(places.size() - 1).offset() + 1),
                    going,
                    received -> Optional.ofNullable(byOffset.get(received.offset()))
                            .ifPresent(place -> messages.put(place, received)));
        });
        for (Place place : batch) {
            // Compaction or retention may have taken it meanwhile.
            TopicReader.Received received = messages.get(place);
            if (received != null && going.getAsBoolean()) {
                receiver.accept(received);
            }
        }
    }
}
