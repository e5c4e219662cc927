package dev.stagecraft.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.OutputFile;
import dev.stagecraft.api.OutputFolder;
import dev.stagecraft.api.RowFormat;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.storage.FileFinder;
import dev.stagecraft.internal.core.storage.ResourceCache;
import dev.stagecraft.internal.core.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class WriteFileIT {
    private static final EventSpec SPEC = EventSpec.parse("id:int");

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    /** The test itself stands for another copy, which has a draft open all the while. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatAKilledRunCommittedIsPublishedByTheNextAndALiveWritersDraftIsNot(boolean onHdfs) {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        URI folder =
                onHdfs ? hdfsFolder() : stagecraft.folder().resolve("out dir").toUri();
        String group = Pipelines.onKafka(stagecraft, """
                steps:
                  - {source: kafka, with: {topic: %s, spec: "id:int"}}
                  - {stage: write-file, with: {folder: "%s", splitBy: yyyy/MM}}
                """.formatted(in, folder));
        Storage storage = newClient();
        OutputFolder output = outputAt(storage, folder);
        OutputFile live = output.create("other");
        live.append(List.of(output.encode(Struct.of(SPEC, -1))));
        List<String> all = Pipelines.ids(0, 3000);

        topics.send(in, all.subList(0, 1000).toArray(String[]::new));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitThat("a commit", () -> topics.committedOffsets(group, in).getOrDefault(0, 0L) == 1000);
        topics.send(in, all.subList(1000, 3000).toArray(String[]::new));
        run.kill();
        assertThatThrownBy(() -> linesIn(storage, folder)).hasMessageContaining("there are no files");
        stagecraft.run("run", Pipelines.FILE, "--drain").expectSuccess();

        assertThat(linesIn(storage, folder)).hasSameElementsAs(all).containsOnlyOnceElementsOf(all.subList(0, 1000));
        live.append(List.of(output.encode(Struct.of(SPEC, -2))));
        live.publish();
        assertThat(linesIn(storage, folder)).containsOnlyOnce("{\"id\":-1}", "{\"id\":-2}");
        assertThat(storage.children(URI.create(folder + "/.in-progress").normalize()))
                .isEmpty();
    }

    @Test
    void aStalledWriterOnHdfsLosesItsDraftWithoutTheTornRowAndCanSyncNoMore() throws IOException {
        URI folder = hdfsFolder();
        FileSystem stalled = stagecraft.own(FileSystem.newInstance(folder, new Configuration()));
        FSDataOutputStream draft =
                stalled.create(new org.apache.hadoop.fs.Path(folder + "/.in-progress/a~b.jsonl.draft"));
        draft.write("{\"id\":1}\n{\"id\":".getBytes(UTF_8));
        draft.hsync();
        Storage storage = newClient();
        OutputFolder output = outputAt(storage, folder);

        await().dontCatchUncaughtExceptions().atMost(RunningCommand.PATIENCE).until(output::recover);

        assertThat(storage.read(URI.create(folder + "/a/b.jsonl")))
                .asString(UTF_8)
                .isEqualTo("{\"id\":1}\n");
        assertThatThrownBy(() -> {
                    draft.write("2}\n".getBytes(UTF_8));
                    draft.hsync();
                })
                .isInstanceOf(IOException.class);
    }

    @Test
    void aRunThatLosesItsLeaseGoesOnInANewFileAndPublishesBothWhileInputIsQuiet() throws IOException {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        URI folder = hdfsFolder();
        String group = Pipelines.onKafka(stagecraft, """
                steps:
                  - {source: kafka, with: {topic: %s, spec: "id:int"}}
                  - {stage: write-file, with: {folder: "%s", rollAfter: 8s}}
                """.formatted(in, folder));
        List<String> all = Pipelines.ids(0, 2);
        Storage storage = newClient();
        DistributedFileSystem rival =
                (DistributedFileSystem) stagecraft.own(FileSystem.newInstance(folder, new Configuration()));
        topics.send(in, all.get(0));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitThat("a commit", () -> topics.hasCommittedARecord(group, in));

        URI drafts = URI.create(folder + "/.in-progress");
        for (Storage.Entry draft : storage.children(drafts)) {
            rival.recoverLease(new org.apache.hadoop.fs.Path(draft.uri()));
        }
        run.awaitThat(
                "the lease's recovery",
                () -> storage.children(drafts).stream().allMatch(draft -> isClosed(rival, draft)));
        topics.send(in, all.get(1));
        run.awaitThat("both files", () -> storage.children(folder).size() == 3);

        assertThat(linesIn(storage, folder)).hasSameElementsAs(all);
        assertThat(run.terminate().expectSuccess().err()).doesNotContain("bad record");
    }

    @Test
    void aBundleRefusesAFolderThatWouldGoWithIt() {
        stagecraft.write("in.jsonl", "{\"id\":1}\n");
        Pipelines.onFiles(stagecraft, """
                steps:
                  - {source: file, with: {path: in.jsonl, spec: "id:int"}}
                  - {stage: write-file, with: {folder: "${OUT}"}}
                """);
        stagecraft.run("package", Pipelines.FILE, "--output", "job.zip").expectSuccess();

        assertThat(stagecraft
                        .run("run", "job.zip", "--set", "OUT=out")
                        .expectStatus(2)
                        .err())
                .contains("give an absolute path");
        Path out = stagecraft.folder().resolve("out");
        stagecraft.run("run", "job.zip", "--set", "OUT=" + out).expectSuccess();
        assertThat(linesIn(newClient(), out.toUri())).containsExactly("{\"id\":1}");
    }

    private static boolean isClosed(DistributedFileSystem files, Storage.Entry file) {
        try {
            return files.isFileClosed(new org.apache.hadoop.fs.Path(file.uri()));
        } catch (IOException published) {
            return true;
        }
    }

    private URI hdfsFolder() {
        return URI.create(stagecraft.sandbox().hdfs().uri() + "/" + Unique.name("out"));
    }

    private Storage newClient() {
        return stagecraft.own(new LiveSurroundings(Map.of())).storage();
    }

    private OutputFolder outputAt(Storage storage, URI folder) {
        return new ResourceCache(storage, stagecraft.folder().toUri())
                .seenBy(getClass().getClassLoader())
                .outputFolder(folder.toString(), RowFormat.JSON_LINES, SPEC, null, WhenAbsent.FAIL);
    }

    private static List<String> linesIn(Storage storage, URI folder) {
        return new FileFinder(storage)
                .find(folder).stream()
                        .flatMap(file -> new String(storage.read(file), UTF_8).lines())
                        .toList();
    }
}
