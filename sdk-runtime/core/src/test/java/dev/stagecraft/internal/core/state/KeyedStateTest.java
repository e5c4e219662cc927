package dev.stagecraft.internal.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.ListState;
import dev.stagecraft.api.MapState;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.internal.core.stored.Packer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedStateTest {
    private static final Duration EXPIRY = Duration.ofSeconds(30);

    private final MemoryStore store = new MemoryStore();
    private final PendingWrites writes = new PendingWrites(new SortedStepStore(store));

    /** What one state holds for one key; a value and a list have their positions as keys. */
    private record Held(Map<Integer, Integer> entries, long writtenAt) {}

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void stateIsThatOfPlainCollectionsUnderCommitsRollbacksAndExpiry(long seed) {
        Random random = new Random(seed);
        Map<String, Held> committed = Map.of();
        long now = 0;
        KeyedState state = open(now);
        for (int record = 0; record < 1500; record++) {
            if (random.nextInt(10) == 0) {
                now += random.nextInt(15);
                state = open(now);
                // Expired state must read as gone whether or not its sweep has come.
                for (int sweeps = random.nextInt(6); sweeps > 0; sweeps--) {
                    state.sweep();
                }
            }
            Map<String, Held> model = new HashMap<>(committed);
            for (int step = random.nextInt(5); step >= 0; step--) {
                change(state, model, now, random);
            }
            if (random.nextInt(4) == 0) {
                writes.discard();
            } else {
                writes.commit();
                committed = model;
            }
        }

        KeyedState later = open(now + EXPIRY.toSeconds());
        assertThat(Stream.generate(later::sweep).takeWhile(more -> more)).isNotEmpty();
        assertThat(store.range(new byte[0], new byte[] {-1}, 1)).isEmpty();
    }

    private static void change(KeyedState state, Map<String, Held> model, long now, Random random) {
        String key = "k".repeat(random.nextInt(4));
        String name = List.of("value", "list", "map").get(random.nextInt(3));
        Held held = model.get(name + key);
        Map<Integer, Integer> entries =
                new TreeMap<>(held == null || now - held.writtenAt() >= EXPIRY.toSeconds() ? Map.of() : held.entries());
        state.select(new Packer().key(key).toBytes());
        ValueState<Integer> value = state.value("value", Integer.class);
        ListState<Integer> list = state.list("list", Integer.class);
        MapState<Integer, Integer> map = state.map("map", Integer.class, Integer.class);
        int n = random.nextInt(12);
        switch (name) {
            case "value" -> assertThat(value.get()).isEqualTo(entries.get(0));
            case "list" ->
                assertThat(list.elements())
                        .containsExactlyElementsOf(entries.values())
                        .hasSize((int) list.size());
            default -> {
                assertThat(map.entries())
                        .containsExactlyInAnyOrderElementsOf(entries.entrySet())
                        .hasSize((int) map.size());
                assertThat(map.get(n)).isEqualTo(entries.get(n));
            }
        }
        int choice = random.nextInt(12);
        if (choice == 0) {
            Map.<String, Runnable>of("value", value::clear, "list", list::clear, "map", map::clear)
                    .get(name)
                    .run();
            entries.clear();
        } else if (choice < 4) {
            return;
        } else if (name.equals("value")) {
            value.set(n);
            entries.put(0, n);
        } else if (name.equals("list")) {
            list.add(n);
            entries.put(entries.size(), n);
        } else if (choice < 9) {
            map.put(n, choice);
            entries.put(n, choice);
        } else {
            assertThat(map.remove(n)).isEqualTo(entries.containsKey(n));
            if (entries.remove(n) == null) {
                return;
            }
        }
        model.put(name + key, new Held(entries, now));
    }

    private KeyedState open(long seconds) {
        Map<String, StateDeclaration> declarations = new HashMap<>();
        for (StateDeclaration.Kind kind : StateDeclaration.Kind.values()) {
            String name = kind.name().toLowerCase(Locale.ROOT);
            declarations.put(name, new StateDeclaration(name, kind, DataType.INT, DataType.INT));
            declarations.get(name).expireAfter(EXPIRY);
        }
        return new KeyedState(writes, declarations, Clock.fixed(Instant.ofEpochSecond(seconds), ZoneOffset.UTC));
    }
}
