package dev.stagecraft.internal.core.local;

import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.sources.TopicTable;
import dev.stagecraft.internal.core.state.ByteStore;
import dev.stagecraft.internal.core.state.MemoryStore;
import dev.stagecraft.internal.core.state.StateCache;
import dev.stagecraft.internal.core.state.StepStore;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** The stores and tables of the in-process host. They hold only bytes, so a run that opens them again is a real restart. */
public final class LocalState {

    private final Function<String, ByteStore> newStore;
    private final StateCache cache;
    private final Map<String, StepStore> stores = new HashMap<>();
    private final Map<String, TaskNotes> notes = new HashMap<>();
    private final Map<String, ByteStore> tables = new HashMap<>();

    /** All on the heap. */
    public LocalState() {
        this(owner -> new MemoryStore(), StateCache.forATest());
    }

    /** @param newStore is told whose store it makes, for messages */
    public LocalState(Function<String, ByteStore> newStore) {
        this(newStore, StateCache.forOneOf(1));
    }

    private LocalState(Function<String, ByteStore> newStore, StateCache cache) {
        this.newStore = newStore;
        this.cache = cache;
    }

    StepStore storeOf(String step) {
        return stores.computeIfAbsent(step, unused -> cache.over(newStore.apply(ownerOf(step))));
    }

    /** Gives a step, before it starts, the store that another host has left it. */
    public void restore(String step, Consumer<ByteStore> filler) {
        ByteStore store = newStore.apply(ownerOf(step));
        filler.accept(store);
        stores.put(step, cache.over(store));
    }

    private static String ownerOf(String step) {
        return "step \"" + step + "\"";
    }

    /** Takes in a message of a table's topic. */
    public void update(PipelineRuntime runtime, TopicSource table, Message message, int partition, long offset) {
        runtime.updateTable(
                new TopicTable.Copy(tableOf(table.topic())::get, tableOf(table.topic())::put),
                table,
                message,
                new RecordPosition(table.topic(), partition, offset, message.timestamp(), false));
    }

    /** By chain, as of its last flush. */
    public Map<String, TaskNotes> notes() {
        return notes;
    }

    public ByteStore tableOf(String topic) {
        return tables.computeIfAbsent(topic, unused -> newStore.apply("the table " + topic));
    }
}
