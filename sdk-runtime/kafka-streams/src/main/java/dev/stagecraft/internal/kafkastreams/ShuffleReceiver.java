package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.chain.Chain;
import dev.stagecraft.internal.core.progress.Note;
import dev.stagecraft.internal.core.progress.TaskNotes;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Gives a chain the messages of its shuffle. A commit within a message leaves the offset at that message, so the task's notes say
 * how many of its events are done.
 */
final class ShuffleReceiver {
    private static final long NONE = Long.MIN_VALUE;

    private final Chain chain;
    private long partlyDone;
    private long eventsDone;

    ShuffleReceiver(Chain chain, TaskNotes restored) {
        this.chain = chain;
        this.partlyDone = restored.get(TaskNotes.WHOLE_TASK, Note.PARTLY_DONE.key());
        this.eventsDone = restored.get(TaskNotes.WHOLE_TASK, Note.EVENTS_DONE.key());
    }

    void receive(Chunk chunk) {
        Chunk.Part part = chunk.part();
        for (ConsumerRecord<byte[], byte[]> message : chunk.messages()) {
            int from = message.offset() == partlyDone ? (int) eventsDone : 0;
            if (message.key() == null) {
                chain.receiveWatermark(message.value());
            } else {
                chain.receive(message.value(), from, part == null ? Integer.MAX_VALUE : part.until());
            }
            boolean goesOn = part != null && !part.isLast();
            partlyDone = goesOn ? message.offset() : NONE;
            eventsDone = goesOn ? Math.max(from, requireNonNull(part).until()) : NONE;
        }
    }

    void addNotes(TaskNotes notes) {
        notes.put(TaskNotes.WHOLE_TASK, Note.PARTLY_DONE.key(), partlyDone);
        notes.put(TaskNotes.WHOLE_TASK, Note.EVENTS_DONE.key(), eventsDone);
    }
}
