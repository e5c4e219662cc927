package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.connections.KafkaMessages;
import dev.stagecraft.internal.core.chain.Chain;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.failures.Closing;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.progress.Survey;
import dev.stagecraft.internal.core.progress.TaskNotes;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/** Runs one chain for one partition. */
final class ChainTask implements GatedTask {
    private static final long MILLIS_BETWEEN_LOOKS_AT_SURVEY = 250;

    private final Deployment deployment;
    private final TaskName name;
    private final ProcessorContext<byte[], byte[]> context;
    private final CommitGate.ThreadWork work;
    private final TaskHost host;
    private final TaskWriter writer;
    private final Chain chain;
    private final ShuffleReceiver receiver;
    private final @Nullable TopicSource source;
    private final @Nullable String replayTopic;
    private final Map<String, String> channelsByTopic = new HashMap<>();

    /** Null in a pipeline whose tasks take no notes. */
    private final @Nullable TaskOffsets offsets;

    private @Nullable Cancellable alarm;
    private long alarmAt = Long.MAX_VALUE;
    private @Nullable Survey heard;
    private volatile long notedAfterHearing = Survey.NEVER;
    private volatile TaskNotes notes = TaskNotes.empty();

    private ChainTask(Deployment deployment, String origin, ProcessorContext<byte[], byte[]> context) {
        this.deployment = deployment;
        this.name = new TaskName(origin, context.taskId().partition());
        this.context = context;
        this.work = deployment.gate().ofThisThread();
        this.source = deployment.sourceOf(origin).orElse(null);
        this.replayTopic = deployment.replayTopics().get(origin);
        this.offsets = deployment.takesNotes()
                ? deployment.runtime().patiently("could not start", () -> TaskOffsets.open(deployment, name))
                : null;
        TaskNotes restored = offsets == null ? TaskNotes.empty() : offsets.notes();
        this.writer = new TaskWriter(context);
        this.host = new TaskHost(deployment, context, work, writer, restored);
        try {
            this.chain = Chain.open(deployment.runtime(), origin, host);
        } catch (RuntimeException | Error e) {
            host.close();
            throw e;
        }
        this.receiver = new ShuffleReceiver(chain, restored);
    }

    static ChainTask open(Deployment deployment, String origin, ProcessorContext<byte[], byte[]> context) {
        ChainTask task = new ChainTask(deployment, origin, context);
        try {
            task.start();
        } catch (RuntimeException | Error e) {
            Closing.after(e, task::close);
            throw e;
        }
        return task;
    }

    private void start() {
        if (offsets != null) {
            offsets.partitions().stream()
                    .filter(partition -> source != null && !partition.topic().equals(replayTopic))
                    .forEach(partition -> chain.openChannel(OffsetNotes.channelOf(partition), Map.of()));
            hearSurvey();
            // Nothing can be sent from here, and the watermarks must go out again.
            setAlarm(0);
            notes = takeNotes();
        }
        work.adopt(this);
    }

    void process(Chunk chunk) {
        work.touch(this);
        long began = System.nanoTime();
        String topic = chunk.messages().get(0).topic();
        if (topic.equals(replayTopic)) {
            chunk.messages().forEach(this::replay);
        } else if (source != null) {
            String channel = channelOf(topic);
            for (ConsumerRecord<byte[], byte[]> record : chunk.messages()) {
                chain.process(source.recordOf(messageOf(record), record.partition(), record.offset()), channel);
            }
        } else {
            receiver.receive(chunk);
        }
        requireNonNull(work.consumer).pace().note(chunk, System.nanoTime() - began);
        setAlarm(chain.nextDue());
    }

    private TaskNotes takeNotes() {
        TaskNotes taken = chain.notes();
        receiver.addNotes(taken);
        return taken;
    }

    private String channelOf(String topic) {
        return channelsByTopic.computeIfAbsent(
                topic, unused -> OffsetNotes.channelOf(new TopicPartition(topic, name.partition())));
    }

    private void replay(ConsumerRecord<byte[], byte[]> record) {
        Message message = messageOf(record);
        RecordPosition position =
                new RecordPosition(record.topic(), record.partition(), record.offset(), message.timestamp(), false);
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

    private Message messageOf(ConsumerRecord<byte[], byte[]> record) {
        return new Message(
                record.topic(),
                record.key(),
                record.value(),
                KafkaMessages.fromKafka(record.headers()),
                // Old clients write messages without one.
                record.timestamp() < 0 ? deployment.runtime().clock().millis() : record.timestamp());
    }

    /** Has the task woken by a time, unless it will be anyway. */
    private void setAlarm(long due) {
        if (due >= alarmAt) {
            return;
        }
        long now = deployment.runtime().clock().millis();
        long at = Math.max(now + 1, due);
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
        hearSurvey();
        chain.tick();
        // Only the task's own thread can wake it, so it has to look.
        long look =
                heard == null ? Long.MAX_VALUE : deployment.runtime().clock().millis() + MILLIS_BETWEEN_LOOKS_AT_SURVEY;
        setAlarm(Math.min(look, chain.nextDue()));
    }

    private void hearSurvey() {
        Survey latest = deployment.survey().get();
        if (latest != null && !latest.equals(heard) && chain.makesWatermarks()) {
            heard = latest;
            chain.hear(latest);
        }
    }

    private void cancelAlarm() {
        if (alarm != null) {
            alarm.cancel();
        }
        alarm = null;
        alarmAt = Long.MAX_VALUE;
    }

    @Override
    public TaskName name() {
        return name;
    }

    @Override
    public void requestCommit() {
        context.commit();
    }

    @Override
    public void flush() {
        chain.flush();
        host.flush();
        writer.asProcessor(() -> setAlarm(chain.nextDue()));
    }

    @Override
    public void noteProgress() {
        if (offsets != null) {
            notes = takeNotes();
            notedAfterHearing =
                    !chain.makesWatermarks() ? Long.MAX_VALUE : heard == null ? Survey.NEVER : heard.caughtUpTo();
        }
    }

    @Override
    public TaskNotes notes() {
        return notes;
    }

    @Override
    public void complete(Map<TopicPartition, OffsetAndMetadata> committing, boolean mustStay) {
        if (offsets != null) {
            offsets.complete(committing, notes, mustStay);
        }
    }

    @Override
    public boolean hasHeard(long caughtUpTo) {
        return notedAfterHearing >= caughtUpTo;
    }

    /** A task that closes with records unflushed commits none of them. */
    void close() {
        cancelAlarm();

        work.forget(this);
        host.close();
        chain.close();
    }
}
