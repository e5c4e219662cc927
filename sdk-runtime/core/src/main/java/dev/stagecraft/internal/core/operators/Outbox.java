package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.failures.Closing;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.ServerWait;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Sender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds what a record does to the outside world until it has passed every step, and owns the chain's senders. */
public final class Outbox implements AutoCloseable {

    /** Each step has its own share of a pooled producer. */
    private record User(String step, KafkaConnection connection) {}

    private final PipelineServices services;
    private final Duration patience;
    private final ServerWait sending;
    private final @Nullable Sender hostSender;
    private final Map<User, Sender> pooled = new LinkedHashMap<>();
    private final List<Runnable> waiting = new ArrayList<>();

    Outbox(Plan plan, @Nullable Sender hostSender, ServerWait sending) {
        this.services = plan.services();
        this.patience = plan.definition().settings().retryFor();
        this.sending = sending;
        this.hostSender = hostSender;
    }

    Sender senderFor(String step, KafkaConnection connection) {
        if (hostSender != null && connection.equals(services.inputConnection())) {
            return hostSender;
        }
        Sender sender = pooled.computeIfAbsent(
                new User(step, connection),
                user -> services.surroundings().cluster(connection).openSender(patience));
        return message -> sending.during(() -> sender.send(message));
    }

    public void add(Runnable effect) {
        waiting.add(effect);
    }

    void release() {
        try {
            for (Runnable effect : waiting) {
                effect.run();
            }
        } finally {
            waiting.clear();
        }
    }

    void reportUndone(String failedIn) {
        for (Runnable effect : waiting) {
            if (effect instanceof EventReport report) {
                report.undo(failedIn);
            }
        }
    }

    void discard() {
        waiting.clear();
    }

    public void flush() {
        pooled.forEach((user, sender) -> {
            try {
                sending.during(sender::flush);
            } catch (RuntimeException e) {
                throw RunFailedException.of("step \"" + user.step() + "\" could not send", e);
            }
        });
    }

    @Override
    public void close() {
        Closing.all(pooled.values().stream(), "could not close a producer");
    }
}
