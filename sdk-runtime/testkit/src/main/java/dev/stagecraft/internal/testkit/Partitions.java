package dev.stagecraft.internal.testkit;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.stored.Packer;
import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Chooses partitions as a producer would: one for each key, and any for no key. */
final class Partitions {
    private final int count;
    private final long seed;
    private final Random random;

    Partitions(int count, long seed) {
        this.count = count;
        this.seed = seed;
        this.random = new Random(new SplittableRandom(seed).nextLong());
    }

    int count() {
        return count;
    }

    int of(byte @Nullable [] key) {
        return key == null
                ? random.nextInt(count)
                : new SplittableRandom(seed * 31 + Arrays.hashCode(key)).nextInt(count);
    }

    /**
     * @param stated by the test, if at all
     * @param key as a value, so that an event and a message with one key go to one partition
     */
    int choose(@Nullable Object stated, @Nullable Object key) {
        if (stated == null) {
            return of(key == null ? null : new Packer().key(key).toBytes());
        }
        int partition = OptionScalars.toInt(stated.toString());
        if (partition < 0 || partition >= count) {
            throw new ConfigurationException(
                    count == 1
                            ? "there is only partition 0; for more, run the test as a simulation"
                            : "there is no partition %s; the simulation has 0 to %s".formatted(partition, count - 1));
        }
        return partition;
    }
}
