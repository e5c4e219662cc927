package dev.stagecraft.internal.processor;

import static dev.stagecraft.internal.processor.Project.stage;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeclarationCheckTest {
    @TempDir
    Path folder;

    private Project project;

    @BeforeEach
    void createProject() throws IOException {
        project = new Project(folder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            inputSpec = "a:strng"        | inputSpec: no type "strng"; did you mean "string"?
            outputSpec = "a:int, a:int"  | outputSpec: the attribute "a" is declared twice
            inputSpec = "*, a:int"       | inputSpec cannot hold *
            timestampsAsNanos = true     | timestampsAsNanos needs an inputSpec
            inputSpec = "a:interval"     | inputSpec: no type "interval"
            """)
    void malformedSpecIsReportedOnItsLineAndNoIndexIsWritten(String value, String message) throws IOException {
        assertOneProblem("A:3: " + message, stage("A", "\nname = \"a\",\n" + value));
        assertThat(project.indexFile()).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        name = "SUM", argument = "long", total = "long"                       | that no built-in aggregate has
        name = "a", argument = "lng", total = "long"                          | argument: no type "lng"
        name = "a", argument = "long", total = "long", alwaysRemoves = true   | so it must override remove
        """)
    void wrongAggregateIsRefused(String values, String message) throws IOException {
        assertThat(project.problems(
                        "@Aggregator(%s) public class A implements AggregateFunction { public Object add(Object total, Object value) { return value; } }"
                                .formatted(values)))
                .singleElement()
                .asString()
                .contains(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1st", "mask phone", "a.b"})
    void badNameIsRefused(String name) throws IOException {
        assertOneProblem("A:2: expected a name such as", stage("A", "\nname = \"" + name + "\""));
    }

    @Test
    void duplicateNameSaysWhoHasIt() throws IOException {
        assertOneProblem(
                "B:1: the stage \"a\" is already declared by demo.A",
                stage("A", "name = \"a\""),
                stage("B", "name = \"a\""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            static class S extends A { public S() {} }               | the host cannot create S: a stage must be public
            public static abstract class S extends A {}              | the host cannot create S: a stage cannot be abstract
            public class S extends A {}                              | the host cannot create S: a nested stage must be static
            public interface S extends EventProcessor {}             | the host cannot create S: a stage must be a class
            public static class S extends A { S() {} }               | the host cannot create S: a stage needs a public constructor
            public static class S extends A { public S(int n) {} }   | the host cannot create S: a stage needs a public constructor
            public static class S {}                                 | S is a @Stage, so it must implement EventProcessor
            """)
    void classThatTheHostCannotUseIsRefused(String declaration, String message) throws IOException {
        assertOneProblem(
                "Outer:2: " + message,
                stage("A", "name = \"a\""),
                "public class Outer { @Stage(name = \"s\")\n" + declaration + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            float x                  | float is not a type for options
            String[] x               | java.lang.String[] is not a type for options
            Set<String> x            | java.util.Set<java.lang.String> is not a type for options
            Map<Integer, String> x   | java.util.Map<java.lang.Integer,java.lang.String> is not a type for options
            List<List<Object>> x     | java.lang.Object is not a type for options
            List<?> x                | ? is not a type for options
            List<Options> x          | the options record Options cannot hold itself
            """)
    void badOptionTypeIsReportedOnceOnItsLine(String component, String message) throws IOException {
        assertOneProblem(
                "Options:2: option \"x\": " + message,
                stage("A", "name = \"a\", options = Options.class"),
                stage("B", "name = \"b\", options = Options.class"),
                "public record Options(int fine,\n" + component + ") {}");
    }

    @Test
    void nestedOptionsRecordMustBePublic() throws IOException {
        assertOneProblem(
                "Options:2: the options record Inner must be public",
                stage("A", "name = \"a\", options = Options.class"),
                "public record Options(Options.Inner inner) {\nrecord Inner() {} }");
    }

    @Test
    void badDefaultIsReportedOnItsLine() throws IOException {
        assertThat(project.problems(stage("A", "name = \"a\", options = Options.class"), """
                        public record Options(
                            @Default("TRUE") boolean a, @Default("1h 30m") Duration b, @Default("friDAY") DayOfWeek c,
                            @Default("yes") boolean d,
                            @Default("3000000000") int e,
                            @Default("30") Duration f,
                            @Default("fridy") DayOfWeek g,
                            @Default("a:") EventSpec h,
                            @Default("[1, x]") List<Long> i) {}
                        """))
                .zipSatisfy(
                        List.of(
                                "Options:3: option \"d\": bad @Default: expected true or false, found \"yes\"",
                                "Options:4: option \"e\": bad @Default: expected a whole number that fits an int",
                                "Options:5: option \"f\": bad @Default: expected a duration with its unit",
                                "Options:6: option \"g\": bad @Default: no choice \"fridy\"; did you mean \"friday\"?",
                                "Options:7: option \"h\": bad @Default: expected a type",
                                "Options:8: option \"i\": bad @Default: expected a whole number that fits a long"),
                        (problem, start) -> assertThat(problem).startsWith(start));
    }

    @Test
    void faultInALibrarysRecordIsReportedAtTheStage() throws IOException {
        project.dependingOn(new Project(folder.resolve("library")).compile("public record Shared(char x) {}"));

        assertOneProblem(
                "A:2: in demo.Shared, option \"x\": char is not", stage("A", "name = \"a\",\noptions = Shared.class"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @StageFunction public int f() { return 0; }                                | the function f must be public and static
            @StageFunction static int f() { return 0; }                                | the function f must be public and static
            static class Hidden { @StageFunction public static int f() { return 0; } } | the function f must be in a public class
            @StageFunction public static void f() {}                                   | a function cannot return void
            @StageFunction public static Number f() { return null; }                   | a function cannot return java.lang.Number
            @StageFunction public static int f(Date day) { return 0; }                 | a function cannot take java.util.Date
            @StageFunction public static int f(List<Short> all) { return 0; }          | a function cannot take java.util.List<java.lang.Short>
            @StageFunction public static <T> int f(T any) { return 0; }                | a function cannot take T
            @StageFunction(name = "a-b") public static int f() { return 0; }           | expected a name such as
            @StageFunction(name = "TWICE") public static long f(Integer m) { return 0; } | the function "twice(int)" is already declared by demo.F.twice
            """)
    void badFunctionIsRefused(String method, String message) throws IOException {
        assertOneProblem(
                "F:2: " + message,
                "public class F { @StageFunction public static int twice(int n) { return 2 * n; }\n" + method + "}");
    }

    @Test
    void unresolvedNamesAreLeftToTheCompiler() throws IOException {
        assertThat(project.problems(
                        stage("A", "name = MISSING"),
                        stage("B", "name = \"b\", options = Missing.class"),
                        stage("C", "name = \"c\", options = Options.class"),
                        "public record Options(List<Missing> x) {}",
                        "@Stage(name = \"d\")\npublic class D extends Missing {}"))
                .isNotEmpty()
                .allSatisfy(problem -> assertThat(problem).contains("cannot find symbol"));
        assertThat(project.indexFile()).doesNotExist();
    }

    private void assertOneProblem(String start, String... files) throws IOException {
        assertThat(project.problems(files)).singleElement().asString().startsWith(start);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name = "avro"                      | implements Codec | ''                | that no built-in format has, found "avro"
            name = "Pipes"                     | implements Codec | ''                | expected a name in small letters
            name = "a"                         | ''               | ''                | so it must implement Codec
            name = "a", options = A.O.class    | implements Codec | String name       | option "name": a format's option is one value
            name = "a", options = A.O.class    | implements Codec | List<String> tags | option "tags": a format's option is one value
            """)
    void wrongFormatIsRefused(String values, String contract, String options, String message) throws IOException {
        assertThat(project.problems("@FormatPlugin(%s) public class A %s { public record O(%s) {} }"
                        .formatted(values, contract, options)))
                .singleElement()
                .asString()
                .contains(message);
    }

    @Test
    void formatNeedsAConstructorThatTakesNothing() throws IOException {
        assertThat(project.problems(
                        "@FormatPlugin(name = \"a\") public class A implements Codec { public A(int n) {} }"))
                .singleElement()
                .asString()
                .contains("constructor");
    }

    @Test
    void formatMayShareItsNameWithAStageButNotWithAFormat() throws IOException {
        String format = "@FormatPlugin(name = \"a\") public class %s implements Codec {}";

        assertOneProblem(
                "B:1: the format \"a\" is already declared by demo.A", format.formatted("A"), format.formatted("B"));
        project.compile(format.formatted("A"), stage("B", "name = \"a\""));
        assertThat(project.indexFile()).content().contains("format.0.name=a", "stage.0.name=a");
    }
}
