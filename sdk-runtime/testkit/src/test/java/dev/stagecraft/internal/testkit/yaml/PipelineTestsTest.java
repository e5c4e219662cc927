package dev.stagecraft.internal.testkit.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.testkit.PipelineUnderTest;
import dev.stagecraft.testkit.YamlTests;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineTestsTest {
    private static final PluginCatalog CATALOG =
            PluginCatalog.of(PluginLoader.onClassPath(PipelineTestsTest.class.getClassLoader()));
    private static final String PASSING = "cases: [{name: a, expect: {events: {up: []}}}]";

    @TempDir
    Path folder;

    @BeforeEach
    void writePipeline() throws IOException {
        Files.writeString(folder.resolve("p.yaml"), """
                version: 1
                name: p
                connections: {kafka: {bootstrap.servers: in-memory}}
                onError: {deadLetter: dead}
                steps:
                  - {id: in, source: kafka, with: {topic: in, spec: "n:int", format: "${FORMAT:-json}"}}
                  - {id: up, stage: count-up, onError: "${POLICY:-skip}"}
                  - {id: out, stage: send, with: {topic: "${OUT:-out}", key: n}}
                """);
    }

    @Test
    void casesThatHoldPassEachOnAFreshPipeline() throws IOException {
        Files.writeString(folder.resolve("n.avsc"), """
                {"type": "record", "name": "N", "fields": [{"name": "n", "type": "int"}]}""");

        assertThat(run("""
                topics: {out: {keyFormat: int}}
                cases:
                  - name: messages and events
                    steps:
                      - messages: [{value: {n: 1}, headers: {h: x}, time: 2020-01-01T00:00:00Z}]
                      - expect: {events: {up: [{n: 1}]}}
                      - advance: 1h
                      - {source: in, events: [{n: 2}]}
                    expect:
                      messages:
                        out:
                          - {key: 1, value: {n: 1}, headers: {h: x}, time: 2020-01-01T00:00:00Z}
                          - {key: 1, value: {n: 1}, time: 2026-01-01T01:00:00Z}
                          - {value: {n: 2}}
                  - name: a list is one record
                    steps: [events: [[{n: 1}, {n: null}]], messages: [value: "{"]]
                    expect:
                      events: {up: []}
                      skipped: [{step: up, offset: 0}]
                      deadLetters: [{step: in, offset: 1}]
                  - name: avro from a schema file
                    variables: {FORMAT: avro}
                    topics: {in: {schema: {file: n.avsc}}}
                    steps: [messages: [value: {n: 2}]]
                    expect: {anyOrder: true, events: {up: [{n: 2}, {n: 1}]}}
                  - name: a run that stops
                    variables: {POLICY: fail}
                    steps: [events: [{n: 1}, {n: null}, {n: 1}]]
                    expect: {failure: offset 1, events: {out: [{n: 1}]}}
                  - name: a pipeline that does not start
                    variables: {FORMAT: xml}
                    expect: {failure: no format "xml"}
                """))
                .hasSize(5)
                .allSatisfy(result ->
                        assertThat(result.passed()).as(result.message()).isTrue());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            events: [{n: 1}]          | events: {up: [{n: 2}]}                   | 5 | [0] n: expected 2, found 1
            events: [{n: 1}]          | messages: {out: []}                      | 5 | messages of "out": expected 0, found 1
            events: [{n: 1}]          | messages: {out: [{key: 1}]}              | 5 | value: not expected
            events: [{n: 1}]          | counters: {up: {seen: 1}}                | 5 | expected seen=1, found {}
            events: [{n: 1}]          | failure: boom                            | 5 | did not fail
            events: [{n: 1}]          | deadLetters: [{}]                        | 5 | deadLetters: expected 1, found 0
            messages: [value: x]      | events: {up: []}                         | 5 | deadLetters: expected 0, found 1
            messages: [value: x]      | deadLetters: [{step: up}]                | 5 | step "in", offset 0
            messages: [value: x]      | deadLetters: [{offset: 1}]               | 5 | step "in", offset 0
            messages: [value: x]      | deadLetters: [{error: boom}]             | 5 | step "in", offset 0
            events: [{n: null}]       | events: {up: []}                         | 5 | skipped: expected 0, found 1
            expect: {events: {up: [{n: 1}]}} | events: {up: []}                  | 4 | expected 1, found 0
            """)
    void aCaseThatDoesNotHoldFailsAtItsLine(String step, String expect, int line, String message) throws IOException {
        assertOne(CaseResult.Status.FAILED, line, message, oneCase(step, expect));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            evnets: [{n: 1}]                 | events: {up: []}        | 4 | did you mean "events"?
            {events: [{n: 1}], advance: 1s}  | events: {up: []}        | 4 | exactly one of
            {source: in, advance: 1s}        | events: {up: []}        | 4 | "source" goes with
            advance: 5                       | events: {up: []}        | 4 | with its unit
            events: [{m: 1}]                 | failure: attribute      | 4 | no attribute "m"
            events: [[]]                     | events: {up: []}        | 4 | at least one event
            {source: im, events: [{n: 1}]}   | events: {up: []}        | 4 | did you mean "in"?
            messages: [{vlaue: 1}]           | events: {up: []}        | 4 | did you mean "value"?
            messages: [{key: a}]             | events: {up: []}        | 4 | for a tombstone
            read: in                         | events: {up: []}        | 4 | reads no files
            sql: SELEC 1                     | events: {up: []}        | 4 | the stand-in database
            sql: {file: no.sql}              | events: {up: []}        | 4 | no.sql does not exist
            sql: {path: no.sql}              | events: {up: []}        | 4 | expected text, or {file: PATH}
            expect: {failure: x}             | events: {up: []}        | 4 | a failure ends the run
            advance: 1s                      | mesages: {out: []}      | 5 | did you mean "messages"?
            advance: 1s                      | messages: {otu: []}     | 5 | did you mean "out"?
            advance: 1s                      | events: {pu: []}        | 5 | did you mean "up"?
            advance: 1s                      | events: {up: }          | 5 | expected names and values
            advance: 1s                      | anyOrder: true          | 5 | expects nothing
            advance: 1s                      | events: {}              | 5 | expects nothing
            advance: 1s                      | failure: ""             | 5 | some words
            """)
    void aCaseThatIsItselfWrongIsAnErrorAtItsLine(String step, String expect, int line, String message)
            throws IOException {
        assertOne(CaseResult.Status.ERROR, line, message, oneCase(step, expect));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cases: []                                                                       | at least one
            cases: [{name: a, steps: [advance: 1s]}]                                        | expects nothing
            cases: [{name: a, expect: {skipped: []}}, {name: a, expect: {skipped: []}}]     | a name of its own
            {pipeline: q.yaml, cases: [{name: a, expect: {failure: exist}}]}                | q.yaml does not exist
            {tables: {t: {spec: "n:int", rows: [n: x]}}, cases: [{name: a, expect: {skipped: []}}]} | n:
            {variables: {FORMAT: x}, cases: [{name: a, expect: {failure: x, skipped: []}}]} | only "failure"
            cases: [                                                                        | malformed YAML
            ``                                                                              | found nothing
            """)
    void aFileThatIsWrongIsAnError(String text, String message) throws IOException {
        assertOne(CaseResult.Status.ERROR, 1, message, text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name: a, variables: {POLICY: fail}, steps: [events: [{}]], expect: {events: {up: []}}} | the pipeline failed
            {name: a, variables: {POLICY: fail}, steps: [events: [{}]], expect: {failure: boom}}    | failed with
            {name: a, steps: [expect: {events: {up: []}}, events: [{}]]}                            | was not expected
            """)
    void noFailureGoesUnnoticed(String testCase, String message) throws IOException {
        assertOne(CaseResult.Status.FAILED, 1, message, "cases: [" + testCase + "]");
    }

    @Test
    void theCallersVariablesWinOverACasesWhichWinOverTheFiles() throws IOException {
        Path file = Files.writeString(folder.resolve("p.test.yaml"), """
                variables: {OUT: file}
                cases:
                  - {name: file, expect: {messages: {file: []}}}
                  - {name: case, variables: {OUT: case}, expect: {messages: {case: []}}}
                  - {name: caller, variables: {OUT: case}, expect: {messages: {caller: []}}}
                """);

        assertThat(PipelineTests.run(file, CATALOG, Map.of()))
                .map(CaseResult::passed)
                .containsExactly(true, true, false);
        assertThat(PipelineTests.run(file, CATALOG, Map.of("OUT", "caller")))
                .map(CaseResult::passed)
                .containsExactly(false, false, true);
    }

    @Test
    void aFileSourceReadsStandInsAndTheDiskOrTakesContent() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("my data")).resolve("a.csv"), "n\n1\n");
        Files.writeString(folder.resolve("p.yaml"), """
                version: 1
                name: p
                steps: [{id: in, source: file, with: {path: my data/*.csv, spec: "n:int"}}, stage: probe]
                """);

        assertThat(run("""
                resources: {my data/b é.csv: "n\\n2"}
                cases:
                  - name: a
                    steps: [read: in, messages: [value: "n\\n3\\n4"], events: [n: 5]]
                    expect: {events: {probe: [n: 1, n: 2, n: 3, n: 4, n: 5]}}
                """)).map(CaseResult::message).containsExactly("");
    }

    @Test
    void aFileSavedOnWindowsGivesTheSameResult() throws IOException {
        assertThat(run("\uFEFF"
                        + oneCase("events: [{n: 1}]", "events: {up: [{n: 1}]}").replace("\n", "\r\n")))
                .map(CaseResult::message)
                .containsExactly("");
    }

    @Test
    void aFolderIsSearchedAtAnyDepthButForBuildsAndHiddenFiles() throws IOException {
        for (String name : List.of("b/deep", "a", "target", ".git")) {
            Files.writeString(Files.createDirectories(folder.resolve(name)).resolve("x.test.yml"), "cases: [");
        }
        Files.writeString(folder.resolve("p.test.yaml"), PASSING);

        assertThat(PipelineTests.run(folder, CATALOG, Map.of()))
                .extracting(result -> folder.relativize(result.file()), CaseResult::passed)
                .containsExactly(
                        tuple(Path.of("a/x.test.yml"), false),
                        tuple(Path.of("b/deep/x.test.yml"), false),
                        tuple(Path.of("p.test.yaml"), true));
    }

    @ParameterizedTest
    @CsvSource({"., no *.test.yaml files", "p.yaml, is not a test file", "q.test.yaml, does not exist"})
    void findingNoTestsIsNoSuccess(String path, String message) {
        assertThatThrownBy(() -> PipelineTests.run(folder.resolve(path), CATALOG, Map.of()))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message);
    }

    @Test
    void junitGetsOneTestForEachCase() throws IOException {
        List<DynamicTest> tests = YamlTests.in(Files.writeString(folder.resolve("p.test.yaml"), """
                cases:
                  - {name: holds, expect: {events: {up: []}}}
                  - {name: does not, expect: {events: {up: [n: 1]}}}
                """))
                .toList();

        assertThat(tests).map(DynamicTest::getDisplayName).containsExactly("holds", "does not");
        assertThatCode(tests.get(0).getExecutable()::execute).doesNotThrowAnyException();
        assertThatThrownBy(tests.get(1).getExecutable()::execute).hasMessageContaining("missing: {n: 1}");
    }

    @Test
    void casesRunWithoutJUnitOrAssertJ() throws Exception {
        Path file =
                Files.writeString(folder.resolve("p.test.yaml"), oneCase("events: [{n: 1}]", "events: {up: [n: 2]}"));
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.matches(".*(junit|assertj|opentest4j)[^/]*\\.jar")) {
                path.add(Path.of(entry).toUri().toURL());
            }
        }

        try (URLClassLoader bare = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Class<?> catalog = bare.loadClass(PluginCatalog.class.getName());
            Object plugins = bare.loadClass(PluginLoader.class.getName())
                    .getMethod("onClassPath", ClassLoader.class)
                    .invoke(null, bare);
            Object results = bare.loadClass(PipelineTests.class.getName())
                    .getMethod("run", Path.class, catalog, Map.class)
                    .invoke(null, file, catalog.getMethod("of", List.class).invoke(null, plugins), Map.of());

            assertThat(bare.getResource("org/junit/jupiter/api/Test.class")).isNull();
            assertThat(results).asString().contains("expected 2, found 1");
        }
    }

    @Test
    void anErrorInAStagesInitEndsOnlyItsOwnCase() throws IOException {
        Files.writeString(folder.resolve("p.yaml"), """
                version: 1
                name: p
                steps:
                  - {id: in, source: file, with: {path: a.json, spec: "n:int"}}
                  - {stage: probe, with: {failIn: "${CALL:-none}", fault: error}}
                """);

        assertThat(run("""
                resources: {a.json: '[{"n": 1}, {"n'}
                cases:
                  - {name: init, variables: {CALL: init}, expect: {skipped: []}}
                  - {name: a file that is cut off, steps: [read: in], expect: {failure: a.json, events: {probe: [n: 1]}}}
                """))
                .satisfiesExactly(
                        broken -> assertThat(broken.message()).contains("AssertionError: broken"),
                        next -> assertThat(next.message()).isEmpty());
    }

    @Test
    void aSimulatedCaseRunsForEachSeedAndNamesTheOneThatFails() throws IOException {
        assertThat(run("""
                simulation: {partitions: 2}
                cases:
                  - name: any order
                    steps:
                      - messages: [{value: "{", partition: 1}, {value: {n: 1}, partition: 1}]
                      - events: [{n: 2, _partition: 0}]
                      - messages: [{value: {n: x}, partition: 0}]
                    expect:
                      anyOrder: true
                      events: {in: [{n: 2}, {n: 1}]}
                      deadLetters: [{step: in}, {offset: 0}]
                  - name: one order
                    steps: [events: [{n: 1, _partition: 0}, {n: 2, _partition: 1}]]
                    expect: {events: {in: [{n: 1}, {n: 2}]}}
                  - name: its own settings
                    simulation: {partitions: 1}
                    steps: [events: [{n: 1}, {n: 2}], expect: {events: {in: [{n: 1}, {n: 2}]}}]
                """))
                .map(CaseResult::message)
                .satisfiesExactly(
                        message -> assertThat(message).isEmpty(),
                        message -> assertThat(message).containsPattern("add to simulation: seed: \\d+"),
                        message -> assertThat(message).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kafka: {properties: '${CONFIG_URI}/kafka.properties'}",
                "kafka: {properties: 'hdfs://namenode/kafka.properties'}",
                "kafka: {properties: kafka.properties, bootstrap.servers: '${BROKERS:-${HOST}:9092}'}",
                "kafka: {bootstrap.servers: '${BROKERS}'}, db: {url: '${URL}', password: '${PASSWORD}', poolSize: '${POOL}'}"
            })
    void connectionNeedsNoVariableAndNoPropertiesFile(String connections) throws IOException {
        connect(connections);

        assertThat(run(oneCase("events: [{n: 1}]", "messages: {out: [{value: {n: 1}}]}")))
                .map(CaseResult::message)
                .containsExactly("");
    }

    @Test
    void variableThatAStepNeedsTooMustBeGiven() throws IOException {
        connect("kafka: {properties: '${CONFIG_URI}/kafka.properties'}");
        Path pipeline = folder.resolve("p.yaml");
        Files.writeString(pipeline, Files.readString(pipeline).replace("${OUT:-out}", "out${CONFIG_URI}"));

        assertThat(run(PASSING).get(0).message()).contains("p.yaml:8:", "no variable \"CONFIG_URI\"");
    }

    @Test
    void propertiesFileThatIsGivenStillCounts() throws IOException {
        connect("kafka: {properties: '${CONFIG_URI}/kafka.properties'}");

        assertThat(run("""
                variables: {CONFIG_URI: "hdfs://namenode"}
                resources:
                  hdfs://namenode/kafka.properties: |
                    bootstrap.servers=broker:9092
                    value.serializer=com.example.Own
                """ + PASSING).get(0).message()).contains("com.example.Own");
    }

    @Test
    void scriptNeedsNoVariableForItsConnections() {
        String script = """
                SET connections.kafka.properties = '${CONFIG_URI}/kafka.properties';
                SET connections.db.url = '${URL}';
                CREATE STREAM a (n INT) WITH (KAFKA_TOPIC = 'a', VALUE_FORMAT = 'JSON');
                CREATE STREAM b AS SELECT n FROM a;
                """;

        assertThat(PipelineUnderTest.parse("p.sql", script, Map.of()).flatten())
                .containsKeys("connections.kafka.bootstrap.servers", "connections.db.url")
                .doesNotContainKey("connections.kafka.properties");
    }

    private void connect(String connections) throws IOException {
        Path pipeline = folder.resolve("p.yaml");
        Files.writeString(
                pipeline, Files.readString(pipeline).replace("kafka: {bootstrap.servers: in-memory}", connections));
    }

    @Test
    void aTestFileIsFoundInAnyLetterCase() throws IOException {
        Files.writeString(folder.resolve("p.Test.yaml"), PASSING);

        assertThat(PipelineTests.run(folder, CATALOG, Map.of())).singleElement().matches(CaseResult::passed);
    }

    /** The step is on line 4, and the expectation on line 5. */
    private static String oneCase(String step, String expect) {
        return "cases:\n  - name: a\n    steps:\n      - " + step + "\n    expect: {" + expect + "}\n";
    }

    private void assertOne(CaseResult.Status status, int line, String message, String text) throws IOException {
        assertThat(run(text)).singleElement().satisfies(result -> {
            assertThat(result.message()).contains(folder.resolve("p.test.yaml") + ":" + line + ":", message);
            assertThat(result.status()).isEqualTo(status);
        });
    }

    private List<CaseResult> run(String text) throws IOException {
        return PipelineTests.run(Files.writeString(folder.resolve("p.test.yaml"), text), CATALOG, Map.of());
    }
}
