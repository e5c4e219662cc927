package dev.stagecraft.internal.cli.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.ThisMaven;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Uses the archive as someone who has nothing else of ours. The quick build does not make it. */
@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class DistributionIT {
    private static final String VERSION = System.getProperty("stagecraft.version");

    @TempDir
    static Path downloads;

    private static Path home;

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @BeforeAll
    static void unpack() throws IOException, InterruptedException {
        Path folder = Files.createDirectory(downloads.resolve("my tools"));
        Path archive = Stagecraft.HOME.resolveSibling("stagecraft-" + VERSION + ".tar.gz");
        Process tar = new ProcessBuilder("tar", "-xzf", archive.toString(), "-C", folder.toString())
                .redirectErrorStream(true)
                .start();
        String said = new String(tar.getInputStream().readAllBytes(), UTF_8);
        assertThat(tar.waitFor()).as(said).isZero();
        home = folder.resolve("stagecraft-" + VERSION);
    }

    @BeforeEach
    void putItOnThePath() {
        stagecraft.env(
                "PATH",
                String.join(
                        ":",
                        stagecraft.folder().resolve("bin").toString(),
                        home.resolve("bin").toString(),
                        System.getenv("PATH")));
        stagecraft.launcher(home.resolve("bin/stagecraft"));
    }

    @Test
    void theTutorialLeadsFromANewProjectToARunningBundle() throws IOException {
        ThisMaven.scriptIn(stagecraft.folder().resolve("bin"));
        stagecraft.launcher(Path.of("/bin/sh"));
        Path start = Files.createDirectory(stagecraft.folder().resolve("my projects"));
        Path project = start.resolve("customers");
        stagecraft.own(() -> forgetCachedSdk(project));

        Path folder = start;
        Outcome last = null;
        for (Tutorial.Block block :
                Tutorial.read(home.resolve("docs/tutorial.md")).blocks()) {
            if (block.language().equals("sh")) {
                last = stagecraft
                        .run("-ec", "cd \"$0\"\n" + block.text() + "echo; pwd", folder)
                        .expectSuccess();
                folder = Path.of(last.outLines().get(last.outLines().size() - 1));
            } else if (block.language().equals("text")) {
                assertThat(last.out()).contains(block.text());
            } else {
                Files.writeString(folder.resolve(block.file()), block.text());
            }
        }

        assertThat(folder.resolve("customers.zip"))
                .isEqualTo(start.resolve("server/customers.zip"))
                .isRegularFile();
        assertThat(project.resolve("target/surefire-reports/com.example.MaskPhoneTest.txt"))
                .content()
                .contains("Tests run: 1, Failures: 0");
        assertThat(project.resolve("target/surefire-reports/com.example.CustomersStageTest.txt"))
                .content()
                .contains("Tests run: 2, Failures: 0");
    }

    @Test
    void theDemoRunsThePortedStageAgainstKafkaAndHdfs() {
        Outcome demo =
                stagecraft.run("--limit", "nesting=400", "demo", "ggsa-port").expectSuccess();

        assertThat(demo.out())
                .containsSubsequence(
                        "ported.avro",
                        "\"1\"  {\"id\":1,\"name\":\"Harbour Books\",\"mobiles\":[{\"id\":11,\"mobile\":\"+44 7700 900111\"},"
                                + "{\"id\":12,\"mobile\":\"+44 7700 900112\"}]}",
                        "\"2\"  {\"id\":2,\"name\":\"Quarry Cycles\",\"mobiles\":[]}",
                        "ported.dead",
                        "Tern Ferries",
                        "mobiles[0].mobile");
    }

    @Test
    void theTestsOfItsExamplesPass() {
        assertThat(stagecraft
                        .run("test", home.resolve("examples"))
                        .expectSuccess()
                        .out())
                .contains("customers/pipeline.test.yaml", "ggsa-port/pipeline.test.yaml");
    }

    @Test
    void itStartsThroughALinkAndNamesItsVersion() throws IOException {
        stagecraft.launcher(
                Files.createSymbolicLink(stagecraft.folder().resolve("link"), home.resolve("bin/stagecraft")));

        assertThat(stagecraft.run("--version").expectSuccess().outLines()).containsExactly("stagecraft " + VERSION);
    }

    @Test
    void aRunHasNoServerOnItsClassPath() throws IOException {
        stagecraft.env("STAGECRAFT_OPTS", "-XshowSettings:properties");

        assertThat(stagecraft.run("run", "--help").expectSuccess().err())
                .contains("kafka-streams-", "hadoop-client-runtime-", "snappy-java-")
                .doesNotContain("sandbox", "minicluster", "scala", "kafka-server", "kafka_2");
        assertThat(namesIn("lib/sandbox"))
                .isNotEmpty()
                .doesNotContainAnyElementsOf(namesIn("lib"))
                .doesNotContainAnyElementsOf(namesIn("stages"));
    }

    @Test
    void everyLibraryHasItsLicenceListedAndItsNoticesShipped() throws IOException {
        List<Path> libraries;
        try (Stream<Path> files = Files.walk(home)) {
            libraries = files.filter(file ->
                            home.relativize(file).toString().matches("(lib|stages)/(.*/)?(?!stagecraft-)[^/]*\\.jar"))
                    .toList();
        }

        try (Stream<Path> notices = Files.walk(home.resolve("licenses"))) {
            assertThat(notices).noneMatch(file -> file.toString().endsWith(".class"));
        }
        assertThat(libraries).isNotEmpty().allSatisfy(library -> {
            String name = library.getFileName().toString();
            Path licenses = home.resolve(
                    library.getParent().endsWith("schema-formats") ? "licenses/schema-formats" : "licenses");
            assertThat(licenses.resolve("THIRD-PARTY.txt"))
                    .content()
                    .containsPattern("\n" + Pattern.quote(name) + " .*\n    \\w");
            try (ZipFile jar = new ZipFile(library.toFile())) {
                jar.stream()
                        .map(ZipEntry::getName)
                        .filter(entry -> entry.matches(".*(LICENSE|NOTICE)[^/]*"))
                        .forEach(entry -> assertThat(licenses.resolve(name.replace(".jar", "-jar"))
                                        .resolve(entry))
                                .isRegularFile());
            }
        });
    }

    @Test
    void bashCompletesCommandsAndFlags() {
        assumeTrue(Files.isExecutable(Path.of("/bin/bash")));

        Outcome completed = stagecraft.launcher(Path.of("/bin/bash")).run("-c", """
                eval "$(stagecraft generate-completion)"
                offer() {
                  COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; COMPREPLY=()
                  $(complete -p stagecraft | sed 's/.*-F \\([^ ]*\\).*/\\1/')
                  echo "${COMPREPLY[@]}"
                }
                offer stagecraft pack
                offer stagecraft run --dra
                """);

        assertThat(completed.expectSuccess().outLines()).containsExactly("package", "--drain");
    }

    private static List<String> namesIn(String folder) throws IOException {
        try (Stream<Path> files = Files.list(home.resolve(folder))) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    /** Every build has a version of its own, and they would pile up in the cache. */
    private static void forgetCachedSdk(Path project) throws IOException {
        Path sdk = project.resolve("sdk");
        try (Stream<Path> versions = Files.walk(sdk, 4)) {
            for (Path version : versions.map(sdk::relativize)
                    .filter(path -> path.getNameCount() == 4)
                    .toList()) {
                Utils.delete(ThisMaven.REPOSITORY.resolve(version).toFile());
            }
        }
    }
}
