package dev.stagecraft.stages.internal.files;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.OutputFolder;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.RowFormat;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.stages.internal.Checks;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Files are named {@code PREFIX-TIME-RANDOM.jsonl}, {@code .csv} or {@code .avro}. Each is written in the hidden folder
 * {@code .in-progress}, and moved into place when it is full or old, or when the run stops, so readers never see part of
 * one. Each task has files of its own, and any number of copies may share the folder. Events pass on.
 *
 * <p>Rows are written <b>at least once</b>. They are on disk before the pipeline commits its input, so a crash loses
 * none, but those since the last commit may appear twice. What a dead process left in {@code .in-progress} is published
 * by any other that writes to the folder: at once on a local disk, and after some 15 seconds on HDFS. Never empty that
 * folder by hand. A local folder that several machines share needs working file locks.
 *
 * <p>A file cannot say that a row is gone, so a delete is a bad record unless the step has {@code deletes: drop} or
 * {@code deletes: around}.
 */
@Stage(
        name = "write-file",
        description = "Writes events to JSON Lines, CSV or Avro files, local or on HDFS.",
        outputSpec = "*",
        options = WriteFile.Options.class,
        seesDeletes = true)
public final class WriteFile implements EventProcessor {
    private static final long MOST_BYTES_HELD = 4 << 20;

    /**
     * @param folder a path, or a {@code file:} or {@code hdfs:} URI. It is created if it is missing. In a bundle it cannot
     *     be relative.
     * @param format how rows are written. In {@code csv}, text that a spreadsheet would run as a formula, such as {@code
     *     +44 20}, gets an apostrophe before it; {@code raw-csv} leaves all text as it is.
     * @param schema for Avro, the file of the schema; by default one is derived from the spec
     * @param prefix what each file's name starts with
     * @param splitBy a Java time pattern that gives each event's subfolder from its time, such as {@code yyyy/MM/dd} or
     *     {@code "'day='yyyy-MM-dd"}
     * @param zone the time zone of {@code splitBy}
     * @param rollBytes the size at which a file is published
     * @param rollAfter the age at which a file is published, by the wall clock, also when no more events come
     * @param maxOpenFiles how many subfolders a task writes at once. For one more, it publishes the file that it wrote
     *     longest ago.
     * @param whenAbsent what to write for a column that a change did not capture
     */
    public record Options(
            String folder,
            @Default("json-lines") RowFormat format,
            @Nullable URI schema,
            @Default("part") String prefix,
            @Nullable String splitBy,
            @Default("UTC") String zone,
            @Default("134217728") long rollBytes,
            @Default("10m") Duration rollAfter,
            @Default("16") int maxOpenFiles,
            @Default("fail") WhenAbsent whenAbsent) {
        public Options {
            Checks.require(schema == null || format == RowFormat.AVRO, "\"schema\" needs format: avro");
            Checks.require(
                    prefix.length() <= 64 && prefix.matches(TimeFolders.PART),
                    "\"prefix\" must be up to 64 letters, digits and . _ = -, and cannot start with . or _");
            Checks.require(rollBytes > 0, "\"rollBytes\" must be at least 1");
            Checks.requireSpan("rollAfter", rollAfter);
            Checks.require(maxOpenFiles > 0, "\"maxOpenFiles\" must be at least 1");
        }
    }

    private final Map<String, List<byte[]>> held = new LinkedHashMap<>();
    private long bytesHeld;
    private ProcessorContext context;
    private OutputFolder output;
    private TimeFolders folders;
    private RollingFiles files;
    private @Nullable Caretaker caretaker;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        Options options = plan.options(Options.class);
        plan.writesTo("folder " + options.folder());
        plan.handlesDryRun();
        if (plan.input().kind() == Input.Kind.TABLE) {
            plan.warning(
                    "",
                    "its input is a table, and a file can neither replace a row nor delete one\nto write every change with its kind, put the stage changes before it");
        }
        try {
            this.folders = new TimeFolders(options.splitBy(), options.zone());
        } catch (IllegalArgumentException e) {
            plan.problem("", String.valueOf(e.getMessage()));
        }
        this.output = outputOf(plan, options);
    }

    private static OutputFolder outputOf(StageContext context, Options options) {
        return context.resources()
                .outputFolder(
                        options.folder(),
                        options.format(),
                        context.inputSpec(),
                        options.schema(),
                        options.whenAbsent());
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) throws Exception {
        Options options = context.options(Options.class);
        this.context = context;
        this.output = outputOf(context, options);
        this.folders = new TimeFolders(options.splitBy(), options.zone());
        this.files = new RollingFiles(output, options, context.clock());
        if (!context.isDryRun()) {
            this.caretaker = context.shared(Caretaker.class, () -> new Caretaker(context.stepId(), output));
            caretaker.add(files);
        }
    }

    @Override
    public Event processEvent(Event event) {
        if (event.isDelete()) {
            throw new BadValueException(
                    "a file cannot hold a delete; add deletes: drop or deletes: around to the step");
        }
        if (bytesHeld >= MOST_BYTES_HELD) {
            flush();
        }
        String folder = folders.folderOf(event);
        byte[] row = output.encode(event);
        if (context.isDryRun()) {
            return event;
        }
        context.afterRecord(() -> {
            held.computeIfAbsent(folder, unused -> new ArrayList<>()).add(row);
            bytesHeld += row.length + 1;
        });
        return event;
    }

    @Override
    public void flush() {
        files.publishDue();
        held.forEach(files::write);
        held.clear();
        bytesHeld = 0;
    }

    /** What is still held was never committed, so it will come again. */
    @Override
    public void close() {
        if (caretaker != null) {
            caretaker.remove(files);
            files.publishAll();
        }
    }
}
