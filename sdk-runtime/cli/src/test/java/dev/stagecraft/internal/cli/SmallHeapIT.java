package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Sound input that does not fit a small heap at once. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class SmallHeapIT {
    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @BeforeEach
    void limitTheHeap() {
        stagecraft.env("STAGECRAFT_OPTS", "-Xmx256m -XX:+ExitOnOutOfMemoryError");
    }

    @Test
    void aFetchThatUnpacksToMoreThanTheHeapIsTakenInParts() {
        Topics topics = stagecraft.topics();
        String in = topics.create("packed");
        try (KafkaProducer<byte[], byte[]> producer = topics.newProducer(Map.of("compression.type", "zstd"))) {
            Pipelines.ids(0, 1000).stream()
                    .map(id -> producer.send(Topics.message(in, null, id + " ".repeat(400_000))))
                    .toList()
                    .forEach(Topics::answer);
        }
        Pipelines.onKafka(
                stagecraft,
                "steps: [{source: kafka, with: {topic: %s, spec: 'id:int'}}, {stage: print}]".formatted(in));

        assertThat(stagecraft
                        .run("run", Pipelines.FILE, "--drain")
                        .expectSuccess()
                        .outLines())
                .isEqualTo(Pipelines.ids(0, 1000));
    }

    @Test
    void parentOfManyChildrenIsRenamed() {
        Topics topics = stagecraft.topics();
        String parents = topics.create("parents");
        String children = topics.create("children");
        topics.send(parents, "{\"id\":1,\"name\":\"old\"}");
        topics.send(
                children,
                IntStream.range(0, 200_000)
                        .mapToObj("{\"id\":%d,\"parent\":1}"::formatted)
                        .toArray(String[]::new));
        Pipelines.onKafka(stagecraft, """
            steps:
              - {id: parents, source: kafka, with: {topic: %s, spec: "id:int, name:string", as: table, primaryKey: id}}
              - {id: children, source: kafka, with: {topic: %s, spec: "id:int, parent:int", as: table, primaryKey: id}}
              - {id: named, stage: join, from: {left: children, right: parents}, with: {on: {parent: id}, columns: [name]}}
              - {stage: filter, with: {where: name <> 'old'}}
              - {stage: print}
            """.formatted(parents, children));
        assertThat(stagecraft
                        .run("run", Pipelines.FILE, "--drain")
                        .expectSuccess()
                        .outLines())
                .isEmpty();

        topics.send(parents, "{\"id\":1,\"name\":\"new\"}");

        assertThat(Set.copyOf(stagecraft
                        .run("run", Pipelines.FILE, "--drain")
                        .expectSuccess()
                        .outLines()))
                .hasSize(200_000);
    }

    @Test
    void stateOfARunOnFilesMovesToDisk() throws IOException {
        writeCsv("id", IntStream.range(0, 620_000).mapToObj(i -> Integer.toString(i % 600_000)));
        Pipelines.onFiles(stagecraft, """
                steps:
                  - {source: file, with: {path: in.csv, spec: "id:int"}}
                  - {id: once, stage: deduplicate, with: {by: id}}
                  - {id: count, stage: aggregate, with: {aggregates: {n: count(*)}}}
                  - {stage: filter, with: {where: n >= 600000}}
                  - {stage: print}
                """);

        stagecraft.env("STAGECRAFT_OPTS", "-Xmx64m -XX:+ExitOnOutOfMemoryError");
        Outcome run =
                stagecraft.run("run", Pipelines.FILE, "--state-dir", "state").expectSuccess();

        assertThat(run.outLines()).containsExactly("{\"n\":600000}");
        assertThat(stagecraft.folder().resolve("state")).isEmptyDirectory();
    }

    @Test
    void aLookupFileThatDoesNotFitIsRefusedWithTheStepAndTheRemedy() throws IOException {
        writeCsv("id,a,b,c", IntStream.range(0, 1_000_000).mapToObj(i -> i + ",first" + i + ",second" + i + ",c" + i));
        Pipelines.onFiles(stagecraft, """
                steps:
                  - {source: file, with: {path: in.csv, spec: "id:int", extraFields: ignore}}
                  - {id: names, stage: lookup, with: {file: in.csv, spec: "id:int, a:string, b:string, c:string", match: {id: id}}}
                """);

        assertThat(stagecraft.run("run", Pipelines.FILE).expectStatus(2).err())
                .contains("step \"names\"", "does not fit the heap", "-Xmx");
    }

    private void writeCsv(String header, Stream<String> rows) throws IOException {
        List<String> lines = Stream.concat(Stream.of(header), rows).toList();
        Files.write(stagecraft.folder().resolve("in.csv"), lines);
    }

    @Test
    void aRunUsesTheParallelCollectorUnlessItsUserChoosesAnother() {
        stagecraft.write("in.jsonl", "{}");
        stagecraft.write(
                Pipelines.FILE,
                "{version: 2, name: gc, steps: [{source: file, with: {path: in.jsonl, spec: 'id:int'}}, {stage: print}]}");
        stagecraft.launcher(Path.of("/usr/bin/env"));

        Map.of("", "Using Parallel", "-XX:+UseG1GC", "Using G1")
                .forEach((option, said) -> assertThat(stagecraft
                                .run(
                                        "STAGECRAFT_OPTS=-Xlog:gc " + option,
                                        Stagecraft.HOME.resolve("bin/stagecraft"),
                                        "run",
                                        Pipelines.FILE)
                                .expectSuccess()
                                .out())
                        .contains(said));
    }
}
