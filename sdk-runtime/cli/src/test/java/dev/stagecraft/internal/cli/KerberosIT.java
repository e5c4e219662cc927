package dev.stagecraft.internal.cli;

import static dev.stagecraft.internal.cli.support.SecuredHdfs.REALM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.SecuredHdfs;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import dev.stagecraft.internal.cli.support.Unique;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class KerberosIT {
    private static final String PIPELINE = "hdfs:///user/etl/pipeline.yaml";
    private static final Duration SHORT_LOGIN = Duration.ofSeconds(4);

    private static SecuredHdfs hdfs;
    private static Path keytab;

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @BeforeAll
    static void startServers() throws IOException, KrbException {
        hdfs = new SecuredHdfs(Map.of("in.jsonl", "{\"id\":1}", "pipeline.yaml", """
                version: 1
                name: files
                steps:
                  - {source: file, with: {path: "${IN:-in.jsonl}", spec: "id:int"}}
                  - {stage: print}
                """));
        keytab = hdfs.keytabOf("etl");
    }

    @AfterAll
    static void stopServers() throws IOException, KrbException {
        hdfs.close();
    }

    @BeforeEach
    void configureClient() {
        stagecraft.write("hadoop/core-site.xml", hdfs.site(Map.of()));
        Path realm = stagecraft.write("krb5.conf", hdfs.krb5Conf(Duration.ofHours(1)));
        stagecraft
                .env("HADOOP_CONF_DIR", "hadoop")
                .env("STAGECRAFT_OPTS", "-Djava.security.krb5.conf=" + realm)
                .env("KRB5CCNAME", stagecraft.folder().resolve("no-tickets"))
                .env("KRB5PRINCIPAL", "etl@" + REALM)
                .env("KRB5KEYTAB", keytab);
    }

    @Test
    void longRunLogsInAgainUntilItsKeytabIsGone() throws IOException {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        String folder = "hdfs:///user/etl/" + Unique.name("out");
        Path ownKeytab = Files.copy(keytab, stagecraft.folder().resolve("etl.keytab"));
        stagecraft.write("krb5.conf", hdfs.krb5Conf(SHORT_LOGIN));
        // An open connection needs no ticket, so none is kept.
        stagecraft.write("hadoop/core-site.xml", hdfs.site(Map.of("ipc.client.connection.maxidletime", "50")));
        String name = Pipelines.onKafka(stagecraft, """
                onError: {deadLetter: %1$s.dead}
                steps:
                  - {source: kafka, with: {topic: %1$s, spec: "id:int"}}
                  - {stage: write-file, with: {folder: "%2$s", rollBytes: 1}}
                """.formatted(in, folder));

        RunningCommand run = stagecraft.env("KRB5KEYTAB", ownKeytab).start("run", Pipelines.FILE);
        topics.send(in, "{\"id\":0}");
        run.awaitThat("the first file", () -> topics.committedOffsets(name, in).containsValue(1L));
        Instant expiry = Instant.now().plus(SHORT_LOGIN);
        run.awaitThat("the ticket to expire", () -> Instant.now().isAfter(expiry));
        topics.send(in, "{\"id\":1}");
        run.awaitThat("the second file", () -> topics.committedOffsets(name, in).containsValue(2L));
        assertThat(run.err()).doesNotContain("WARN");

        Files.delete(ownKeytab);
        run.awaitThat("the run to stop", () -> {
            topics.send(in, "{\"id\":2}");
            return !run.isAlive();
        });

        assertThat(run.awaitExit().expectStatus(2).err())
                .contains("with the keytab " + ownKeytab + ": there is no such file");
        assertThat(topics.read(in + ".dead")).isEmpty();
        Outcome written =
                stagecraft.env("KRB5KEYTAB", keytab).run("run", PIPELINE, "--set", "IN=" + folder + "/*.jsonl");
        assertThat(written.expectSuccess().outLines()).contains("{\"id\":0}", "{\"id\":1}");
    }

    @Test
    void ticketCacheServesWhereNoKeytabIsNamed() throws KrbException {
        stagecraft.unset("KRB5PRINCIPAL").unset("KRB5KEYTAB");
        assertThat(refusal()).contains("set KRB5PRINCIPAL and KRB5KEYTAB, or run kinit");

        stagecraft.env("KRB5CCNAME", hdfs.ticketCacheOf("etl", keytab));
        assertThat(stagecraft.run("run", PIPELINE).expectSuccess().outLines()).containsExactly("{\"id\":1}");
    }

    @Test
    void nameNodeMayHaveAnotherPrincipalThanTheSiteFileNames() {
        stagecraft.write("hadoop/hdfs-site.xml", """
                <configuration><property>
                  <name>dfs.namenode.kerberos.principal</name><value>nn/localhost@%s</value>
                </property></configuration>
                """.formatted(REALM));

        assertThat(stagecraft.run("run", PIPELINE).expectSuccess().outLines()).containsExactly("{\"id\":1}");
    }

    @Test
    void principalThatTheKeytabLacksIsShownWithThoseThatItHas() {
        stagecraft.env("KRB5PRINCIPAL", "elt");

        assertThat(refusal()).contains("as elt with the keytab " + keytab, "it holds [etl@" + REALM + "]");
    }

    @Test
    void fileThatIsNoKeytabIsRefused() {
        stagecraft.env("KRB5KEYTAB", "krb5.conf");

        assertThat(refusal()).contains("with the keytab krb5.conf: it is no keytab");
    }

    @Test
    void keytabThatTheKdcNoLongerAcceptsIsRefused() throws KrbException {
        stagecraft.env("KRB5PRINCIPAL", "former").env("KRB5KEYTAB", hdfs.keytabOf("former"));
        hdfs.remove("former");
        assertThat(refusal()).contains("check that the KDC knows this principal");

        hdfs.keytabOf("former");
        assertThat(refusal()).contains("that the keytab has its present keys");
    }

    @Test
    void userWithoutPermissionIsNamed() throws KrbException {
        stagecraft.env("KRB5PRINCIPAL", "guest").env("KRB5KEYTAB", hdfs.keytabOf("guest"));

        assertThat(refusal()).contains("Permission denied: user=guest").doesNotContain("kerberos");
    }

    @ParameterizedTest
    @CsvSource({
        "dfs.namenode.kerberos.principal.pattern, nn/*, Server has invalid Kerberos principal",
        "hadoop.rpc.protection, authentication, No common protection layer"
    })
    void siteFileThatDoesNotFitTheClusterIsNoOutage(String setting, String value, String reason) {
        stagecraft.write("hadoop/core-site.xml", hdfs.site(Map.of(setting, value)));

        assertThat(refusal()).contains(reason, "check that hadoop.rpc.protection");
    }

    @Test
    void clientWithoutSiteFilesIsToldThatTheClusterWantsKerberos() {
        Outcome outcome = stagecraft.env("HADOOP_CONF_DIR", "").run("validate", hdfs.uri() + "/user/etl/pipeline.yaml");

        assertThat(outcome.expectStatus(2).err()).contains("the cluster wants Kerberos; point HADOOP_CONF_DIR");
    }

    @Test
    void kdcThatHangsUpIsAnOutage() throws IOException {
        ServerSocket rude = stagecraft.own(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
        new Thread(() -> {
                    while (!rude.isClosed()) {
                        try (Socket client = rude.accept()) {
                            client.shutdownOutput();
                            client.getInputStream().readAllBytes();
                        } catch (IOException closed) {
                            // The test is over.
                        }
                    }
                })
                .start();

        assertThat(outageWithKdcAt(rude.getLocalPort())).contains("the Kerberos KDC does not answer");
    }

    @Test
    void kdcThatIsDownIsAnOutage() throws IOException {
        Socket nobody = stagecraft.own(new Socket());
        nobody.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

        assertThat(outageWithKdcAt(nobody.getLocalPort())).contains("the Kerberos KDC does not answer");
    }

    private String outageWithKdcAt(int port) {
        stagecraft.write("krb5.conf", hdfs.krb5Conf(SHORT_LOGIN).replace(":" + hdfs.kdcPort(), ":" + port));
        return stagecraft.run("validate", PIPELINE).expectStatus(3).err();
    }

    private String refusal() {
        String message = stagecraft.run("validate", PIPELINE).expectStatus(2).err();
        assertThat(message).hasLineCount(1);
        return message;
    }
}
