package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/** Loads RocksDB's native library. By itself it leaves 15 MB in the temporary folder whenever a signal ends the process. */
final class RocksLibrary {
    private static boolean isLoaded;

    private RocksLibrary() {}

    /** Call before any other use of RocksDB. */
    static synchronized void load() {
        if (isLoaded) {
            return;
        }
        try {
            // RocksDB's own variable, for a temporary folder from which nothing may be run.
            String parent =
                    requireNonNullElse(System.getenv("ROCKSDB_SHAREDLIB_DIR"), System.getProperty("java.io.tmpdir"));
            Path folder = Files.createTempDirectory(Path.of(parent), "stagecraft-rocksdb");
            try {
                NativeLibraryLoader.getInstance().loadLibrary(folder.toString());
            } finally {
                // A library that is loaded needs its file no more. Windows refuses, and deletes it at the exit.
                try (Stream<Path> files = Files.list(folder)) {
                    files.forEach(file -> file.toFile().delete());
                }
                folder.toFile().delete();
            }
        } catch (IOException | UnsatisfiedLinkError e) {
            throw new ConfigurationException(
                    "cannot load RocksDB: " + e
                            + "; set ROCKSDB_SHAREDLIB_DIR to a folder with room, from which code may run",
                    e);
        }
        RocksDB.loadLibrary();
        isLoaded = true;
    }
}
