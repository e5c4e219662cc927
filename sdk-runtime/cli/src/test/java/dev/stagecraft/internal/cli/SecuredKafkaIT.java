package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.stagecraft.internal.cli.process.ExitStatus;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.SecuredKafka;
import dev.stagecraft.internal.cli.support.SecuredKafka.Right;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.kafkastreams.KafkaStreamsHost;
import dev.stagecraft.internal.kafkastreams.LetterChoice;
import dev.stagecraft.internal.kafkastreams.Replay;
import dev.stagecraft.internal.kafkastreams.Reset;
import dev.stagecraft.internal.kafkastreams.RunOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The failures run in this process, since there are many and each command takes seconds to start. */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(300)
@Tag("slow")
class SecuredKafkaIT {
    private static final String PASSWORD = "scram-Pa55-91c2";

    private static SecuredKafka kafka;

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private final String name = Unique.name("secured");
    private final String in = name + ".in";
    private final String table = name + ".table";
    private final String out = name + ".out";
    private final String dead = name + ".dead";

    @BeforeAll
    static void startBroker() throws IOException {
        kafka = new SecuredKafka();
    }

    @AfterAll
    static void stopBroker() throws IOException {
        kafka.close();
    }

    /** A pipeline with a table, a shuffle, state and dead letters, so that it makes every client that there is. */
    @BeforeEach
    void writePipeline() {
        Topics topics = kafka.topics();
        topics.create(new NewTopic(in, 1, (short) 1));
        topics.create(new NewTopic(table, 1, (short) 1).configs(Map.of("cleanup.policy", "compact")));
        topics.send(List.of(Topics.message(table, "a", "{\"town\":\"Leeds\"}")));
        topics.send(in, "{\"who\":\"a\",\"n\":3000000000}", "{\"who\":\"a\",\"n\":1}");
        stagecraft.write("kafka.properties", kafka.properties(name, PASSWORD));
        stagecraft.write(Pipelines.FILE, """
                version: 1
                name: %s
                connections: {kafka: {properties: kafka.properties}}
                onError: {deadLetter: %s}
                steps:
                  - {source: kafka, with: {topic: %s, spec: "who:string, n:${TYPE:-int}"}}
                  - {stage: lookup, with: {topic: %s, keyFormat: text, spec: "town:string", match: {_key: who}}}
                  - {id: sum, stage: aggregate, with: {by: {town: town}, aggregates: {total: sum(n)}}}
                  - {stage: write-kafka, with: {topic: %s}}
                """.formatted(name, dead, in, table, out));
    }

    /** The table of ACLs in docs/connections.md, without those that it calls optional. */
    private List<Right> documentedRights() {
        List<Right> rights = new ArrayList<>();
        for (String right : List.of(
                "READ TOPIC .in",
                "READ TOPIC .table",
                "WRITE TOPIC .out",
                "CREATE TOPIC .out",
                "WRITE TOPIC .dead",
                "CREATE TOPIC .dead",
                "READ TOPIC .dead",
                "CREATE TOPIC -",
                "READ TOPIC -",
                "WRITE TOPIC -",
                "DELETE TOPIC -",
                "READ GROUP",
                "WRITE TRANSACTIONAL_ID -")) {
            rights.add(right(right));
        }
        return rights;
    }

    /** An operation, a kind of resource, and what follows the pipeline's name. A hyphen makes it a prefix. */
    private Right right(String text) {
        String[] words = (text + " ").split(" ", -1);
        return new Right(
                AclOperation.valueOf(words[0]),
                new ResourcePattern(
                        ResourceType.valueOf(words[1]),
                        name + words[2],
                        words[2].equals("-") ? PatternType.PREFIXED : PatternType.LITERAL));
    }

    private void grantAllBut(Predicate<Right> withheld) {
        kafka.addUser(
                name,
                PASSWORD,
                documentedRights().stream().filter(withheld.negate()).toList());
    }

    @Test
    void everyCommandWorksWithTheDocumentedAclsAndAPasswordFromAConfigProvider() {
        grantAllBut(right -> false);
        stagecraft.write("secrets.properties", "kafka=" + PASSWORD);
        stagecraft.write("kafka.properties", kafka.properties(name, "${file:secrets.properties:kafka}") + """
                config.providers=file
                config.providers.file.class=org.apache.kafka.common.config.provider.FileConfigProvider
                """);

        Outcome run = stagecraft.run("run", Pipelines.FILE, "--drain", "--verbose");
        assertThat(run.expectSuccess().err())
                .contains("SCRAM-SHA-512")
                .doesNotContain(PASSWORD, SecuredKafka.STORE_PASSWORD, "will grow");
        assertThat(kafka.topics().values(dead)).containsExactly("{\"who\":\"a\",\"n\":3000000000}");

        stagecraft.run("replay", Pipelines.FILE, "--set", "TYPE=long").expectSuccess();
        assertThat(kafka.topics().values(out))
                .containsExactly("{\"town\":\"Leeds\",\"total\":1}", "{\"town\":\"Leeds\",\"total\":3000000001}");

        Outcome tail = stagecraft.run("tail", dead, "--properties", "kafka.properties");
        assertThat(tail.expectSuccess().outLines()).singleElement().asString().contains("3000000000");

        assertThat(stagecraft
                        .run("remove", Pipelines.FILE, "--yes")
                        .expectStatus(2)
                        .err())
                .contains("an ACL is missing for the consumer group");
        assertThat(kafka.topics().names()).contains(name + "-sum-state-changelog", name + "-layout");
        stagecraft.run("reset", Pipelines.FILE, "--to", "earliest", "--yes").expectSuccess();
        assertThat(kafka.topics().names()).doesNotContain(name + "-sum-state-changelog");
        assertThat(kafka.topics().committedOffsets(name, in)).isEqualTo(Map.of(0, 0L));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            READ TOPIC .in           | the topic NAME.in
            READ TOPIC .table        | the topic NAME.table
            WRITE TOPIC .out         | the topic NAME.out
            CREATE TOPIC .out        | the topic NAME.out
            WRITE TOPIC .dead        | the topic NAME.dead
            CREATE TOPIC .dead       | the topic NAME.dead
            CREATE TOPIC -           | the topic NAME-layout
            READ TOPIC -             | the topic NAME-
            WRITE TOPIC -            | the topic NAME-layout
            READ GROUP               | the consumer group
            WRITE TRANSACTIONAL_ID - | the transactional ids
            """)
    void runWithoutOneAclStopsAndNamesItsResource(String missing, String named) {
        // With the right to see the resource, the fault shows only once the run is under way.
        kafka.addUser(name, PASSWORD, List.of(right(missing.replaceFirst("\\w+", "DESCRIBE"))));
        grantAllBut(right(missing)::equals);

        assertThat(refusalOf(this::drain)).contains("an ACL is missing for " + named.replace("NAME", name));
        if (kafka.topics().names().contains(dead)) {
            assertThat(kafka.topics().values(dead)).doesNotContain("{\"who\":\"a\",\"n\":1}");
        }
    }

    @Test
    void topicThatTheUserMayNotSeeIsNotCalledMissing() {
        grantAllBut(right("READ TOPIC .in")::equals);

        assertThat(refusalOf(this::drain)).contains("pipeline.yaml:6:", "an ACL is missing for the topic " + in);
    }

    @Test
    void runOnlyWarnsOfAclsThatReplayAndResetCannotDoWithout() {
        grantAllBut(Set.of(right("READ TOPIC .dead"), right("DELETE TOPIC -"))::contains);
        assertThat(stagecraft
                        .run("run", Pipelines.FILE, "--drain")
                        .expectSuccess()
                        .err())
                .contains(name + "-sum-repartition will grow for ever")
                .containsOnlyOnce("An ACL to DescribeConfigs is missing");

        assertThat(refusalOf((plan, workspace) -> new Replay(
                                plan, workspace.surroundings(), LetterChoice.ALL, Set.of(), Set.of())
                        .queueLetters()))
                .contains("an ACL is missing for the topic " + dead);
        assertThat(refusalOf(this::reset)).contains("an ACL is missing for the topic " + name + "-sum-");
    }

    @Test
    void resetByAUserWhoCannotSeeTheStateMovesNoOffset() {
        grantAllBut(right -> right.resource().equals(right("READ TOPIC -").resource()));

        assertThat(refusalOf(this::reset)).contains("an ACL is missing for the topic " + name + "-layout");
        assertThat(kafka.topics().committedOffsets(name, in)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            91c2";                   | 0000";      | refused the login: Authentication failed
            91c2";                   | "91c2";     | sasl.jaas.config: Value not specified for key '***'
            -512                     | -256        | refused the login: Client SASL mechanism 'SCRAM-SHA-256' not enabled
            sasl.mechanism           | #           | set sasl.mechanism
            ssl.truststore           | #           | the broker's certificate is not trusted
            127.0.0.1                | localhost   | No name matching localhost found; the broker's certificate must name the host
            7f3a                     | 0000        | keystore password was incorrect
            broker.p12               | missing.p12 | missing.p12 of type PKCS12: no such file
            """)
    void wrongSettingIsNamed(String right, String wrong, String message) {
        grantAllBut(unused -> false);
        stagecraft.write("kafka.properties", kafka.properties(name, PASSWORD).replace(right, wrong));

        assertThat(refusalOf(this::drain)).contains(message).doesNotContain("Pa55", "91c2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PLAINTEXT", "SSL"})
    void wrongProtocolLooksLikeAnOutageButIsHintedAt(String protocol) {
        stagecraft.write(
                "kafka.properties",
                kafka.properties(name, PASSWORD).replace("SASL_SSL", protocol)
                        + "default.api.timeout.ms=1000\nrequest.timeout.ms=1000");
        // A plain client takes the broker's TLS alert for the length of an answer, which is more than this.
        stagecraft.env("STAGECRAFT_OPTS", "-Xmx128m");

        assertThat(stagecraft.run("validate", Pipelines.FILE).expectStatus(3).err())
                .contains("check security.protocol, which is " + protocol)
                .hasLineCount(1);
    }

    private void drain(Plan plan, Workspace workspace) {
        new KafkaStreamsHost(
                        new PipelineRuntime(plan, Clock.systemUTC(), null),
                        workspace.surroundings(),
                        RunOptions.in(stagecraft.temporaryFolder()))
                .drain();
    }

    private void reset(Plan plan, Workspace workspace) {
        new Reset(plan, workspace.surroundings(), Start.End.EARLIEST).apply();
    }

    /** What the command line would print, for a failure that it must count as a wrong set-up. */
    private String refusalOf(BiConsumer<Plan, Workspace> command) {
        Throwable thrown = catchThrowable(() -> {
            try (Workspace workspace = new Workspace()) {
                String file = stagecraft.folder().resolve(Pipelines.FILE).toString();
                command.accept(workspace.plan(file, Map.of(), List.of()), workspace);
            }
        });
        assertThat(thrown).isNotNull();
        StringWriter message = new StringWriter();
        assertThat(ExitStatus.report(thrown, false, new PrintWriter(message)))
                .as(message::toString)
                .isEqualTo(2);
        return message.toString();
    }

    @Test
    void aPipelineThatStoresNothingRunsWithoutRightsToTopicsOfItsOwnAndSaysWhatItRisks() {
        grantAllBut(right -> right.resource().equals(right("READ TOPIC -").resource()));
        stagecraft.write(
                Pipelines.FILE,
                "version: 1\nname: " + name + "\nconnections: {kafka: {properties: kafka.properties}}\n"
                        + Pipelines.copying(in, out));

        assertThat(stagecraft
                        .run("run", Pipelines.FILE, "--drain")
                        .expectSuccess()
                        .err())
                .contains("will lose its positions", name + "-kept-offsets");
        assertThat(kafka.topics().values(out)).hasSize(2);
    }
}
