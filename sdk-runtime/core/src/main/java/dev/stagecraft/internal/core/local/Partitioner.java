package dev.stagecraft.internal.core.local;

/** How many instances each chain has in the in-process host, and which one a shuffled event goes to. */
public interface Partitioner {
    Partitioner ONE = new Partitioner() {
        @Override
        public int partitionsOf(String origin) {
            return 1;
        }

        @Override
        public int partitionOf(String step, byte[] key) {
            return 0;
        }
    };

    int partitionsOf(String origin);

    int partitionOf(String step, byte[] key);
}
