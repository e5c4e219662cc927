package dev.stagecraft.internal.flink;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.state.ByteStore;
import dev.stagecraft.internal.core.state.MemoryStore;
import dev.stagecraft.internal.core.state.StateAddress;
import dev.stagecraft.internal.core.state.StepStore;
import dev.stagecraft.internal.core.state.TimerQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.KeyContext;
import org.jspecify.annotations.Nullable;

/**
 * A step's state in Flink's, with one map for each state that the stage declares, so that adding to a large one stays
 * cheap. Flink files each map under the partition key that it has in hand.
 */
final class FlinkStepStore implements StepStore {
    /** The key of a head in its map, and the start of an item's. Savepoints hold both. */
    private static final String HEAD = "\0";

    private static final String ITEM = "\1";
    private static final String INDEX = "\2";

    private final Map<String, MapState<String, byte[]>> maps = new HashMap<>();
    private final Map<TimerQueue.Kind, FlinkTimerQueue> queues = new EnumMap<>(TimerQueue.Kind.class);
    private final KeyContext keys;
    private final ByteStore unkeyed = new MemoryStore();

    /**
     * @param prefix of the names of its maps, which the steps of one chain must not share
     * @param eventTime in nanoseconds
     */
    FlinkStepStore(
            String prefix,
            Set<String> states,
            KeyedStateStore store,
            KeyContext keys,
            Alarms alarms,
            LongSupplier eventTime) {
        this.keys = keys;
        for (String name : states) {
            maps.put(name, store.getMapState(new MapStateDescriptor<>(prefix + name, Types.STRING, RowTypes.BYTES)));
        }
        for (TimerQueue.Kind kind : TimerQueue.Kind.values()) {
            queues.put(kind, new FlinkTimerQueue(kind, alarms, eventTime));
        }
    }

    @Override
    public byte @Nullable [] get(StateAddress address) {
        MapState<String, byte[]> map = mapOf(address);
        try {
            return map.get(entryOf(address));
        } catch (Exception e) {
            throw failed(e);
        }
    }

    @Override
    public void put(StateAddress address, byte @Nullable [] value) {
        MapState<String, byte[]> map = mapOf(address);
        try {
            byte[] item = address.item();
            if (item != null && address.isSortedItem()) {
                if (value == null) {
                    indexOf(map).remove(item);
                } else if (!map.contains(entryOf(address))) {
                    indexOf(map).add(item);
                }
            }
            set(map, entryOf(address), value);
        } catch (Exception e) {
            throw failed(e);
        }
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> itemsOf(StateAddress head) {
        MapState<String, byte[]> map = mapOf(head);
        List<Map.Entry<byte[], byte[]>> items = new ArrayList<>();
        try {
            for (Map.Entry<String, byte[]> entry : map.entries()) {
                if (entry.getKey().startsWith(ITEM)) {
                    items.add(Map.entry(ByteText.toBytes(entry.getKey().substring(ITEM.length())), entry.getValue()));
                }
            }
        } catch (Exception e) {
            throw failed(e);
        }
        items.sort(Map.Entry.comparingByKey(Arrays::compareUnsigned));
        return items;
    }

    @Override
    public List<Map.Entry<byte[], byte[]>> itemsAfter(StateAddress head, byte[] item, int limit) {
        MapState<String, byte[]> map = mapOf(head);
        List<Map.Entry<byte[], byte[]>> items = new ArrayList<>();
        try {
            for (byte[] key : indexOf(map).after(item, limit)) {
                items.add(Map.entry(key, map.get(ITEM + ByteText.of(key))));
            }
        } catch (Exception e) {
            throw failed(e);
        }
        return items;
    }

    private static KeyTree indexOf(MapState<String, byte[]> map) {
        return new KeyTree(new KeyTree.Nodes() {
            @Override
            public byte @Nullable [] get(long number) throws Exception {
                return map.get(INDEX + number);
            }

            @Override
            public void put(long number, byte @Nullable [] node) throws Exception {
                set(map, INDEX + number, node);
            }
        });
    }

    private static void set(MapState<String, byte[]> map, String entry, byte @Nullable [] value) throws Exception {
        if (value == null) {
            map.remove(entry);
        } else {
            map.put(entry, value);
        }
    }

    @Override
    public FlinkTimerQueue timers(TimerQueue.Kind kind) {
        return requireNonNull(queues.get(kind));
    }

    @Override
    public ByteStore unkeyed() {
        return unkeyed;
    }

    /** Makes a timer due that Flink has kept until now. */
    void ring(Alarm alarm, byte[] key) {
        timers(FlinkTimerQueue.kindOf(alarm)).ring(alarm, key);
    }

    private static String entryOf(StateAddress address) {
        byte[] item = address.item();
        return item == null ? HEAD : ITEM + ByteText.of(item);
    }

    /** A failure of the state backend is no record's fault. */
    private static HostError failed(Exception cause) {
        return new HostError(new IllegalStateException("Flink's state backend failed", cause));
    }

    private MapState<String, byte[]> mapOf(StateAddress address) {
        if (address.key().length > 0 && !ByteText.of(address.key()).equals(keys.getCurrentKey())) {
            throw new ConfigurationException(
                    "the step's partition key gave another value after the shuffle than before; it must depend on the event alone");
        }
        return requireNonNull(maps.get(address.state()));
    }
}
