package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.runtime.ServerWait;
import dev.stagecraft.internal.core.state.StateCache;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a run's tasks and their commits. It flushes a thread's chains before Kafka Streams commits, and after
 * any failure lets nothing commit. The failure has to stick: Streams goes on to commit other tasks while it closes.
 */
final class CommitGate {

    private final Map<Thread, ThreadWork> threads = new ConcurrentHashMap<>();
    private final Set<GatedTask> tasks = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable RunFailedException> failure = new AtomicReference<>();
    private final Duration commitInterval;
    private final int threadCount;

    /** How often in a row a thread's work was thrown away uncommitted, and {@link System#nanoTime} at the first. */
    record Losses(int count, long since) {}

    /** What one thread has done since it last committed. Only that thread may use it, but for its wait and its losses. */
    final class ThreadWork {
        private final Set<GatedTask> open = new LinkedHashSet<>();
        private final Set<GatedTask> unflushed = new LinkedHashSet<>();
        private final StateCache cache = StateCache.forOneOf(threadCount);
        private final CommitTimer timer = new CommitTimer(commitInterval, System.nanoTime());
        private long busySince;
        private final ServerWait waiting = new ServerWait();
        private final Set<GatedTask> uncommitted = new HashSet<>();
        private volatile @Nullable Losses losses;

        /** The thread's own clients, once it has used them. */
        @Nullable
        GatedConsumer consumer;

        @Nullable
        GatedProducer producer;

        ServerWait waiting() {
            return waiting;
        }

        Optional<Losses> losses() {
            return Optional.ofNullable(losses);
        }

        void noteCommitted() {
            uncommitted.clear();
            losses = null;
        }

        void adopt(GatedTask task) {
            open.add(task);
            tasks.add(task);
        }

        void touch(GatedTask task) {
            if (unflushed.isEmpty()) {
                busySince = System.nanoTime();
            }
            if (unflushed.add(task)) {
                uncommitted.add(task);
            }
        }

        void forget(GatedTask task) {
            if (uncommitted.contains(task)) {
                uncommitted.clear();
                Losses before = losses;
                losses = before == null
                        ? new Losses(1, System.nanoTime())
                        : new Losses(before.count() + 1, before.since());
            }
            open.remove(task);
            tasks.remove(task);
            unflushed.remove(task);
        }

        StateCache cache() {
            return cache;
        }

        /** The offsets with their tasks' notes. Unless they must stay, those that say nothing new are left out. */
        Map<TopicPartition, OffsetAndMetadata> completed(
                Map<TopicPartition, OffsetAndMetadata> offsets, boolean mustStay) {
            Map<TopicPartition, OffsetAndMetadata> all = new HashMap<>(offsets);
            open.forEach(task -> task.complete(all, mustStay));
            return all;
        }

        boolean hasTime() {
            return timer.hasTime(busySince, System.nanoTime());
        }

        void noteBacklog(long nanos) {
            timer.noteBacklog(nanos, System.nanoTime());
        }

        /** Asks for a commit if one is due, and gives how long a poll may wait. */
        Duration beforePoll(Duration timeout) {
            if (unflushed.isEmpty()) {
                return timeout;
            }
            Duration left = Duration.ofNanos(timer.nanosLeft(System.nanoTime()));
            if (left.isZero()) {
                unflushed.forEach(GatedTask::requestCommit);
                return left;
            }
            // A poll's clock counts whole milliseconds.
            return Collections.min(List.of(timeout, left.plusMillis(1)));
        }
    }

    CommitGate(Duration commitInterval, int threadCount) {
        this.threadCount = threadCount;
        this.commitInterval = commitInterval;
    }

    ThreadWork ofThisThread() {
        return threads.computeIfAbsent(Thread.currentThread(), thread -> new ThreadWork());
    }

    Collection<ThreadWork> threads() {
        return threads.values();
    }

    /** Those that are open in this process. */
    Set<GatedTask> tasks() {
        return tasks;
    }

    /** Runs a task's work. Kafka Streams gets its own exceptions back, since it recovers from some. */
    void guard(Runnable work) {
        try {
            work.run();
        } catch (RunFailedException e) {
            throw fail(e);
        } catch (HostError e) {
            throw e.original();
        }
    }

    /** @param producerFlush waits for the messages of the thread's own producer */
    void beforeCommit(Runnable producerFlush) {
        throwIfFailed();
        Set<GatedTask> unflushed = ofThisThread().unflushed;
        try {
            unflushed.forEach(GatedTask::flush);
        } catch (HostError e) {
            throw e.original();
        } catch (RuntimeException | Error e) {
            throw fail(RunFailedException.of("could not flush", e));
        }
        producerFlush.run();
        guard(() -> unflushed.forEach(GatedTask::noteProgress));
        if (!unflushed.isEmpty()) {
            ofThisThread().timer.noteCommit(System.nanoTime());
        }
        unflushed.clear();
    }

    /** Kafka Streams flushes before it commits, but does not promise to. Should that change, a sink's rows would be lost. */
    void requireFlushed() {
        throwIfFailed();
        Optional<GatedTask> task = ofThisThread().unflushed.stream().findFirst();
        if (task.isPresent()) {
            throw fail(RunFailedException.of(
                    "refused to commit",
                    new IllegalStateException(
                            "Kafka Streams has not flushed the steps after \"%s\", so their output may not be written yet; is it the version that Stagecraft ships with?"
                                    .formatted(task.get().name().origin()))));
        }
    }

    /** Keeps the first failure, which the others follow from. */
    RunFailedException fail(RunFailedException failed) {
        failure.compareAndSet(null, failed);
        return failed;
    }

    boolean hasFailed() {
        return failure.get() != null;
    }

    void throwIfFailed() {
        RunFailedException failed = failure.get();
        if (failed != null) {
            throw failed;
        }
    }
}
