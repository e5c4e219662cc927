package dev.stagecraft.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Database;
import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.Relay;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class FailingSurroundingsIT {
    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void aLastFileThatCannotBeMovedIntoPlaceFailsTheRun() throws IOException {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        topics.send(in, "{\"id\":1}");
        String group = Pipelines.onKafka(stagecraft, """
                steps:
                  - {source: kafka, with: {topic: %s, spec: "id:int"}}
                  - {stage: write-file, with: {folder: out, splitBy: "'taken'"}}
                """.formatted(in));
        RunningCommand running = stagecraft.start("run", Pipelines.FILE);
        running.awaitThat("a commit", () -> topics.hasCommittedARecord(group, in));
        Files.deleteIfExists(stagecraft.folder().resolve("out/taken"));
        stagecraft.write("out/taken", "a file where the folder was");

        Outcome run = running.terminate();

        assertThat(run.status()).as("%s", run).isIn(2, 3);
        assertThat(run.err()).contains("step \"write-file\" could not close");
    }

    @Test
    void aStateFolderThatTakesNoMoreIsNamed() throws IOException {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        Random random = new Random(13);
        topics.send(
                in,
                Stream.generate(() ->
                                random.ints(1000).mapToObj(Integer::toHexString).collect(joining()))
                        .limit(8000)
                        .toArray(String[]::new));
        Pipelines.onKafka(stagecraft, """
                steps:
                  - {source: kafka, with: {topic: %s, format: text}}
                  - {id: once, stage: deduplicate, with: {by: value}}
                """.formatted(in));
        // A file may hold the library of RocksDB, and not this state. The JVM gets an error for the write, and no
        // signal.
        Path limited = stagecraft.write(
                "limited", "#!/bin/sh\nulimit -f 32000\nexec " + Stagecraft.HOME + "/bin/stagecraft \"$@\"\n");
        assertThat(limited.toFile().setExecutable(true)).isTrue();

        assertThat(stagecraft
                        .launcher(limited)
                        .run("run", Pipelines.FILE, "--drain")
                        .expectStatus(2)
                        .err())
                .contains("cannot use the state folder", "--state-dir")
                .doesNotContain("\tat ");
    }

    @Test
    void aSignalLeavesNoLibraryInTheTemporaryFolder() {
        Pipelines.onKafka(stagecraft, """
                steps:
                  - {source: kafka, with: {topic: %s, spec: "id:int"}}
                  - {id: once, stage: deduplicate, with: {by: id}}
                """.formatted(stagecraft.topics().create("in")));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE, "--state-dir", "state");
        run.awaitLine("is running");

        run.terminate().expectSuccess();

        assertThat(stagecraft.temporaryFolder()).isEmptyDirectory();
    }

    @Test
    void aLookupGivesUpOnADatabaseThatHasGoneSilent() throws IOException {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        Database database = stagecraft.database();
        database.execute("CREATE TABLE known AS SELECT X AS id FROM SYSTEM_RANGE(0, 9)");
        Relay relay = stagecraft.own(new Relay(database.port()));
        String name = Unique.name("silent");
        stagecraft.write(Pipelines.FILE, """
                version: 2
                name: %s
                connections: {kafka: {bootstrap.servers: "${BOOTSTRAP_SERVERS}"}, db: {url: "%s"}}
                settings: {retryFor: 0s}
                steps:
                  - {source: kafka, with: {topic: %s, spec: "id:long"}}
                  - {stage: lookup, with: {table: known, match: {id: id}, timeout: 1s}}
                  - {stage: print}
                """.formatted(
                        name, database.url().replace(":" + database.port(), ":" + relay.port()), in));
        topics.send(in, "{\"id\":1}");
        RunningCommand run = stagecraft.start("run", Pipelines.FILE);
        run.awaitLine("{\"id\":1}");

        relay.swallowAnswersAfter("KNOWN");
        topics.send(in, "{\"id\":2}");

        assertThat(run.awaitExit().expectStatus(3).err()).contains("step \"lookup\"");
    }
}
