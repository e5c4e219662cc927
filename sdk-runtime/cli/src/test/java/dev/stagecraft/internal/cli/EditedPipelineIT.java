package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A pipeline or a plugin that changes between two runs, over stored state. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class EditedPipelineIT {
    private static final String TALLY = """
            import dev.stagecraft.api.*;
            import java.util.Map;

            @Stage(name = "tally", outputSpec = "tally:string")
            public class Tally implements EventProcessor {
                private ProcessorContext context;
                private ValueState<Object> tally;

                public void plan(PlanContext plan) { plan.valueState("tally", DataType.%s)%s; }

                public void init(ProcessorContext context, Map<String, String> config) {
                    this.context = context;
                    this.tally = context.valueState("tally", Object.class);
                }

                public Event processEvent(Event event) {
                    Object old = tally.get();
                    tally.set(%s);
                    return context.newEvent().set("tally", tally.get().toString()).build();
                }
            }
            """;

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private final String name = Unique.name("edited");
    private final String out = Unique.name("out");
    private Topics topics;
    private String in;

    @BeforeEach
    void createTheInput() {
        topics = stagecraft.topics();
        in = topics.create("in", 2);
    }

    @Test
    void stateOpensAfterASafeEditAndAnUnsafeOneIsRefusedUntilItIsDiscarded() {
        String merge =
                "{id: merge, from: input, stage: continuous-merge-into-array, with: {mode: running, keys: p, into: all, elementKey: c, element: {%s}}}";
        write("p:int, c:int", merge.formatted("c: c"));
        runWith("{\"p\":1,\"c\":10}").expectSuccess();

        // A wider key, a wider field, a new field, and a shuffle that takes the others' numbers.
        write(
                "p:long, c:long, v:string",
                "{id: other, stage: deduplicate, with: {by: p}}",
                merge.formatted("c: c, v: v"));
        runWith("{\"p\":1,\"c\":11,\"v\":\"a\"}").expectSuccess();
        assertThat(topics.values(out))
                .last()
                .isEqualTo("{\"p\":1,\"all\":[{\"c\":10,\"v\":null},{\"c\":11,\"v\":\"a\"}]}");

        write("p:long, c:long, v:int", merge.formatted("c: c, v: v"));
        assertThat(runWith("{\"p\":1,\"c\":12,\"v\":7}").expectStatus(2).err())
                .contains(
                        "step \"merge\": its stored state",
                        "\"v\" was string and is now int",
                        "--discard-state merge",
                        "step \"other\"",
                        "no such step");
        assertThat(topics.values(out)).hasSize(2);

        stagecraft
                .run("run", Pipelines.FILE, "--drain", "--discard-state", "merge", "--discard-state", "other")
                .expectSuccess();
        // The flags drop nothing that fits.
        topics.send(List.of(Topics.message(in, "k", "{\"p\":1,\"c\":13,\"v\":8}")));
        stagecraft
                .run("run", Pipelines.FILE, "--drain", "--discard-state", "merge")
                .expectSuccess();
        assertThat(topics.values(out)).last().isEqualTo("{\"p\":1,\"all\":[{\"c\":12,\"v\":7},{\"c\":13,\"v\":8}]}");
    }

    @Test
    void aNewPluginOpensTheOldOnesStateThroughItsMigration() {
        write("p:int", "{id: tally, stage: tally}");
        Path counts = plugin("counts", "INT", "", "old == null ? 1 : (Integer) old + 1");
        Path careless = plugin("careless", "STRING", "", "old + \"|\"");
        Path careful = plugin(
                "careful",
                "STRING",
                ".version(2).migrate(1, DataType.INT, n -> \"|\".repeat((Integer) n))",
                "old + \"|\"");
        topics.send(List.of(Topics.message(in, "k", "{}")));
        runWith("{}", "--plugins", counts.toString()).expectSuccess();

        assertThat(stagecraft
                        .run("validate", Pipelines.FILE, "--plugins", careless)
                        .expectStatus(2)
                        .err())
                .contains(
                        "step \"tally\"",
                        "in the state \"tally\", it was int and is now string",
                        "keep the data: declare \"tally\" with version(2) and migrate(1, ...) from int");
        runWith("{}", "--plugins", careful.toString()).expectSuccess();

        assertThat(topics.values(out)).last().isEqualTo("{\"tally\":\"|||\"}");
        assertThat(stagecraft
                        .run("validate", Pipelines.FILE, "--plugins", counts)
                        .expectStatus(2)
                        .err())
                .contains(
                        "it holds version 2, and the stage has no migration",
                        "version(1) and migrate(2, ...) from string");
    }

    private Path plugin(String jar, String type, String options, String next) {
        Path source = stagecraft.write(jar + "/Tally.java", TALLY.formatted(type, options, next));
        return PluginJar.ofSources(stagecraft.folder().resolve(jar + ".jar"), List.of(source));
    }

    private void write(String spec, String... steps) {
        stagecraft.write(Pipelines.FILE, """
                version: 1
                name: %s
                connections: {kafka: {bootstrap.servers: "${BOOTSTRAP_SERVERS}"}}
                steps:
                  - {id: input, source: kafka, with: {topic: %s, spec: "%s"}}
                  - %s
                  - {stage: write-kafka, with: {topic: %s}}
                """.formatted(name, in, spec, String.join("\n  - ", steps), out));
    }

    private Outcome runWith(String event, String... flags) {
        topics.send(List.of(Topics.message(in, "k", event)));
        return stagecraft.run(Stream.concat(Stream.of("run", Pipelines.FILE, "--drain"), Stream.of(flags))
                .toArray());
    }
}
