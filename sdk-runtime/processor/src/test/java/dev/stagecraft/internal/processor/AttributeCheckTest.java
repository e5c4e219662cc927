package dev.stagecraft.internal.processor;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import javax.annotation.processing.Filer;
import javax.annotation.processing.Messager;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.lang.model.SourceVersion;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttributeCheckTest {
    private static final String SPECS =
            "inputSpec = \"name:string, age:int, home:struct<city:string>, extra:json\", outputSpec = \"label:string not null, total:long\"";

    @TempDir
    Path folder;

    private Project project;

    @BeforeEach
    void createProject() throws IOException {
        project = new Project(folder);
    }

    @Test
    void wrongNameIsReportedWithTheNearestAndTheSpec() throws IOException {
        assertThat(project.problems(stage("A", "inputSpec = \"name:string\"", "event.getString(\"nmae\");", "")))
                .containsExactly("A:2: no attribute \"nmae\"; did you mean \"name\"? (the inputSpec is name:string)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            event.getAttr("x");                                                   | no attribute "x" (the inputSpec
            event.get("NAME");                                                    | no attribute "NAME"; did you mean "name"?
            event.getBefore().get("x");                                           | no attribute "x" (the inputSpec
            event.isAbsent(TYPO);                                                 | no attribute "agee"; did you mean "age"?
            event.getString("age");                                               | getString cannot read age:int; did you mean getInt?
            Struct row = (event); Runnable later = () -> row.getInt("x");         | no attribute "x"
            context.newEvent().set("lable", "a");                                 | no attribute "lable"; did you mean "label"? (the outputSpec
            this.context.newEvent().key(1).set("total", 1).setAbsent("x");        | no attribute "x"
            var out = context.newEvent(); out = out.key(1); out.set("name", "a"); | no attribute "name"
            context.newEvent().set("total", "1");                                 | cannot set "total": expected long, found "1" (String)
            context.newEvent().set("total", -1.5);                                | cannot set "total": expected long, found -1.5 (Double)
            context.newEvent().set("label", 'c');                                 | cannot set "label": expected string not null, found c (Character)
            """)
    void codeThatDisagreesWithTheSpecsIsRefused(String code, String message) throws IOException {
        assertThat(project.problems(stage("A", SPECS, code, "static final String TYPO = \"agee\";")))
                .singleElement()
                .asString()
                .startsWith("A:2: " + message);
    }

    @Test
    void inputIsFollowedIntoPrivateMethodsOfEveryStage() throws IOException {
        String helper = "private void read(int n, Event e) { e.get(\"x\"); }";

        assertThat(project.problems(
                        stage("A", SPECS, "read(1, event);", helper), stage("B", SPECS, "read(1, event);", helper)))
                .extracting(problem -> problem.substring(0, problem.indexOf(" (")))
                .containsExactly("A:3: no attribute \"x\"", "B:3: no attribute \"x\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            event.getLong("age"); event.getDouble("age"); event.getInt("extra"); event.getAttr(0);  |
            context.newEvent().set("total", 1).set("label", null).set(0, "a");                      |
            String name = "x"; name += "y"; event.get(name); event.getPath("home.city");            |
            event.getStruct("home").getString("city");                                              |
            event.get("x"); event = context.newEvent().build();                                     |
            (event) = context.newEvent().build(); event.get("x");                                   |
            context.newEvent().build().get("label");                                                |
            context.newEvent("other").set("x", 1);                                                  |
            var out = context.newEvent(); if (event.isDelete()) out = context.newEvent("other"); out.set("x", 1); |
            for (Event e : List.<Event>of()) { e.get("x"); e = event; }                             |
            List.<Event>of().forEach(e -> { e.get("x"); e = event; });                              |
            new EventProcessor() { public Event processEvent(Event e) { e.get("x"); return e; } };  |
            if (event.get("label") == null) processEvent(context.newEvent().build());               |
            read(event); read(event.getStruct("home"));     | private void read(Struct row) { row.get("city"); }
            read(event); List.<Event>of().forEach(this::read); | private void read(Event e) { e.get("x"); }
            read(event);                                    | void read(Event e) { e.get("x"); }
            ;                                               | private void unused(Event e) { e.get("x"); }
            last.get("x"); last = event;                    | Event last;
            ;                                               | static void fill(ProcessorContext any) { any.newEvent().set("x", 1); }
            """)
    void staysQuietWhereTheCodeMayBeRight(String code, String members) throws IOException {
        assertThat(project.problems(stage("A", SPECS, code, requireNonNullElse(members, ""))))
                .isEmpty();
    }

    @Test
    void openSpecsAllowAnyNameButStillTypeTheDeclaredOnes() throws IOException {
        String code = "event.getInt(\"x\"); context.newEvent().set(\"y\", 1).set(\"label\", true);";

        assertThat(project.problems(stage("A", "", code, ""), stage("B", "outputSpec = \"*, label:string\"", code, "")))
                .containsExactly("B:2: cannot set \"label\": expected string, found true (Boolean)");
    }

    @Test
    void stageWithAPlanOfItsOwnOrAnInheritedOneIsLeftAlone() throws IOException {
        String code = "context.newEvent().set(\"x\", event.get(\"y\"));";

        assertThat(project.problems(
                        stage("A", SPECS, code, "public void plan(PlanContext plan) {}"),
                        "interface Planned extends EventProcessor { default void plan(PlanContext plan) {} }",
                        stage("B", SPECS, code, "").replace("implements EventProcessor", "implements Planned")))
                .isEmpty();
    }

    @Test
    void nestedStagesAreEachHeldToTheirOwnSpec() throws IOException {
        String read = "event.get(\"a\");";
        String first = stage("A", "inputSpec = \"a:int\"", read, "");
        String second = stage("B", "inputSpec = \"bcd:int\"", read, "");

        assertThat(project.problems(
                        "public class Outer {" + (first + second).replace("public class", "public static class") + "}"))
                .containsExactly("Outer:5: no attribute \"a\" (the inputSpec is bcd:int)");
    }

    @Test
    void codeThatDoesNotCompileGetsOnlyTheCompilersErrors() throws IOException {
        assertThat(project.problems(stage(
                        "A", SPECS, "missing = event; Missing m = missing(event); m.get(\"x\"); event.get(NONE);", "")))
                .isNotEmpty()
                .allSatisfy(problem -> assertThat(problem).contains("cannot find symbol"));
    }

    @Test
    void anotherCompilerGetsTheIndexAndNoChecksOfCode() throws IOException {
        Processor foreign = withEnvironment(real -> proxy(ProcessingEnvironment.class, real, arguments -> arguments));

        project.using(foreign, new AnnotationClaimer()).compile(stage("A", SPECS, "event.get(\"x\");", ""));

        assertThat(project.index()).containsEntry("stage.0.name", "A");
    }

    @Test
    void javacIsFoundBehindAWrapperLikeGradles() throws IOException {
        project.using(withEnvironment(Wrapper::new), new AnnotationClaimer());

        assertThat(project.problems(stage("A", "inputSpec = \"age:int\"", "event.get(\"x\");", "")))
                .containsExactly("A:2: no attribute \"x\" (the inputSpec is age:int)");
    }

    private record Wrapper(ProcessingEnvironment delegate) implements ProcessingEnvironment {
        @Override
        public Map<String, String> getOptions() {
            return delegate.getOptions();
        }

        @Override
        public Messager getMessager() {
            return delegate.getMessager();
        }

        @Override
        public Filer getFiler() {
            return delegate.getFiler();
        }

        @Override
        public Elements getElementUtils() {
            return delegate.getElementUtils();
        }

        @Override
        public Types getTypeUtils() {
            return delegate.getTypeUtils();
        }

        @Override
        public SourceVersion getSourceVersion() {
            return delegate.getSourceVersion();
        }

        @Override
        public Locale getLocale() {
            return delegate.getLocale();
        }
    }

    /** The processor, given another environment than the compiler's own. */
    private static Processor withEnvironment(UnaryOperator<ProcessingEnvironment> wrapper) {
        return proxy(
                Processor.class,
                new StageProcessor(),
                arguments -> arguments != null && arguments[0] instanceof ProcessingEnvironment real
                        ? new Object[] {wrapper.apply(real)}
                        : arguments);
    }

    private static <T> T proxy(Class<T> type, T target, UnaryOperator<Object[]> change) {
        return type.cast(Proxy.newProxyInstance(
                AttributeCheckTest.class.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) -> method.invoke(target, change.apply(arguments))));
    }

    /** The code is on line 2, and the other members are on line 3. */
    private static String stage(String name, String specs, String code, String members) {
        return """
                @Stage(name = "%1$s"%2$s) public class %1$s implements EventProcessor { private ProcessorContext context; \
                public void init(ProcessorContext context, Map<String, String> config) { this.context = context; }
                public Event processEvent(Event event) { %3$s return null; }
                %4$s }
                """.formatted(name, specs.isEmpty() ? "" : ", " + specs, code, members);
    }
}
