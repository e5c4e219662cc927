package dev.stagecraft.internal.core.local;

import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.sources.TopicTable;
import dev.stagecraft.internal.core.state.ByteStore;
import dev.stagecraft.internal.core.state.MemoryStore;
import dev.stagecraft.internal.core.state.PartitionStore;
import dev.stagecraft.internal.core.state.StateCache;
import dev.stagecraft.internal.core.state.StepStore;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** The stores and tables of the in-process host. They hold only bytes, so a run that opens them again is a real restart. */
public final class LocalState {
    private record Task(String stepOrOrigin, int partition) {}

    private final Function<String, ByteStore> newStore;
    private final StateCache cache;
    private final Partitioner partitioner;
    private final Map<String, ByteStore> bytesByStep = new HashMap<>();
    private final Map<Task, StepStore> stores = new HashMap<>();
    private final Map<Task, TaskNotes> notes = new HashMap<>();
    private final Map<String, ByteStore> tables = new HashMap<>();

    /** All on the heap. */
    public LocalState() {
        this(owner -> new MemoryStore(), StateCache.forATest(), Partitioner.ONE);
    }

    /** @param newStore is told whose store it makes, for messages */
    public LocalState(Function<String, ByteStore> newStore) {
        this(newStore, Partitioner.ONE);
    }

    public LocalState(Function<String, ByteStore> newStore, Partitioner partitioner) {
        this(newStore, StateCache.forOneOf(1), partitioner);
    }

    private LocalState(Function<String, ByteStore> newStore, StateCache cache, Partitioner partitioner) {
        this.newStore = newStore;
        this.cache = cache;
        this.partitioner = partitioner;
    }

    Partitioner partitioner() {
        return partitioner;
    }

    StepStore storeOf(String step, int partition) {
        return stores.computeIfAbsent(new Task(step, partition), unused -> cache.over(bytesOf(step, partition)));
    }

    /** What lies behind a step's cache. Another host's entries can be put there before the step starts. */
    public ByteStore bytesOf(String step, int partition) {
        ByteStore all = bytesByStep.computeIfAbsent(step, unused -> newStore.apply("step \"" + step + "\""));
        return partitioner.equals(Partitioner.ONE) ? all : new PartitionStore(all, partition);
    }

    /** Takes in a message of a table's topic. */
    public void update(PipelineRuntime runtime, TopicSource table, Message message, int partition, long offset) {
        runtime.updateTable(
                new TopicTable.Copy(tableOf(table.topic())::get, tableOf(table.topic())::put),
                table,
                message,
                new RecordPosition(table.topic(), partition, offset, message.timestamp(), false));
    }

    /** A task's, as of its last flush. They may be added to before it starts. */
    public TaskNotes notesOf(String origin, int partition) {
        return notes.computeIfAbsent(new Task(origin, partition), unused -> TaskNotes.empty());
    }

    void keepNotes(String origin, int partition, TaskNotes latest) {
        notes.put(new Task(origin, partition), latest);
    }

    public ByteStore tableOf(String topic) {
        return tables.computeIfAbsent(topic, unused -> newStore.apply("the table " + topic));
    }
}
