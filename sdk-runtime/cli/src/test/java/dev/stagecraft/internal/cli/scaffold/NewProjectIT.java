package dev.stagecraft.internal.cli.scaffold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class NewProjectIT {
    private static final String RELEASE = System.getProperty("stagecraft.version");

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void anotherBuildOfOneReleaseIsAnotherVersionToMaven() throws IOException {
        Path copy = Files.createDirectory(stagecraft.folder().resolve("sdk"));
        try (Stream<Path> files = Files.list(Stagecraft.HOME.resolve("sdk"))) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(file.getFileName()));
            }
        }
        String same = Sdk.read(copy, RELEASE).version();
        Files.writeString(copy.resolve("stagecraft-core-" + RELEASE + ".jar"), "\0", StandardOpenOption.APPEND);

        assertThat(sdk().version())
                .startsWith(RELEASE + "-")
                .isEqualTo(same)
                .isNotEqualTo(Sdk.read(copy, RELEASE).version());
    }

    @Test
    void theApisSourcesLieWhereAnIdeLooksForThem() throws IOException {
        new NewProject(stagecraft.folder().resolve("masks"), "org.acme").write(sdk());

        assertThat(stagecraft
                        .folder()
                        .resolve("masks/sdk/dev/stagecraft/stagecraft-sdk-api/%1$s/stagecraft-sdk-api-%1$s-sources.jar"
                                .formatted(sdk().version())))
                .isNotEmptyFile();
    }

    @ParameterizedTest
    @ValueSource(strings = {"event", "Stage", "class", "mask--phone_2", "null"})
    void anyNameGivesAStageThatCompiles(String name) throws IOException {
        Path folder = stagecraft.folder().resolve(name);
        new NewProject(folder, "org.acme").write(sdk());

        try (Stream<Path> sources = Files.list(folder.resolve("src/main/java/org/acme"));
                PluginLoader loader = new PluginLoader(new LocalStorage())) {
            Path jar = PluginJar.ofSources(folder.resolve("stage.jar"), sources.toList());
            assertThat(PluginCatalog.of(loader.load(jar.toUri())).stage(name).name())
                    .isEqualTo(name);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2fast, com.example, 2fast",
        "my stage, com.example, my stage",
        "a, com.new, com.new",
        "a, java.mine, java.mine",
        "a, ../up, ../up"
    })
    void aNameOrPackageThatCouldNotBuildIsRefused(String name, String javaPackage, String culprit) {
        assertThatThrownBy(() -> new NewProject(Path.of(name), javaPackage))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageEndingWith("found \"" + culprit + "\"");
    }

    @Test
    void aFolderThatIsInUseIsLeftAsItIs() throws IOException {
        Path pom = stagecraft.write("masks/pom.xml", "mine");

        assertThat(stagecraft.run("new", "masks").expectStatus(2).err()).contains("is not an empty folder");
        assertThat(pom).hasContent("mine");
    }

    @Test
    void aBuiltInsNameIsRefused() {
        assertThat(stagecraft.run("new", "filter").expectStatus(2).err())
                .contains("a built-in stage is called \"filter\"");
        assertThat(stagecraft.folder()).isEmptyDirectory();
    }

    private static Sdk sdk() throws IOException {
        return Sdk.read(Stagecraft.HOME.resolve("sdk"), RELEASE);
    }
}
