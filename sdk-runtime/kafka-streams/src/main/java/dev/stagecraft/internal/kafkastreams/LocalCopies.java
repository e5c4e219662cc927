package dev.stagecraft.internal.kafkastreams;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** The {@link StateFolder}s of one pipeline's copies on this machine, which are locked while this is open. */
final class LocalCopies implements AutoCloseable {
    private final Path folder;
    private final List<Path> copies = new ArrayList<>();
    private final List<FileChannel> locks = new ArrayList<>();

    /** @param folder the pipeline's, which need not exist */
    LocalCopies(Path folder) {
        this.folder = folder;
    }

    /** Says false if a process holds one of them. */
    boolean lock() throws IOException {
        if (Files.isDirectory(folder)) {
            try (Stream<Path> entries = Files.list(folder)) {
                entries.filter(entry -> Files.isDirectory(entry)
                                && String.valueOf(entry.getFileName()).matches(StateFolder.COPY + "\\d+"))
                        .forEach(copies::add);
            }
        }
        for (Path copy : copies) {
            Path file = copy.resolve(StateFolder.LOCK);
            if (Files.exists(file)) {
                FileChannel lock = FileChannel.open(file, StandardOpenOption.WRITE);
                locks.add(lock);
                if (lock.tryLock() == null) {
                    return false;
                }
            }
        }
        return true;
    }

    boolean holdsAnything() {
        return !copies.isEmpty() || Files.exists(folder.resolve(StateFolder.KEEPS_OFFSETS));
    }

    /** Deletes only what runs have put there, since the folder may be one that the user has for something else. */
    void delete() throws IOException {
        if (!holdsAnything()) {
            return;
        }
        for (Path copy : copies) {
            Utils.delete(copy.toFile());
        }
        Files.deleteIfExists(folder.resolve(StateFolder.KEEPS_OFFSETS));
        boolean isEmpty;
        try (Stream<Path> others = Files.list(folder)) {
            isEmpty = others.findAny().isEmpty();
        }
        if (isEmpty) {
            Files.delete(folder);
        }
    }

    @Override
    public void close() throws IOException {
        for (FileChannel lock : locks) {
            lock.close();
        }
    }
}
