package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.surroundings.Sender;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds what a record does to the outside world until it has passed every step, and owns the chain's senders. */
public final class Outbox {
    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);

    /** Each step has its own share of a pooled producer. */
    private record User(String step, KafkaConnection connection) {}

    private final PipelineServices services;
    private final @Nullable Sender hostSender;
    private final Map<User, Sender> pooled = new LinkedHashMap<>();
    private final List<Runnable> waiting = new ArrayList<>();

    Outbox(PipelineServices services, @Nullable Sender hostSender) {
        this.services = services;
        this.hostSender = hostSender;
    }

    Sender senderFor(String step, KafkaConnection connection) {
        if (hostSender != null && connection.equals(services.inputConnection())) {
            return hostSender;
        }
        return pooled.computeIfAbsent(
                new User(step, connection),
                user -> services.surroundings().cluster(connection).openSender());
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

    void discard() {
        waiting.clear();
    }

    public void flush() {
        pooled.forEach((user, sender) -> {
            try {
                sender.flush();
            } catch (RuntimeException e) {
                throw RunFailedException.of("step \"" + user.step() + "\" could not send", e);
            }
        });
    }

    public void close() {
        for (Sender sender : pooled.values()) {
            try {
                sender.close();
            } catch (RuntimeException e) {
                LOG.warn("Could not close a producer: {}", e.toString());
            }
        }
        pooled.clear();
    }
}
