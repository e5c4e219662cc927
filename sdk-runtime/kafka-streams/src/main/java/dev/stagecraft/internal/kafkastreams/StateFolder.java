package dev.stagecraft.internal.kafkastreams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.connections.Causes;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One copy's local files, in {@code DIR/PIPELINE/copy-N/FINGERPRINT}. Copies on one machine take the first folder that
 * no other holds. Everything in it can be rebuilt from Kafka.
 */
final class StateFolder implements AutoCloseable {
    static final String UUID_FORM = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

    private static final Logger LOG = LoggerFactory.getLogger(StateFolder.class);
    static final String COPY = "copy-";
    static final String LOCK = "lock";
    static final String KEEPS_OFFSETS = "keeps-offsets";
    private static final String IDENTITY = "identity";
    private static final Duration BETWEEN_TOUCHES = Duration.ofMinutes(1);

    /** RocksDB needs more than this to write a table, so a write that fails beside less has failed for want of room. */
    private static final long NEARLY_FULL = 64 << 20;

    private final FileChannel lock;
    private final Path path;
    private final String identity;
    private long nextTouch = System.nanoTime();

    private StateFolder(FileChannel lock, Path copy, Preparation run) throws IOException {
        this.lock = lock;
        this.path = copy.resolve(
                UUID.nameUUIDFromBytes(run.fingerprint().getBytes(UTF_8)).toString());
        Path file = path.resolve(IDENTITY);
        boolean isStale = Files.exists(file)
                && Files.getLastModifiedTime(file)
                        .toInstant()
                        .plus(run.localFilesLast())
                        .isBefore(Instant.now());
        String known = Files.exists(file) ? Files.readString(file).strip() : "";
        try (Stream<Path> folders = Files.list(copy)) {
            for (Path outdated : folders.filter(folder -> (isStale || !folder.equals(path))
                            && String.valueOf(folder.getFileName()).matches(UUID_FORM))
                    .toList()) {
                Utils.delete(outdated.toFile());
            }
        }
        this.identity = known.isEmpty() ? UUID.randomUUID().toString() : known;
        if (isStale || known.isEmpty()) {
            Files.createDirectories(path);
            Files.writeString(file, identity);
        }
    }

    /** Deletes the files that the run must not use. */
    static StateFolder open(Path root, Preparation run) {
        try {
            Path pipeline = Files.createDirectories(
                    root.resolve(run.deployment().group().name()));
            if (run.keepsOffsets()) {
                Files.writeString(pipeline.resolve(KEEPS_OFFSETS), "");
            }
            for (int number = 1; ; number++) {
                Path copy = Files.createDirectories(pipeline.resolve(COPY + number));
                FileChannel lock =
                        FileChannel.open(copy.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                if (lock.tryLock() != null) {
                    return new StateFolder(lock, copy, run);
                }
                lock.close();
            }
        } catch (IOException e) {
            throw unusable(root, e.toString(), e);
        }
    }

    static Optional<Path> usedWithoutKeptOffsets(Path root, String pipeline) {
        return Optional.of(root.resolve(pipeline))
                .filter(folder ->
                        Files.exists(folder.resolve(COPY + 1)) && !Files.exists(folder.resolve(KEEPS_OFFSETS)));
    }

    Path path() {
        return path;
    }

    /** The same after a restart, so that the new process takes the place of the dead one at once. */
    String identity() {
        return identity;
    }

    /** Notes that the files are up to date. */
    void touch() {
        if (System.nanoTime() - nextTouch >= 0) {
            nextTouch = System.nanoTime() + BETWEEN_TOUCHES.toNanos();
            try {
                Files.setLastModifiedTime(path.resolve(IDENTITY), FileTime.from(Instant.now()));
            } catch (IOException e) {
                throw unusable(path, e.toString(), e);
            }
        }
    }

    /** Empty unless the failure is of the local files. */
    Optional<RuntimeException> explain(Throwable thrown) {
        boolean isOfStore = Causes.include(thrown, ProcessorStateException.class);
        return Causes.of(thrown)
                .filter(cause -> cause instanceof RocksDBException || (isOfStore && cause instanceof IOException))
                .findFirst()
                .map(cause -> unusable(
                        path,
                        (path.toFile().getUsableSpace() < NEARLY_FULL ? "its disk is full: " : "")
                                + Causes.firstLine(cause),
                        cause));
    }

    private static ConfigurationException unusable(Path folder, String reason, Throwable cause) {
        return new ConfigurationException(
                "cannot use the state folder " + folder + ": " + reason
                        + "; make room there, or choose another with --state-dir. Its files are rebuilt from Kafka",
                cause);
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            LOG.warn("Could not unlock {}: {}", path, e.toString());
        }
    }
}
