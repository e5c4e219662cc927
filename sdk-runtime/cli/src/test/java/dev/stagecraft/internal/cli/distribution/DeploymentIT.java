package dev.stagecraft.internal.cli.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.cli.process.Termination;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Site;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * Holds the files in deploy against the product, with no container: a folder stands for the image's file system. The
 * quick build does not make all that the image takes.
 */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class DeploymentIT {
    private static final Path DEPLOY = Stagecraft.HOME.resolve("deploy");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final long MIB = 1 << 20;

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private JsonNode statefulSet;
    private JsonNode pod;
    private JsonNode container;

    @BeforeEach
    void readManifest() throws IOException {
        statefulSet = resource("StatefulSet").get("spec");
        pod = statefulSet.at("/template/spec");
        container = pod.at("/containers/0");
    }

    @Test
    void theImageRunsTheManifestsPipelineAndAnswersItsProbes() throws IOException {
        Topics topics = stagecraft.topics();
        String orders = topics.create("orders");
        topics.send(orders, "{\"shop\":\"north\",\"total\":120}");
        buildImage();
        mountPipeline(orders);

        RunningCommand run = stagecraft.start(texts(container.get("args")).stream()
                .map(word -> word.startsWith("/")
                        ? inImage(word).toString()
                        : word.replaceFirst("^0\\.0\\.0\\.0:.*", "127.0.0.1:0"))
                .toArray());

        Site site = Site.metricsOf(run);
        for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
            String path = container.at("/" + probe + "/httpGet/path").asText();
            run.awaitThat(probe, () -> site.get(path).status() == 200);
        }
        run.awaitThat("the sum", () -> site.metric("stagecraft_events_out_total", "step=takings") > 0);
        run.terminate().expectSuccess();
        assertThat(topics.values(orders + ".takings")).containsExactly("{\"shop\":\"north\",\"total\":120}");
        assertThat(inImage(stateMount())).isDirectoryRecursivelyContaining("glob:**/identity");
        assertThat(stagecraft.run("demo").expectStatus(2).err()).contains("this installation has no sandbox");
    }

    @Test
    void theImageAndTheManifestAgreeOnCommandPortVolumeAndUser() throws IOException {
        String port = container.at("/ports/0/containerPort").asText();

        assertThat(texts(container.get("args")))
                .isEqualTo(texts(JSON.readTree(instruction("CMD"))))
                .containsSequence("--metrics", "0.0.0.0:" + port);
        assertThat(instruction("EXPOSE")).isEqualTo(port);
        assertThat(container.findValues("httpGet"))
                .extracting(probe -> probe.get("port"))
                .containsOnly(container.at("/ports/0/name"));
        assertThat(instruction("VOLUME")).isEqualTo(stateMount());
        assertThat(instruction("USER"))
                .isEqualTo(pod.at("/securityContext/runAsUser").asText())
                .isNotEqualTo("0");
    }

    @Test
    void thePodHasTimeToStopAndMemoryBesideItsHeap() throws IOException {
        long memory =
                Long.parseLong(container.at("/resources/limits/memory").asText().replace("Gi", "")) * 1024 * MIB;
        long heap =
                memory * Long.parseLong(instruction("ENV").replace("STAGECRAFT_OPTS=-XX:MaxRAMPercentage=", "")) / 100;

        assertThat(pod.get("terminationGracePeriodSeconds").asLong()).isGreaterThan(Termination.PATIENCE.toSeconds());
        assertThat(memory - heap - Limit.STATE_MIB.bytes()).isGreaterThanOrEqualTo(512 * MIB);
    }

    private void buildImage() throws IOException {
        for (String copy : instructions("COPY")) {
            String[] words = copy.split(" ", 2);
            String glob = words[0].contains("*") ? words[0].replaceFirst(".*/", "") : "*";
            Path target = Files.createDirectories(inImage(words[1]));
            try (DirectoryStream<Path> files =
                    Files.newDirectoryStream(Stagecraft.HOME.resolve(words[0].replace("/" + glob, "")), glob)) {
                for (Path file : files) {
                    copyTree(file, target.resolve(file.getFileName()));
                }
            }
        }
        stagecraft.launcher(
                inImage(JSON.readTree(instruction("ENTRYPOINT")).get(0).asText()));
        String[] variable = instruction("ENV").split("=", 2);
        stagecraft.env(variable[0], variable[1]);
    }

    private static void copyTree(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }

    /** With another name for the pipeline and its topics, since tests share the broker. */
    private void mountPipeline(String name) throws IOException {
        JsonNode configMap = resource("ConfigMap");
        JsonNode volume = pod.get("volumes").findParent("configMap");
        assertThat(volume.at("/configMap/name")).isEqualTo(configMap.at("/metadata/name"));
        Path folder = Files.createDirectories(inImage(mountOf(volume.get("name"))));
        for (Map.Entry<String, JsonNode> file : configMap.get("data").properties()) {
            Files.writeString(
                    folder.resolve(file.getKey()), file.getValue().asText().replace("orders", name));
        }
    }

    private Path inImage(String path) {
        return stagecraft.folder().resolve(path.substring(1));
    }

    private String stateMount() {
        return mountOf(statefulSet.at("/volumeClaimTemplates/0/metadata/name"));
    }

    private String mountOf(JsonNode volume) {
        return container
                .get("volumeMounts")
                .valueStream()
                .filter(mount -> mount.get("name").equals(volume))
                .findFirst()
                .orElseThrow()
                .get("mountPath")
                .asText();
    }

    private static JsonNode resource(String kind) throws IOException {
        Iterable<Object> documents = new Load(LoadSettings.builder().build())
                .loadAllFromString(Files.readString(DEPLOY.resolve("kubernetes.yaml")));
        return StreamSupport.stream(documents.spliterator(), false)
                .<JsonNode>map(JSON::valueToTree)
                .filter(document -> document.get("kind").asText().equals(kind))
                .findFirst()
                .orElseThrow();
    }

    private static String instruction(String name) throws IOException {
        return instructions(name).get(0);
    }

    private static List<String> instructions(String name) throws IOException {
        return Files.readAllLines(DEPLOY.resolve("Dockerfile")).stream()
                .filter(line -> line.startsWith(name + " "))
                .map(line -> line.substring(name.length() + 1))
                .toList();
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }
}
