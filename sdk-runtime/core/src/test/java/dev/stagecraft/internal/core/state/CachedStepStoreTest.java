package dev.stagecraft.internal.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.SortedState;
import dev.stagecraft.internal.core.stored.Packer;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CachedStepStoreTest {
    private static final Map<String, StateDeclaration> STATES = Map.of(
            "value", new StateDeclaration("value", StateDeclaration.Kind.VALUE, DataType.STRING, null),
            "list", new StateDeclaration("list", StateDeclaration.Kind.LIST, DataType.STRING, null),
            "sorted", new StateDeclaration("sorted", StateDeclaration.Kind.SORTED_MAP, DataType.STRING, DataType.INT));

    /** Counts its writes. */
    private static final class Disk implements ByteStore {
        final MemoryStore entries = new MemoryStore();
        int writes;

        @Override
        public byte[] get(byte[] key) {
            return entries.get(key);
        }

        @Override
        public void put(byte[] key, byte[] value) {
            writes++;
            entries.put(key, value);
        }

        @Override
        public List<Map.Entry<byte[], byte[]>> range(byte[] from, byte[] to, int limit) {
            return entries.range(from, to, limit);
        }
    }

    private final Disk disk = new Disk();
    private CachedStepStore cached;
    private PendingWrites writes;
    private KeyedState state;

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 3000", "3, 20000", "4, 20000", "5, 100000", "6, 100000000"})
    void stateIsThatOfPlainCollectionsHoweverLittleIsCached(long seed, long capacity) {
        Random random = new Random(seed);
        Map<String, NavigableMap<Integer, String>> model = new HashMap<>();
        // The first release had no cache, and gave each item a key of its own.
        use(new SortedStepStore(disk));
        for (int record = 0; record < 6000; record++) {
            if (record == 300 || (record > 300 && random.nextInt(200) == 0)) {
                restart(capacity);
            } else if (cached != null && random.nextInt(20) == 0) {
                cached.writeBack();
            }
            for (int step = random.nextInt(4); step >= 0; step--) {
                change(model, random);
            }
            writes.commit();
        }

        restart(capacity);
        model.forEach((cell, entries) -> {
            select(cell.substring(cell.length() - 1));
            check(cell.substring(0, cell.length() - 1), entries, random);
            clear(cell.substring(0, cell.length() - 1));
            writes.commit();
        });
        cached.writeBack();
        assertThat(disk.range(new byte[0], new byte[] {-1}, 1)).isEmpty();
    }

    @Test
    void aSmallListIsWrittenOnceForAllItsChanges() {
        restart(100_000);
        select("a");
        for (int i = 0; i < 20; i++) {
            state.list("list", String.class).add("element " + i);
            writes.commit();
        }
        restart(100_000);
        select("a");

        assertThat(disk.writes).isOne();
        assertThat(state.list("list", String.class).elements()).hasSize(20).endsWith("element 19");
    }

    @Test
    void whatComesAndGoesBetweenTwoCommitsIsNeverWritten() {
        restart(100_000);
        select("a");
        TimerQueue timers = cached.timers(TimerQueue.Kind.EVENT_TIME);
        TimerQueue.Entry timer = new TimerQueue.Entry(5, state.key(), "");
        assertThat(timers.earliest()).isEqualTo(Long.MAX_VALUE);

        timers.add(timer);
        state.list("list", String.class).add("element");
        writes.commit();
        assertThat(timers.earliest()).isEqualTo(5);
        timers.remove(timer);
        clear("list");
        writes.commit();
        cached.writeBack();

        assertThat(disk.writes).isZero();
    }

    private void change(Map<String, NavigableMap<Integer, String>> model, Random random) {
        String name = List.of("value", "list", "sorted", "sorted", "row").get(random.nextInt(5));
        int key = random.nextInt(4);
        NavigableMap<Integer, String> entries = model.computeIfAbsent(name + key, unused -> new TreeMap<>());
        select(Integer.toString(key));
        if (random.nextInt(3) == 0) {
            check(name, entries, random);
        }
        // Some cells stay small, and some outgrow what is stored whole and what is fetched at once.
        int item = random.nextInt(1 + 60 * key * key);
        String value = "v".repeat(random.nextInt(40));
        if (random.nextInt(5 + 100 * key) == 0) {
            clear(name);
            entries.clear();
        } else if (name.equals("list")) {
            state.list(name, String.class).add(value);
            entries.put(entries.size(), value);
        } else if (name.equals("value")) {
            state.value(name, String.class).set(value);
            entries.put(0, value);
        } else if (name.equals("row")) {
            writes.put(row(), value.getBytes(UTF_8));
            entries.put(0, value);
        } else if (random.nextInt(3) == 0) {
            assertThat(sorted().remove(item)).isEqualTo(entries.remove(item) != null);
        } else {
            sorted().put(item, value);
            entries.put(item, value);
        }
    }

    private void check(String name, NavigableMap<Integer, String> entries, Random random) {
        switch (name) {
            case "value" -> assertThat(state.value(name, String.class).get()).isEqualTo(entries.get(0));
            case "list" ->
                assertThat(state.list(name, String.class).elements()).isEqualTo(List.copyOf(entries.values()));
            case "row" ->
                assertThat(writes.get(row()))
                        .isEqualTo(entries.isEmpty() ? null : entries.get(0).getBytes(UTF_8));
            default -> {
                int after = random.nextInt(30) - 10;
                int limit = 1 + random.nextInt(150);
                assertThat(sorted().get(after)).isEqualTo(entries.get(after));
                assertThat(sorted().size()).isEqualTo(entries.size());
                assertThat(sorted().after(after, limit))
                        .isEqualTo(entries.tailMap(after, false).entrySet().stream()
                                .limit(limit)
                                .toList());
            }
        }
    }

    private void clear(String name) {
        switch (name) {
            case "value" -> state.value(name, String.class).clear();
            case "list" -> state.list(name, String.class).clear();
            case "row" -> writes.put(row(), null);
            default -> sorted().clear();
        }
    }

    private SortedState<Integer, String> sorted() {
        return state.sorted("sorted", Integer.class, String.class);
    }

    private StateAddress row() {
        return StateAddress.ofHost("rows", state.key());
    }

    private void select(String key) {
        state.select(new Packer().key(key).toBytes());
    }

    private void restart(long capacity) {
        if (cached != null) {
            cached.writeBack();
        }
        cached = new StateCache(capacity).over(disk);
        use(cached);
    }

    private void use(StepStore store) {
        writes = new PendingWrites(store);
        state = new KeyedState(writes, STATES, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
    }
}
