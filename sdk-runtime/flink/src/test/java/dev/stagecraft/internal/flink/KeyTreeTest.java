package dev.stagecraft.internal.flink;

import static java.util.Objects.requireNonNullElseGet;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class KeyTreeTest {
    private final Map<Long, byte[]> nodes = new HashMap<>();
    private int reads;

    private final KeyTree tree = new KeyTree(new KeyTree.Nodes() {
        @Override
        public byte @Nullable [] get(long number) {
            reads++;
            return nodes.get(number);
        }

        @Override
        public void put(long number, byte @Nullable [] node) {
            nodes.compute(number, (unused, old) -> node);
        }
    });

    @Test
    void agreesWithASortedSetAsItGrowsAndEmpties() throws Exception {
        Random random = new Random(1);
        NavigableSet<byte[]> model = new TreeSet<>(Arrays::compareUnsigned);
        for (int i = 0; i < 20_000 || !model.isEmpty(); i++) {
            byte[] key = keyOf(random.nextInt(1 << 15));
            if (i < 20_000 && random.nextInt(4) > 0) {
                model.add(key);
                tree.add(key);
            } else {
                byte[] gone = i < 20_000 ? key : requireNonNullElseGet(model.ceiling(key), model::first);
                model.remove(gone);
                tree.remove(gone);
            }
            if (i % 20 == 0) {
                int limit = random.nextInt(200);
                assertThat(tree.after(key, limit).toArray())
                        .isEqualTo(
                                model.tailSet(key, false).stream().limit(limit).toArray());
            }
        }

        assertThat(nodes).isEmpty();
    }

    @Test
    void readsOneNodeOfEachLevel() throws Exception {
        for (int i = 0; i < 10_000; i++) {
            tree.add(keyOf(i));
        }
        reads = 0;

        assertThat(tree.after(keyOf(5000), 1)).containsExactly(keyOf(5001));
        assertThat(reads).isEqualTo(3);
    }

    private static byte[] keyOf(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }
}
