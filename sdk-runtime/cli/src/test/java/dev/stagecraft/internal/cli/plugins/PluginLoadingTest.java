package dev.stagecraft.internal.cli.plugins;

import static dev.stagecraft.internal.cli.plugins.Sources.stage;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.internal.index.PluginIndexFormat;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.local.InProcessHost;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.planning.PipelineLoader;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.plugins.Plugin;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.Variables;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

/** Loads real jars, and runs a pipeline with them in this process. */
class PluginLoadingTest {
    private static final String LIBRARY = "public class Library { public static String text() { return \"%s\"; } }";
    private static final String MISSING = "needs the class demo.Library, which is missing";

    @TempDir
    Path folder;

    private final LiveSurroundings surroundings = new LiveSurroundings(Map.of());
    private final PipelineLoader loader = new PipelineLoader(surroundings);

    @AfterEach
    void close() {
        loader.close();
        surroundings.close();
    }

    @Test
    void aPluginSeesTheApiAndLoggingButNoneOfOurLibraries() throws Exception {
        ClassLoader plugin =
                catalog(jar("a.jar", stage("A", "a", ""))).stage("a").classLoader();

        assertThat(plugin.loadClass(Event.class.getName())).isSameAs(Event.class);
        assertThat(plugin.loadClass(Logger.class.getName())).isSameAs(Logger.class);
        for (String ours :
                List.of("com.fasterxml.jackson.core.JsonFactory", "org.apache.avro.Schema", Plan.class.getName())) {
            assertThatThrownBy(() -> plugin.loadClass(ours)).isInstanceOf(ClassNotFoundException.class);
        }
        assertThat(plugin.getResource("META-INF/services/org.apache.hadoop.fs.FileSystem"))
                .isNull();
    }

    @Test
    void eachFolderKeepsItsOwnLibraries() throws Exception {
        String tell = "public String toString() { return Library.text(); }";
        Sources.splitOff(
                jar("all/one/a.jar", stage("A", "a", tell), LIBRARY.formatted("first")),
                "Library",
                folder.resolve("all/one/library.jar"));
        Sources.splitOff(
                jar("all/two/b.jar", stage("B", "b", tell), LIBRARY.formatted("second")),
                "Library",
                folder.resolve("all/two/lib/library.JAR"));

        PluginCatalog catalog = catalog(folder.resolve("all"));

        assertThat(catalog.stage("a").instantiate()).hasToString("first");
        assertThat(catalog.stage("b").instantiate()).hasToString("second");
    }

    @Test
    void aJarThatIsNamedAloneAndByItsFolderLoadsOnceWithItsLibraries() throws Exception {
        Path jar = jar(
                "all/a.jar",
                stage("A", "a", "public String toString() { return Library.text(); }"),
                LIBRARY.formatted("found"));
        Sources.splitOff(jar, "Library", folder.resolve("all/library.jar"));

        assertThat(catalog(jar, folder.resolve("all"), jar).stage("a").instantiate())
                .hasToString("found");
    }

    @Test
    void hiddenCopiesAndOtherFilesInAFolderArePassedOver() throws IOException {
        Path jar = jar("all/a.jar", stage("A", "a", ""));
        Files.copy(jar, Files.createDirectory(folder.resolve("all/..data")).resolve("a.jar"));
        Files.writeString(folder.resolve("all/._a.jar"), "a resource fork");
        Files.writeString(folder.resolve("all/README"), "text");

        assertThat(catalog(folder.resolve("all")).plugins())
                .extracting(Plugin::name)
                .containsExactly(jar.toString());
    }

    @Test
    void aJarWithoutAnIndexNamesTheProcessor() throws IOException {
        Path jar = jar("all/a.jar", stage("A", "a", ""));
        Sources.change(jar, PluginIndexFormat.PATH, unused -> null);

        assertThat(refusalOf(jar)).startsWith(jar + " is not a plugin").contains("stagecraft-processor");
        assertThat(refusalOf(folder.resolve("all"))).contains("holds no plugin", "stagecraft-processor");
    }

    @Test
    void aMissingOrBrokenJarIsNamed() throws IOException {
        Path jar = Files.writeString(folder.resolve("masks.jar"), "<html>Not found</html>");

        assertThat(refusalOf(jar)).startsWith(jar + " is not a jar");
        assertThat(refusalOf(folder.resolve("mask.jar"))).contains("does not exist; did you mean \"masks.jar\"?");
    }

    @Test
    void aNewerApiVersionAsksForAnUpgrade() throws IOException {
        Path jar = jar("a.jar", stage("A", "a", ""));
        Sources.change(jar, PluginIndexFormat.PATH, index -> (new String(index, UTF_8) + "\napi=99\n").getBytes(UTF_8));

        assertThat(refusalOf(jar)).contains(jar + " was built for version 99 of the API", "upgrade Stagecraft");
    }

    @Test
    void aDamagedIndexNamesItsJar() throws IOException {
        Path jar = jar("a.jar", stage("A", "a", ""));
        Sources.change(jar, PluginIndexFormat.PATH, unused -> new byte[] {(byte) 0xff});

        assertThat(refusalOf(jar)).contains(jar + " is damaged");
    }

    @Test
    void aStageNameInTwoJarsNamesBoth() throws IOException {
        Path first = jar("first.jar", stage("A", "a", ""));
        Path second = jar("second.jar", stage("B", "a", ""));

        assertThat(refusalOf(first, second))
                .isEqualTo("the stage \"a\" is in both " + first + " and " + second + "; remove or rename one");
    }

    @Test
    void aFunctionNameInTwoJarsNamesBoth() throws IOException {
        String function = "public class F { @StageFunction public static int %s(int n) { return n; } }";
        Path first = jar("first.jar", function.formatted("same"));
        Path second = jar("second.jar", function.formatted("SAME"));

        assertThat(refusalOf(first, second))
                .isEqualTo("the function \"SAME\" is in both " + first + " and " + second + "; remove or rename one");
        assertThat(refusalOf(jar("third.jar", function.formatted("abs")))).contains("third.jar", "taken by a built-in");
    }

    @Test
    void classesForANewerJavaSaySo() throws IOException {
        Path jar = jar("a.jar", stage("A", "a", ""));
        Sources.change(
                jar,
                "demo/A.class",
                content -> ByteBuffer.wrap(content).putShort(6, (short) 200).array());

        assertThatThrownBy(() -> run(jar, "{stage: a}")).hasMessageContaining("compiled for a newer Java");
    }

    @Test
    void aFailingStaticInitialiserIsAProblemOfTheStep() throws IOException {
        Path jar = jar("a.jar", stage("A", "a", "static final int N = Integer.parseInt(\"many\");"));

        assertThatThrownBy(() -> run(jar, "{stage: a}"))
                .isInstanceOf(ProblemsException.class)
                .hasMessageContainingAll("static initialiser", "many");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@Stage(name = \"a\") public class A extends Library implements EventProcessor { public Event processEvent(Event e) { return e; } }",
                "@Stage(name = \"a\") public class A implements EventProcessor { static final String S = Library.text(); public Event processEvent(Event e) { return e; } }",
                "@Stage(name = \"a\") public class A implements EventProcessor { public void init(ProcessorContext c, Map<String, String> m) { Library.text(); } public Event processEvent(Event e) { return e; } }",
                "@Stage(name = \"a\") public class A implements EventProcessor { public Event processEvent(Event e) { Library.text(); return e; } }",
                "@Stage(name = \"a\", options = A.O.class) public class A implements EventProcessor { public record O() { public O { Library.text(); } } public Event processEvent(Event e) { return e; } }"
            })
    void aMissingDependencyStopsTheRunWithOnePlainMessageWhereverItIsFirstNeeded(String stage) throws IOException {
        Path jar = jar("a.jar", stage, LIBRARY.formatted(""));
        Sources.change(jar, "demo/Library.class", unused -> null);

        assertThatThrownBy(() -> run(jar, "{stage: a, onError: skip}"))
                .isInstanceOfAny(ProblemsException.class, RunFailedException.class)
                .hasMessageContaining(MISSING);
    }

    @ParameterizedTest
    @ValueSource(strings = {"@Nullable Library choice", "List<Library> choices", "@Nullable Inner inner"})
    void aMissingTypeOfAnOptionGetsTheSameMessage(String option) throws IOException {
        Path jar = jar("a.jar", """
                import org.jspecify.annotations.Nullable;
                @Stage(name = "a", options = A.O.class) public class A implements EventProcessor {
                    public record Inner(Library choice) {}
                    public record O(%s) {}
                    public Event processEvent(Event e) { return e; }
                }""".formatted(option), "/* class Library */ public enum Library { ONE }");
        Sources.change(jar, "demo/Library.class", unused -> null);

        assertThatThrownBy(() -> run(jar, "{stage: a}"))
                .isInstanceOf(ProblemsException.class)
                .hasMessageContaining(MISSING);
    }

    @Test
    void aFunctionsMissingDependencyGetsTheSameMessage() throws IOException {
        Path jar = jar(
                "a.jar",
                "@Stage(name = \"a\", inputSpec = \"s:string\") public class A implements EventProcessor {"
                        + " public Event processEvent(Event e) { return e; }"
                        + " @StageFunction public static String fetch(int n) { return Library.text(); } }",
                LIBRARY.formatted(""));
        Sources.change(jar, "demo/Library.class", unused -> null);

        assertThatThrownBy(() -> run(jar, "{stage: a, map: {s: fetch(n)}, onError: skip}"))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContaining(MISSING);
    }

    private Path jar(String name, String... classes) throws IOException {
        return Sources.jar(folder.resolve(name), folder, classes);
    }

    private PluginCatalog catalog(Path... locations) {
        return loader.catalogOf(Stream.of(locations).map(Path::toUri).toList());
    }

    private String refusalOf(Path... locations) {
        Throwable thrown = catchThrowable(() -> catalog(locations));
        assertThat(thrown).isInstanceOf(ConfigurationException.class);
        assertThat(thrown.getMessage()).hasLineCount(1);
        return thrown.getMessage();
    }

    private void run(Path jar, String step) throws IOException {
        Files.writeString(folder.resolve("in.jsonl"), "{\"n\": 1}");
        Path file = Files.writeString(folder.resolve("pipeline.yaml"), """
                version: 1
                name: plugins
                steps:
                  - {source: file, with: {path: in.jsonl, spec: "n:int"}}
                  - %s
                """.formatted(step));
        Plan plan = loader.plan(loader.read(file.toUri(), "pipeline.yaml", Variables.NONE), catalog(jar));
        InProcessHost.run(new PipelineRuntime(plan, Clock.systemUTC(), null), new LocalState());
    }
}
