package dev.stagecraft.internal.core.errors;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Event;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.host.Host;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Sender;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies each step's error policy. */
public final class BadRecords {
    private static final Logger LOG = LoggerFactory.getLogger(BadRecords.class);
    /** Dead letters speak for themselves, so the log shows only the first few. */
    private static final int LETTERS_LOGGED = 3;

    private final PipelineRuntime runtime;
    private final Map<String, ErrorPolicy> policies = new HashMap<>();
    private final Map<ErrorPolicy, Consumer<Letter>> letters = new HashMap<>();

    /** @param senders gives the chain's sender for a connection */
    public BadRecords(PipelineRuntime runtime, Host host, Function<KafkaConnection, Sender> senders) {
        this.runtime = runtime;
        for (StepDefinition step : runtime.plan().definitions()) {
            policies.put(step.id(), step.onError());
            if (step.onError() instanceof ErrorPolicy.DeadLetter policy) {
                letters.computeIfAbsent(
                        policy,
                        unused -> host.deadLetters()
                                .<Consumer<Letter>>map(sink -> letter -> sink.accept(policy.topic(), letter))
                                .orElseGet(() -> new DeadLetters(policy, runtime, senders)::send));
            }
        }
    }

    /** @param event the one that is to blame, where that is known */
    public void handle(SourceRecord record, String step, Failure failure, @Nullable Event event) {
        runtime.metricsOf(step).recordFailed();
        report(step, record.position(), failure.message(), event);
        applyPolicy(record, step, failure);
    }

    /** For a record that the operator has asked to leave out. */
    public void skip(RecordPosition position, String step) {
        LOG.warn("Skipped the record at {}, as asked", position);
        runtime.metricsOf(step).recordFailed();
        report(step, position, "left out by --skip", null);
    }

    /** For a record that a sink rejects after it has passed. */
    void handleAfterPassing(SourceRecord record, String step, Failure failure) {
        runtime.metricsOf(step).recordFailedAfterPassing();
        report(step, record.position(), failure.message(), null);
        applyPolicy(record, step, failure);
    }

    private void report(String step, RecordPosition position, String reason, @Nullable Event event) {
        RunObserver observer = runtime.observer();
        if (observer != null) {
            observer.failed(step, position, reason, event);
        }
    }

    private void applyPolicy(SourceRecord record, String step, Failure failure) {
        String report = "bad record at %s: step \"%s\": %s".formatted(record.position(), step, failure.message());
        ErrorPolicy policy = policies.get(step);
        if (policy == ErrorPolicy.Simple.FAIL) {
            throw RunFailedException.ofBadRecord(
                    failure,
                    report + "\n  to carry on past bad records, set onError: skip or onError: {deadLetter: TOPIC}"
                            + adviceToSkip(record.position()));
        }
        StepMetrics metrics = runtime.metricsOf(step);
        Throwable trace = failure.kind() == Failure.Kind.UNEXPECTED && metrics.failed() == 1 ? failure.cause() : null;
        Consumer<Letter> route = letters.get(policy);
        if (route == null) {
            LOG.warn("Skipped a " + report, trace);
        } else {
            send(route, record, step, failure, report);
            if (metrics.failed() <= LETTERS_LOGGED) {
                LOG.warn("Dead letter: " + report, trace);
            } else {
                LOG.debug("Dead letter: {}", report);
            }
        }
        RunObserver observer = runtime.observer();
        if (observer != null) {
            observer.rejected(record, step, failure);
        }
    }

    private void send(Consumer<Letter> route, SourceRecord record, String step, Failure failure, String report) {
        String pipeline = runtime.plan().definition().name();
        try {
            route.accept(
                    new Letter(record.original(), pipeline, step, failure.message(), record.position(), record.form()));
        } catch (BadValueException e) {
            throw new RunFailedException(
                    Failure.Kind.CONFIGURATION, report + "\n  it cannot become a dead letter: " + e.getMessage(), e);
        }
    }

    private String adviceToSkip(RecordPosition position) {
        return runtime.plan().services().host().feedsRecords() || position.inFile() || position.isTimer()
                ? ""
                : "; past this one alone, run with --skip " + position.address();
    }
}
