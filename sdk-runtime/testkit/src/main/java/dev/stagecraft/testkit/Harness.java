package dev.stagecraft.testkit;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Table;
import dev.stagecraft.internal.testkit.PipelineDriver;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A running stage or pipeline. Each call does all its work on the caller's thread before it returns, and throws
 * {@link PipelineException} where a real run would stop. After that the harness takes no more input, but still tells what
 * it has seen. An outage is waited out for a second at most.
 *
 * <p>The calls that give input return the events that left the last step because of it. In a {@link Simulation}
 * input only gathers, and is worked off by the next call of any other kind.
 */
public final class Harness implements AutoCloseable {
    private final PipelineDriver driver;

    Harness(PipelineDriver driver) {
        this.driver = driver;
    }

    /** Sends an event to the only source, in the text form of {@link TestEvent#of(String)}. */
    public List<Event> send(String event) {
        return send(TestEvent.of(event));
    }

    /** Sends an event with these attributes to the only source. */
    public List<Event> send(Map<String, ? extends @Nullable Object> event) {
        return send(TestEvent.of(event));
    }

    /** Sends the only source one record that gives all these events. Nothing is decoded. */
    public List<Event> send(TestEvent... record) {
        return outputOf(() -> driver.sendEvents(null, fieldsOf(record)));
    }

    /** Sends a message through the decoding of the only source. To a file source, it is the content of a file. */
    public List<Event> send(TestMessage message) {
        return outputOf(() -> driver.sendMessage(null, message.fields()));
    }

    /** Like {@link #send(TestEvent...)}, to the source with this id. */
    public List<Event> sendTo(String source, TestEvent... record) {
        return outputOf(() -> driver.sendEvents(source, fieldsOf(record)));
    }

    /** Like {@link #send(TestMessage)}, to the source with this id. */
    public List<Event> sendTo(String source, TestMessage message) {
        return outputOf(() -> driver.sendMessage(source, message.fields()));
    }

    /** Has the file source with this id read the files that it names. */
    public List<Event> read(String source) {
        return outputOf(() -> driver.read(source));
    }

    /** Sends a message to a topic that a step keeps as a {@link Table}. */
    public void sendToTable(String topic, TestMessage message) {
        outputOf(() -> driver.sendToTable(topic, message.fields()));
    }

    /** Stops every stage, and starts new instances. All that they have of the old ones is the bytes of their state and timers. */
    public void restart() {
        outputOf(driver::restart);
    }

    /** Fires every timer and empties every batch, as the end of a pipeline's files does. */
    public List<Event> endInput() {
        return outputOf(driver::endInput);
    }

    /**
     * Moves the clock forward, and fires the timers and batches that fall due. Event time moves with it only once a
     * source has been quiet for its {@code quietAfter}.
     */
    public List<Event> advance(Duration time) {
        return outputOf(() -> driver.advance(time));
    }

    /** Has every stage {@linkplain EventProcessor#flush flush}, as before a commit. */
    public void flush() {
        outputOf(driver::flush);
    }

    /** The clock's time. It starts at 2026-01-01T00:00:00Z, and only {@link #advance} moves it. */
    public Instant now() {
        return driver.now();
    }

    /** All events that have left the last step. */
    public List<Event> events() {
        return events(driver.lastStep());
    }

    /**
     * All events that have left a source or a step. Those of a record that failed are not among them.
     *
     * @param output a step's id, or {@code step.output} for a named output
     */
    public List<Event> events(String output) {
        return List.copyOf(settled().events(output));
    }

    /**
     * All messages that were sent to a topic, dead letters included.
     *
     * @throws ConfigurationException if the pipeline does not use the topic
     */
    public List<SentMessage> messages(String topic) {
        return settled().messages(topic).stream()
                .map(message -> new SentMessage(message, driver.topic(topic)))
                .toList();
    }

    /** The bad records that became dead letters. The letters themselves are {@link #messages} of their topic. */
    public List<BadRecord> deadLetters() {
        return badRecords(true);
    }

    /** The bad records that were skipped. */
    public List<BadRecord> skipped() {
        return badRecords(false);
    }

    /** The {@linkplain ProcessorContext#counter counters} of the last step, by name. */
    public Map<String, Long> counters() {
        return counters(driver.lastStep());
    }

    /** The counters of the step with this id, by name. */
    public Map<String, Long> counters(String step) {
        return settled().counters(step);
    }

    /** Stops as a run does: flushes, unless it has failed, and closes every stage. The kit calls this too. */
    @Override
    public void close() {
        outputOf(driver::close);
    }

    /**
     * Takes the dead letters so far back in, each once, as {@code stagecraft replay} does, and gives what the last step emits. The
     * letter of a source's record is decoded again, so send such records as messages.
     */
    public List<Event> replay() {
        return outputOf(driver::replay);
    }

    private List<BadRecord> badRecords(boolean deadLetters) {
        return settled().rejections().stream()
                .filter(rejection -> rejection.deadLetter() == deadLetters)
                .map(BadRecord::new)
                .toList();
    }

    private PipelineDriver settled() {
        outputOf(driver::settle);
        return driver;
    }

    private List<Event> outputOf(Runnable action) {
        List<Event> all = driver.events(driver.lastStep());
        int before = all.size();
        return PipelineException.during(() -> {
            action.run();
            return List.copyOf(all.subList(before, all.size()));
        });
    }

    private static List<Map<String, @Nullable Object>> fieldsOf(TestEvent[] events) {
        return Arrays.stream(events).map(TestEvent::fields).toList();
    }

    /** The rows that a step's table holds now, in the order of their keys. Unlike its events, they do not depend on any race. */
    public List<Event> rows(String output) {
        return settled().rows(output);
    }
}
