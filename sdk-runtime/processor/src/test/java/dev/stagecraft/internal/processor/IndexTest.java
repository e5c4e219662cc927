package dev.stagecraft.internal.processor;

import static dev.stagecraft.internal.processor.Project.stage;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexTest {
    @TempDir
    Path folder;

    private Project project;

    @BeforeEach
    void createProject() throws IOException {
        project = new Project(folder);
    }

    @Test
    void stageIsWrittenSortedInUtf8WithoutATimestamp() throws IOException {
        project.compile("""
                /**
                 * Hides digits, as in
                 * {@code ***1234}.
                 *
                 * <p>See {@link Event}.
                 */
                @Stage(name = "mask", description = "Maskiert Größen.", inputSpec = "phone:string",
                        outputSpec = "*", options = Mask.Options.class, seesDeletes = true)
                public class Mask implements EventProcessor {
                    /** @param keep how many digits stay */
                    public record Options(@Default("4") int keep) {}
                    public Event processEvent(Event event) { return event; }
                }
                """);

        assertThat(Files.readString(project.indexFile())).isEqualTo("""
                api=1
                stage.0.class=demo.Mask
                stage.0.description=Maskiert Größen.
                stage.0.doc=Hides digits, as in `***1234`.\\n\\nSee `Event`.
                stage.0.freeOptions=false
                stage.0.inputSpec=phone\\:string
                stage.0.name=mask
                stage.0.option.0.declaredIn=demo.Mask$Options
                stage.0.option.0.default=4
                stage.0.option.0.doc=how many digits stay
                stage.0.option.0.name=keep
                stage.0.option.0.required=false
                stage.0.option.0.type=int
                stage.0.outputSpec=*
                stage.0.seesDeletes=true
                """);
    }

    @Test
    void nothingToIndexWritesNoFile() throws IOException {
        assertThat(project.compile("public class Plain {}").indexFile()).doesNotExist();
    }

    @Test
    void stagesAreNumberedByNameAndNestedOnesHaveBinaryNames() throws IOException {
        project.compile(stage("First", "name = \"z\""), """
                public class Outer {
                    @Stage(name = "a")
                    public static class Inner extends First {}
                }
                """);

        assertThat(project.index())
                .containsEntry("stage.0.class", "demo.Outer$Inner")
                .containsEntry("stage.0.freeOptions", "true")
                .containsEntry("stage.0.seesDeletes", "false")
                .containsEntry("stage.1.class", "demo.First");
    }

    @Test
    void everyOptionTypeHasItsSpelling() throws IOException {
        project.compile(stage("All", "name = \"all\", options = Options.class"), """
                public record Options(boolean a, Integer b, long c, Double d, BigDecimal e, String f, DayOfWeek g,
                        Duration h, URI i, Expression j, EventSpec k, DataType l, Secret m, Options.Inner n,
                        Map<String, List<Long>> o) {
                    public record Inner() {}
                }
                """);

        Map<String, String> index = project.index();
        assertThat(IntStream.range(0, 15)
                        .mapToObj(i -> index.get("stage.0.option." + i + ".type"))
                        .collect(joining(" ")))
                .isEqualTo("boolean int long double decimal string enum duration uri expression spec type secret record"
                        + " map<list<long>>");
    }

    @Test
    void sourceHoldsItsOwnNestedOptions() throws IOException {
        project.compile("""
                /**
                 * Reads files.
                 *
                 * @param parts the parts
                 */
                @dev.stagecraft.api.internal.index.Source(name = "file", description = "Files.")
                public record FileOptions(
                        List<@Nullable Part> parts,
                        /** Its own
                         * {@code comment}. */
                        @Nullable String label,
                        /* Not a doc. */ int size,
                        /** Before a default. */ @Default("") String suffix) {
                    public enum Mode { READ_ONCE, FOLLOW }
                    /** @param modes how to read */
                    public record Part(@Default("[]") List<Mode> modes) {}
                }
                """);

        assertThat(project.index())
                .containsEntry("source.0.name", "file")
                .containsEntry("source.0.doc", "Reads files.")
                .containsEntry("source.0.option.0.type", "list<record>")
                .containsEntry("source.0.option.0.required", "true")
                .containsEntry("source.0.option.0.option.0.choices", "read-once,follow")
                .containsEntry("source.0.option.0.option.0.doc", "how to read")
                .containsEntry("source.0.option.1.required", "false")
                .containsEntry("source.0.option.1.doc", "Its own `comment`.")
                .doesNotContainKey("source.0.option.2.doc")
                .doesNotContainKey("source.0.option.2.default")
                .containsEntry("source.0.option.3.default", "")
                .containsEntry("source.0.option.3.doc", "Before a default.");
    }

    @Test
    void recordFromALibraryKeepsItsDefaultsAndNullableOptions() throws IOException {
        Project library = new Project(folder.resolve("library")).using(new AnnotationClaimer());
        library.compile("""
                public record Retry(@Default("3") int times, @Retry.Note(value = {"a", "b"}, day = DayOfWeek.MONDAY)
                        @Nullable Duration pause, List<@Nullable String> codes) {
                    static final long LONGEST = 1L << 40;
                    @java.lang.annotation.Target(java.lang.annotation.ElementType.TYPE_USE)
                    @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
                    @interface Note { String[] value(); DayOfWeek day(); }
                }
                """);

        project.dependingOn(library).compile(stage("Call", "name = \"call\", options = Retry.class"));

        assertThat(project.index())
                .containsEntry("stage.0.option.0.default", "3")
                .containsEntry("stage.0.option.1.required", "false")
                .containsEntry("stage.0.option.2.required", "true");
    }

    @Test
    void eachOverloadOfAFunctionIsAnEntry() throws IOException {
        project.compile("""
                public class Functions {
                    @StageFunction(description = "Hides text.")
                    public static String mask(@Nullable String text, int keep) { return text; }
                    @StageFunction(name = "mask")
                    public static List<byte[]> maskAll(Map<String, ?> all, BigDecimal share) { return null; }
                    @StageFunction
                    public static Instant now() { return null; }
                }
                """);

        assertThat(project.index())
                .containsEntry("function.0.signature", "mask(all map<json>, share bigdecimal) -> array<bytes>")
                .containsEntry("function.0.name", "mask")
                .containsEntry("function.0.method", "maskAll")
                .containsEntry("function.1.signature", "mask(text string, keep int) -> string")
                .containsEntry("function.1.class", "demo.Functions")
                .containsEntry("function.1.description", "Hides text.")
                .containsEntry("function.2.signature", "now() -> timestamp");
    }
}
