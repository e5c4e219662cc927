package dev.stagecraft.internal.testkit;

import dev.stagecraft.api.Default;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a test is simulated.
 *
 * @param crashes the most in each backlog
 * @param seeds how many are tried, from 1
 * @param seed the only one to try
 */
public record SimulationSettings(
        @Default("3") int partitions,
        @Default("2") int copies,
        @Default("2") int crashes,
        @Default("20") int seeds,
        @Nullable Long seed) {
    public static final SimulationSettings DEFAULT = new SimulationSettings(3, 2, 2, 20, null);
    private static final int MOST = 64;

    /** One run. */
    public record Seeded(SimulationSettings settings, long seed) {}

    public SimulationSettings {
        requireWithin("partitions", partitions, 1);
        requireWithin("copies", copies, 1);
        requireWithin("crashes", crashes, 0);
        if (seeds < 1) {
            throw new IllegalArgumentException("a simulation needs at least one seed");
        }
    }

    private static void requireWithin(String name, int count, int least) {
        if (count < least || count > MOST) {
            throw new IllegalArgumentException("%s: expected %s to %s, found %s".formatted(name, least, MOST, count));
        }
    }

    public Stream<Seeded> runs() {
        return (seed == null ? LongStream.rangeClosed(1, seeds) : LongStream.of(seed))
                .mapToObj(each -> new Seeded(this, each));
    }
}
