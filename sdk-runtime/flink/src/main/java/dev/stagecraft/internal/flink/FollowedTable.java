package dev.stagecraft.internal.flink;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.sources.TopicTable;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A topic's latest values on the heap, read before the first event and then kept up to date by a thread. */
final class FollowedTable implements TopicTable.Rows, AutoCloseable {
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final TopicSource source;
    private final PipelineRuntime runtime;
    private final CompletableFuture<FollowedTable> loaded = new CompletableFuture<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile Map<String, byte[]> rows = Map.of();
    private volatile @Nullable RuntimeException failure;

    private FollowedTable(TopicSource source, PipelineRuntime runtime) {
        this.source = source;
        this.runtime = runtime;
    }

    /** Returns once it holds all that the topic has now. */
    static FollowedTable load(TopicSource source, PipelineRuntime runtime) {
        FollowedTable table = new FollowedTable(source, runtime);
        Thread follower = new Thread(table::follow, "stagecraft-table-" + source.topic());
        follower.setDaemon(true);
        follower.start();
        try {
            return table.loaded.get();
        } catch (ExecutionException | InterruptedException e) {
            table.close();
            throw RunFailedException.of("the table " + source.topic(), e);
        }
    }

    /** Fails while the copy is not being kept up, since a stale row would be a wrong result. */
    @Override
    public byte @Nullable [] valueOf(byte[] key) {
        RuntimeException cause = failure;
        if (cause != null) {
            String message = "the table " + source.topic() + " cannot be read: " + cause.getMessage();
            throw Failure.of(cause).kind() == Failure.Kind.OUTAGE
                    ? new TransientException(message)
                    : new ConfigurationException(message);
        }
        return rows.get(ByteText.of(key));
    }

    private void follow() {
        try {
            do {
                try {
                    readFromTheStart();
                } catch (RuntimeException e) {
                    failure = e;
                    loaded.completeExceptionally(e);
                }
            } while (!closed.await(PAUSE.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException | Error e) {
            failure = new IllegalStateException(e);
            loaded.completeExceptionally(e);
        }
    }

    private void readFromTheStart() {
        Map<String, byte[]> copy = new ConcurrentHashMap<>();
        Consumer<TopicReader.Received> update = row -> runtime.updateTable(
                new TopicTable.Copy(
                        key -> copy.get(ByteText.of(key)),
                        (key, value) -> copy.compute(ByteText.of(key), (unused, earlier) -> value)),
                source,
                row.message(),
                new RecordPosition(
                        source.topic(),
                        row.partition(),
                        row.offset(),
                        row.message().timestamp(),
                        false));
        BooleanSupplier open = () -> closed.getCount() > 0;
        try (TopicReader reader = new TopicReader(source.connection())) {
            reader.read(source.topic(), false, open, update);
            rows = copy;
            failure = null;
            loaded.complete(this);
            reader.readOn(open, update);
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
