package dev.stagecraft.internal.cli.compatibility;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.api.AggregateFunction;
import dev.stagecraft.api.BatchEventProcessor;
import dev.stagecraft.api.Codec;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What was written against each release works with this build. Alone, since a build would starve other tests. */
@Isolated
@Tag("slow")
@ParameterizedClass
@MethodSource("commits")
class CompatibilityIT {
    private static final String DISTRIBUTION = "sdk-runtime/cli/target/stagecraft";

    /** In the completion script, a line with the subcommands or the flags of one command, or the start of those. */
    private static final Pattern COMPLETIONS =
            Pattern.compile("function _picocli_(\\w+)\\(|local (?:commands|flag_opts|arg_opts)=\"([^\"]*)\"");

    private final String commit;
    private Path baseline;

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    CompatibilityIT(String commit) {
        this.commit = commit;
    }

    static List<String> commits() {
        return Baseline.COMMITS;
    }

    @BeforeEach
    void buildTheBaseline() throws IOException, InterruptedException {
        baseline = new Baseline(commit).build();
    }

    @ParameterizedTest
    @CsvSource({
        "sdk-api, dev.stagecraft.api",
        "sdk-runtime/testkit, dev.stagecraft.testkit",
        "sdk-runtime/flink, dev.stagecraft.flink",
        "sdk-runtime/connect, dev.stagecraft.connect"
    })
    void programsWrittenAgainstItStillLinkAndCompile(String module, String api) throws IOException {
        assertThat(ApiBreaks.between(
                        jarOf(baseline.resolve(module)),
                        jarOf(Stagecraft.CHECKOUT.resolve(module)),
                        api,
                        Stream.of(
                                        EventProcessor.class,
                                        BatchEventProcessor.class,
                                        AggregateFunction.class,
                                        Codec.class,
                                        Codec.Reader.class,
                                        Codec.Writer.class)
                                .map(Class::getName)
                                .collect(toSet())))
                .isEmpty();
    }

    @Test
    void aPluginThatItCompiledRunsFromABundleThatItPackaged() throws IOException {
        stagecraft.write("pipeline.yaml", Files.readString(Path.of("src/test/resources/compatibility/pipeline.yaml")));
        stagecraft.write("amounts.csv", "id,amount\n1,4\n1,5\n1,6\n");
        stagecraft.write("note.txt", "noted");
        stagecraft
                .launcher(baseline.resolve(DISTRIBUTION + "/bin/stagecraft"))
                .run("package", "pipeline.yaml", "--plugins", baseline.resolve("sdk-runtime/conformance/target/plugin"))
                .expectSuccess();
        Path written = stagecraft.folder().resolve("written.txt");

        Outcome run = stagecraft
                .launcher(Stagecraft.HOME.resolve("bin/stagecraft"))
                .env("WORD", "w")
                .env("WRITTEN", written)
                .run("run", "baseline.zip")
                .expectSuccess();

        assertThat(run.outLines())
                .satisfiesExactly(
                        first -> assertThat(first)
                                .contains("\"kept\":\"2 [2] [2=1]\"", "LOUD [a, b]", "]1=2[ ]2[ 2 noted"),
                        second -> assertThat(second).contains("\"amount\":3,\"kept\":\"5 [2, 3] [2=1, 3=1]\""),
                        timer -> assertThat(timer).startsWith("reminded").endsWith("{\"id\":1}"));
        assertThat(run.err()).contains("it is odd");
        assertThat(written).hasContent("1\n1\n");
    }

    @Test
    void itsExamplesPassTheirTests() {
        Outcome tests = stagecraft.run("test", baseline.resolve(DISTRIBUTION + "/examples"));

        assertThat(tests.expectSuccess().out())
                .contains("customers/pipeline.test.yaml", "ggsa-port/pipeline.test.yaml");
    }

    @Test
    void everyKeyAndChoiceOfItsPipelineFilesIsStillKnown() throws IOException {
        assertThat(wordsOfPipelines(Stagecraft.CHECKOUT))
                .containsAll(wordsOfPipelines(baseline))
                .contains("/steps/stage=lookup/with/join=left");
    }

    @Test
    void everyCommandAndFlagIsStillThere() {
        Set<String> now = wordsOfCommands();
        stagecraft.launcher(baseline.resolve(DISTRIBUTION + "/bin/stagecraft"));

        assertThat(now).containsAll(wordsOfCommands()).contains("stagecraft_run --drain");
    }

    private static Path jarOf(Path module) throws IOException {
        try (Stream<Path> files = Files.list(module.resolve("target"))) {
            List<Path> jars = files.filter(file -> file.toString().matches(".*\\d(-SNAPSHOT)?\\.jar"))
                    .toList();
            assertThat(jars).as("the jars of %s", module).hasSize(1);
            return jars.get(0);
        }
    }

    private Set<String> wordsOfCommands() {
        Set<String> words = new HashSet<>();
        Matcher line = COMPLETIONS.matcher(
                stagecraft.run("generate-completion").expectSuccess().out());
        String command = "";
        while (line.find()) {
            if (line.group(1) != null) {
                command = line.group(1);
            } else {
                for (String word : line.group(2).replace("'", "").split(" ", -1)) {
                    words.add((command + " " + word).strip());
                }
            }
        }
        return words;
    }

    private static Set<String> wordsOfPipelines(Path checkout) throws IOException {
        Set<String> words = new HashSet<>();
        collect(
                new ObjectMapper()
                        .readTree(checkout.resolve("docs/pipeline.schema.json").toFile()),
                "",
                words);
        return words;
    }

    private static void collect(JsonNode schema, String path, Set<String> words) {
        words.add(path);
        schema.path("enum").forEach(choice -> words.add(path + "=" + choice.asText()));
        if (schema.has("const")) {
            words.add(path + "=" + schema.get("const").asText());
        }
        schema.path("definitions").properties().forEach(shared -> collect(shared.getValue(), shared.getKey(), words));
        schema.path("properties")
                .properties()
                .forEach(key -> collect(key.getValue(), path + "/" + key.getKey(), words));
        for (String alternatives : List.of("anyOf", "oneOf", "allOf")) {
            schema.path(alternatives).forEach(alternative -> collect(alternative, path, words));
        }
        for (String inner : List.of("items", "additionalProperties", "else")) {
            if (schema.path(inner).isObject()) {
                collect(schema.get(inner), path, words);
            }
        }
        if (schema.has("then")) {
            StringBuilder condition = new StringBuilder(path);
            schema.path("if")
                    .path("properties")
                    .properties()
                    .forEach(key -> condition.append("/" + key.getKey() + "="
                            + key.getValue().path("const").asText()));
            collect(schema.get("then"), condition.toString(), words);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{stage: filter, with: {where: id > 0}}",
                "{id: count, stage: aggregate, with: {aggregates: {n: count(*)}}}"
            })
    void aPipelineThatItStartedKnowsThatItHasRunAndKeepsItsOffsetsFromThenOn(String step) {
        assumeTrue(commit.equals(commits().get(0)), "later releases keep their offsets from the start");
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        String name = Unique.name("upgraded");
        stagecraft.write("pipeline.yaml", """
                version: 1
                name: %s
                connections: {kafka: {bootstrap.servers: "${BOOTSTRAP_SERVERS}"}}
                steps: [{source: kafka, with: {topic: %s, spec: "id:int"}}, %s, {stage: write-kafka, with: {topic: %1$s.out}}]
                """.formatted(name, in, step));
        topics.send(in, "{\"id\":1}", "{\"id\":2}");
        stagecraft
                .launcher(baseline.resolve(DISTRIBUTION + "/bin/stagecraft"))
                .run("run", "pipeline.yaml", "--drain")
                .expectSuccess();
        stagecraft.launcher(Stagecraft.HOME.resolve("bin/stagecraft"));
        var offsets =
                Topics.answer(topics.admin().listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata());

        Topics.answer(topics.admin().deleteConsumerGroups(List.of(name)).all());
        assertThat(stagecraft
                        .run("run", "pipeline.yaml", "--drain", "--state-dir", "new")
                        .expectStatus(2)
                        .err())
                .contains("has run before");

        Topics.answer(topics.admin().alterConsumerGroupOffsets(name, offsets).all());
        stagecraft.run("run", "pipeline.yaml", "--drain").expectSuccess();
        Topics.answer(topics.admin().deleteConsumerGroups(List.of(name)).all());
        stagecraft.run("run", "pipeline.yaml", "--drain").expectSuccess();
        assertThat(topics.values(name + ".out")).hasSize(2);
    }
}
