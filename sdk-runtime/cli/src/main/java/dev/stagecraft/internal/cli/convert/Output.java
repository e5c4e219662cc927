package dev.stagecraft.internal.cli.convert;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.storage.LocalStorage;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.formats.files.Gzip;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Where a conversion goes. A file is written under a hidden name, and gets its own only once it is whole. */
public final class Output {
    private static final Pattern REMOTE = Pattern.compile("\\p{Alpha}[-+.\\p{Alnum}]+://.*");
    private static final int BUFFER_SIZE = 1 << 16;

    private final String name;
    private final DataFormat format;
    private final @Nullable Path file;

    /** Writes a whole file, and closes the stream only if that went well. */
    interface Content {
        void writeTo(OutputStream stream) throws IOException;
    }

    /** Refuses at once what could never be written, since the input may take long to read. */
    public Output(String name, @Nullable DataFormat stated) {
        boolean standard = name.equals(DataFormat.STANDARD_STREAM);
        this.name = standard ? "standard output" : name;
        this.format = DataFormat.of(stated, name, "--to");
        this.file = standard ? null : pathOf(name);
    }

    DataFormat format() {
        return format;
    }

    void write(Content content) {
        try {
            if (file == null) {
                // System.out would hide a full disk or a closed pipe.
                content.writeTo(new FileOutputStream(FileDescriptor.out));
            } else if (Files.exists(file) && !Files.isRegularFile(file)) {
                writeFile(file, content);
            } else {
                replace(Files.exists(file) ? file.toRealPath() : file, content);
            }
        } catch (IOException e) {
            throw failed(e);
        } catch (UncheckedIOException e) {
            throw failed(e.getCause());
        }
    }

    private static Path pathOf(String name) {
        if (REMOTE.matcher(name).matches() && !name.startsWith("file:")) {
            throw new ConfigurationException("the output is a local file, or - for standard output; found "
                    + Uris.show(OptionScalars.toUri(name)));
        }
        Path file = name.startsWith("file:")
                ? LocalStorage.pathOf(OptionScalars.toUri(name))
                : Path.of(name).toAbsolutePath();
        if (Files.isDirectory(file)) {
            throw new ConfigurationException("cannot write " + name + ": it is a folder");
        }
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            throw new ConfigurationException("cannot write " + name + ": the folder " + folder + " does not exist");
        }
        if (!Files.isWritable(Files.exists(file) ? file : folder)) {
            throw new ConfigurationException("cannot write " + name + ": permission denied");
        }
        return file;
    }

    private void replace(Path target, Content content) throws IOException {
        Path draft = target.resolveSibling(".stagecraft-" + UUID.randomUUID() + ".tmp");
        draft.toFile().deleteOnExit();
        try {
            Files.createFile(draft);
            PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
            if (old != null && Files.exists(target)) {
                Files.setPosixFilePermissions(draft, old.readAttributes().permissions());
            }
            writeFile(draft, content);
            try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private void writeFile(Path path, Content content) throws IOException {
        try (OutputStream stream = Files.newOutputStream(path, StandardOpenOption.WRITE)) {
            content.writeTo(Gzip.isNamed(name) ? new GZIPOutputStream(stream, BUFFER_SIZE) : stream);
        }
    }

    private TransientException failed(@Nullable IOException cause) {
        return new TransientException("writing " + name + " failed: " + cause, cause);
    }
}
