package dev.stagecraft.internal.core.storage;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.OutputFile;
import dev.stagecraft.api.OutputFolder;
import dev.stagecraft.api.RowFormat;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.files.RecordAppender;
import dev.stagecraft.internal.formats.files.RecordEncoder;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A draft's name spells its target and its format, so that any process can publish it with no other knowledge. */
final class DraftFolder implements OutputFolder {
    private static final String DRAFTS = ".in-progress/";
    private static final String DRAFT_END = ".draft";
    private static final int LONGEST_NAME = 200;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9=-][\\w.=-]*+(/[A-Za-z0-9=-][\\w.=-]*+)*+");
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Storage storage;
    private final Drafts drafts;
    private final URI folder;
    private final RowFormat format;
    private final RecordEncoder encoder;

    DraftFolder(Storage storage, URI location, RowFormat format, RecordEncoder encoder) {
        if (storage.find(location).filter(entry -> !entry.folder()).isPresent()) {
            throw new ConfigurationException(Uris.show(location) + " is a file, not a folder");
        }
        this.storage = storage;
        this.drafts = storage.draftsAt(location);
        this.folder = location.toString().endsWith("/") ? location : URI.create(location + "/");
        this.format = format;
        this.encoder = encoder;
    }

    @Override
    public byte[] encode(Struct row) {
        return encoder.encode(row);
    }

    @Override
    public OutputFile create(String name) {
        if (name.length() > LONGEST_NAME || !NAME.matcher(name).matches()) {
            throw new ConfigurationException(Values.describe(name) + " cannot name a file: use up to " + LONGEST_NAME
                    + " letters, digits and . _ = - /, with no part that starts with . or _");
        }
        String path = name + "-" + HexFormat.of().toHexDigits(RANDOM.nextLong()) + extensionOf(format);
        try {
            return new OpenFile(
                    drafts.create(folder.resolve(DRAFTS + path.replace('/', '~') + DRAFT_END), folder.resolve(path)));
        } catch (IOException e) {
            throw failed(e);
        }
    }

    @Override
    public boolean recover() {
        boolean settled = true;
        RuntimeException failure = null;
        URI hidden = folder.resolve(DRAFTS);
        for (Storage.Entry entry :
                storage.find(hidden).isEmpty() ? List.<Storage.Entry>of() : storage.children(hidden)) {
            try {
                settled &= recover(entry);
            } catch (IOException e) {
                // One draft that cannot be read must not hold back the others.
                failure = failed(e);
            }
        }
        if (failure != null) {
            throw failure;
        }
        return settled;
    }

    private boolean recover(Storage.Entry entry) throws IOException {
        String path = entry.name().replace('~', '/');
        for (RowFormat own : RowFormat.values()) {
            if (!entry.folder()
                    && path.endsWith(extensionOf(own) + DRAFT_END)
                    && NAME.matcher(path).matches()) {
                URI target = folder.resolve(path.substring(0, path.length() - DRAFT_END.length()));
                return drafts.recover(entry.uri(), target, content -> WholeRecords.lengthOf(own, content));
            }
        }
        return true;
    }

    private static String extensionOf(RowFormat format) {
        return switch (format) {
            case JSON_LINES -> ".jsonl";
            case CSV, RAW_CSV -> ".csv";
            case AVRO -> ".avro";
        };
    }

    private RuntimeException failed(IOException cause) {
        String start = "cannot write in " + Uris.show(folder) + ": ";
        String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        if (cause instanceof AccessDeniedException) {
            return new ConfigurationException(start + "permission denied: " + reason, cause);
        }
        if (cause instanceof FileAlreadyExistsException) {
            return new ConfigurationException(start + "a file is in the way: " + reason, cause);
        }
        return new TransientException(start + cause.getClass().getSimpleName() + ": " + reason, cause);
    }

    private final class OpenFile implements OutputFile {
        private final Drafts.Draft draft;
        private @Nullable RecordAppender appender;
        private long size;
        private boolean ended;

        OpenFile(Drafts.Draft draft) {
            this.draft = draft;
        }

        @Override
        public void append(List<byte[]> rows) {
            orAbandon(() -> {
                RecordAppender open = appender();
                for (byte[] row : rows) {
                    open.append(row);
                }
                open.flush();
                draft.sync();
            });
        }

        @Override
        public long size() {
            return size;
        }

        /** No format has anything after its last record. */
        @Override
        public void publish() {
            orAbandon(() -> {
                appender().flush();
                draft.publish();
            });
            ended = true;
        }

        private RecordAppender appender() throws IOException {
            if (appender == null) {
                appender = encoder.open(new FilterOutputStream(draft.stream()) {
                    @Override
                    public void write(int single) throws IOException {
                        write(new byte[] {(byte) single}, 0, 1);
                    }

                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        out.write(bytes, offset, length);
                        size += length;
                    }
                });
            }
            return appender;
        }

        private void orAbandon(Work work) {
            if (ended) {
                throw new IllegalStateException("the file was published or given up; create another");
            }
            ended = true;
            try {
                work.run();
                ended = false;
            } catch (IOException e) {
                throw failed(e);
            } finally {
                if (ended) {
                    draft.abandon();
                }
            }
        }
    }

    private interface Work {
        void run() throws IOException;
    }
}
