package dev.stagecraft.internal.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.state.ByteStore;
import dev.stagecraft.internal.core.state.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Options;

class SpillingStoresTest {
    @TempDir
    Path folder;

    @Test
    void aStoreAnswersAlikeBeforeAndAfterItMovesToDiskAndLeavesNothingThere() {
        Random random = new Random(13);
        MemoryStore expected = new MemoryStore();
        try (SpillingStores stores = new SpillingStores(folder, 50_000)) {
            ByteStore store = stores.open("a step");
            for (int i = 0; i < 5000; i++) {
                byte[] key = {(byte) random.nextInt(), (byte) random.nextInt(16)};
                byte[] value = random.nextInt(4) == 0 ? null : new byte[random.nextInt(20)];
                assertThat(store.get(key)).isEqualTo(expected.get(key));
                store.put(key, value);
                expected.put(key, value);
                byte[] end = {-1};
                byte[] from = {(byte) random.nextInt(255)};
                assertThat(store.range(from, end, 3))
                        .map(Map.Entry::getKey)
                        .containsExactlyElementsOf(expected.range(from, end, 3).stream()
                                .map(Map.Entry::getKey)
                                .toList());
            }
            assertThat(folder).isNotEmptyDirectory();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFolderThatCannotBeWrittenNamesTheStepAndTheRemedy() throws IOException {
        try (SpillingStores stores = new SpillingStores(Files.createFile(folder.resolve("file")), 0)) {
            assertThatThrownBy(() -> stores.open("step \"once\"").put(new byte[1], new byte[1]))
                    .isInstanceOf(HostError.class)
                    .hasMessageContainingAll("step \"once\"", "--state-dir");
        }
    }

    @Test
    void everyStoreOfKafkaStreamsGetsTheSameAllowance() {
        RocksLibrary.load();
        try (Options one = new Options().setTableFormatConfig(new BlockBasedTableConfig());
                Options other = new Options().setTableFormatConfig(new BlockBasedTableConfig())) {
            new RocksMemory().setConfig("one", one, Map.of());
            new RocksMemory().setConfig("other", other, Map.of());

            assertThat(one.writeBufferManager()).isNotNull().isSameAs(other.writeBufferManager());
        }
    }
}
