package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.connections.KafkaMessages;
import dev.stagecraft.internal.core.chain.Chain;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.Message;
import java.time.Duration;
import java.util.Collection;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Runs one chain for one partition. */
final class ChainTask {
    private static final long MILLIS_BETWEEN_LOOKS_FOR_QUIET = 500;

    private final Deployment deployment;
    private final String origin;
    private final ProcessorContext<byte[], Message> context;
    private final CommitGate.ThreadWork work;
    private final Chain chain;
    private final @Nullable TopicSource source;
    private final @Nullable String replayTopic;
    private @Nullable Cancellable alarm;
    private long alarmAt = Long.MAX_VALUE;
    private volatile boolean awaitsQuiet;
    private volatile long doneThrough;

    private ChainTask(Deployment deployment, String origin, ProcessorContext<byte[], Message> context) {
        this.deployment = deployment;
        this.origin = origin;
        this.context = context;
        this.work = deployment.gate().ofThisThread();
        this.source = deployment.sourceOf(origin).orElse(null);
        this.replayTopic = deployment.replayTopics().get(origin);
        this.chain = Chain.open(deployment.runtime(), origin, new TaskHost(deployment, origin, context, work));
    }

    static ChainTask open(Deployment deployment, String origin, ProcessorContext<byte[], Message> context) {
        ChainTask task = new ChainTask(deployment, origin, context);
        task.setAlarm();
        task.noteProgress();
        deployment.gate().tasks().add(task);
        return task;
    }

    void process(Record<byte[], byte[]> record) {
        RecordMetadata place = context.recordMetadata().orElseThrow();
        work.touch(this);
        if (place.topic().equals(replayTopic)) {
            replay(
                    messageOf(record, place),
                    new RecordPosition(place.topic(), place.partition(), place.offset(), record.timestamp(), false));
        } else if (source != null) {
            chain.process(source.recordOf(messageOf(record, place), place.partition(), place.offset()));
        } else {
            chain.receive(record.value());
        }
        setAlarm();
    }

    private void replay(Message message, RecordPosition position) {
        if (deployment.runtime().skips(position)) {
            return;
        }
        try {
            chain.replay(Letter.of(message).orElseThrow(() -> new ConfigurationException("it is no dead letter")));
        } catch (ConfigurationException e) {
            throw RunFailedException.of(
                    "cannot replay the message at " + position + " (--skip " + position.address() + " passes over it)",
                    e);
        }
    }

    private static Message messageOf(Record<byte[], byte[]> record, RecordMetadata place) {
        return new Message(
                place.topic(),
                record.key(),
                record.value(),
                KafkaMessages.fromKafka(record.headers()),
                record.timestamp());
    }

    /** Every punctuation costs a commit, so there is none while nothing waits for one. */
    private void setAlarm() {
        boolean listens = chain.awaitsQuiet();
        if (listens != awaitsQuiet) {
            awaitsQuiet = listens;
        }
        long due = chain.nextDue();
        if (due == Long.MAX_VALUE && !listens) {
            return;
        }
        long now = deployment.runtime().clock().millis();
        long at = Math.max(now + 1, listens ? Math.min(due, now + MILLIS_BETWEEN_LOOKS_FOR_QUIET) : due);
        if (at < alarmAt) {
            cancelAlarm();
            alarmAt = at;
            alarm = context.schedule(
                    Duration.ofMillis(at - now),
                    PunctuationType.WALL_CLOCK_TIME,
                    time -> deployment.gate().guard(this::ring));
        }
    }

    private void ring() {
        cancelAlarm();
        work.touch(this);
        chain.tick(deployment.gate().caughtUpTo());
        setAlarm();
    }

    private void cancelAlarm() {
        if (alarm != null) {
            alarm.cancel();
        }
        alarm = null;
        alarmAt = Long.MAX_VALUE;
    }

    void flush() {
        chain.flush();
    }

    /** Called once all that the chain has sent is with the broker. */
    void noteProgress() {
        doneThrough = chain.doneThrough();
    }

    /** Safe for any thread, as of the last flush. */
    boolean owesWork(Collection<String> origins, long receivedBy) {
        return origins.contains(origin) && doneThrough <= receivedBy;
    }

    /** Safe for any thread. */
    boolean awaitsQuiet() {
        return awaitsQuiet;
    }

    /** A task that closes with records unflushed commits none of them. */
    void close() {
        cancelAlarm();
        deployment.gate().tasks().remove(this);
        work.forget(this);
        chain.close();
    }
}
