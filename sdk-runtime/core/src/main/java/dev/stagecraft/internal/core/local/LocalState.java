package dev.stagecraft.internal.core.local;

import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.state.MemoryStore;
import dev.stagecraft.internal.core.surroundings.Message;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The stores and tables of the in-process host. They hold only bytes, so a run that opens them again is a real restart. */
public final class LocalState {
    private final Map<String, MemoryStore> stores = new TreeMap<>();
    private final Map<String, TaskNotes> notes = new HashMap<>();
    private final Map<String, MemoryStore> tables = new HashMap<>();

    MemoryStore storeOf(String step) {
        return stores.computeIfAbsent(step, unused -> new MemoryStore());
    }

    /** Takes in a message of a table's topic. */
    public void update(PipelineRuntime runtime, TopicSource table, Message message, int partition, long offset) {
        runtime.updateTable(
                tableOf(table.topic())::put,
                table,
                message,
                new RecordPosition(table.topic(), partition, offset, message.timestamp(), false));
    }

    /** By chain, as of its last flush. */
    Map<String, TaskNotes> notes() {
        return notes;
    }

    public MemoryStore tableOf(String topic) {
        return tables.computeIfAbsent(topic, unused -> new MemoryStore());
    }
}
