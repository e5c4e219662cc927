package dev.stagecraft.internal.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The topics of a job, and its input. Each contender gets topics of its own, whose names end in its run's.
 *
 * @param compacted the inputs that are tables
 * @param streams the outputs in which every message counts
 * @param tables the outputs in which only the last value of each key counts
 * @param reference is there before a contender starts
 * @param rounds gives the next messages, as many as it is asked for
 */
record Job(
        List<String> inputs,
        Set<String> compacted,
        List<String> streams,
        List<String> tables,
        List<Input> reference,
        IntFunction<List<Input>> rounds) {
    /** @param key null to go round the partitions */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Input(String topic, byte @Nullable [] key, byte[] value) {
        static Input of(String topic, @Nullable Object key, String value) {
            return new Input(topic, key == null ? null : key.toString().getBytes(UTF_8), value.getBytes(UTF_8));
        }
    }

    /** For one topic of numbered messages, and one stream of results. */
    static Job of(String input, String output, IntFunction<Input> message) {
        return new Job(List.of(input), Set.of(), List.of(output), List.of(), List.of(), numbered(message));
    }

    static IntFunction<List<Input>> numbered(IntFunction<Input> message) {
        AtomicInteger given = new AtomicInteger();
        return count -> IntStream.range(0, count)
                .mapToObj(unused -> message.apply(given.getAndIncrement()))
                .toList();
    }

    List<String> outputs() {
        return Stream.concat(streams.stream(), tables.stream()).toList();
    }
}
