package dev.stagecraft.testkit.contract;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static dev.stagecraft.testkit.contract.Pipelines.CHANGES;
import static dev.stagecraft.testkit.contract.Pipelines.failureOf;
import static dev.stagecraft.testkit.contract.Pipelines.problemsOf;
import static dev.stagecraft.testkit.contract.Pipelines.start;
import static dev.stagecraft.testkit.contract.Pipelines.startWith;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.internal.core.plugins.Plugin;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginIndex;
import dev.stagecraft.internal.core.plugins.StageDeclaration;
import dev.stagecraft.testkit.BadRecord;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.PipelineException;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import dev.stagecraft.testkit.TestMessage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(TestKitExtension.class)
class FormatPluginTest {
    private static final String SKIP = "onError: skip";
    private static final TestMessage PARTIAL = TestMessage.of("{\"op_type\": \"U\", \"after\": {\"id\": 1}}");

    private static String source(String options) {
        return "{id: in, source: kafka, with: {topic: in, " + options + "}}";
    }

    private static String sink(String options) {
        return "{id: out, stage: send, deletes: drop, with: {topic: out, format: separated, " + options + "}}";
    }

    private static TestMessage raw(String text) {
        return TestMessage.of(text.getBytes(UTF_8));
    }

    @Test
    void sourceTakesTheFormatsTypeAndOptions(TestKit kit) {
        Harness pipeline = start(kit, source("format: {name: Separated, separator: ';'}"));

        assertThatEvents(pipeline.send(raw("1;a"))).containsExactly("{id: 1, phone: a}");
        assertThatEvents(pipeline.send(TestMessage.of(Map.of("id", 2, "phone", "b"))))
                .containsExactly("{id: 2, phone: b}");
        assertThat(pipeline.send(raw("#"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            format: seperated                        # no format "seperated"; did you mean "separated"?
            spec: 'id:int', format: seperated        # no format "seperated"; did you mean "separated"?
            format: {name: separated, seperator: x}  # no option "seperator"; did you mean "separator"?
            format: {separator: x}                   # a format with options needs its name
            format: {name: json, separator: x}       # the format json takes no options
            """)
    void wrongFormatIsReportedAtItsPlace(String options, String problem, TestKit kit) {
        String line = "  - " + source(options);

        assertThat(problemsOf(kit, source(options)))
                .contains(problem)
                .containsAnyOf(
                        "pipeline.yaml:5:" + (line.indexOf("format") + 1),
                        "pipeline.yaml:5:" + (line.indexOf("format") + 9));
    }

    @Test
    void readerThatThrowsMakesABadRecordUnlessItBlamesTheSetUp(TestKit kit) {
        Harness pipeline = startWith(kit, SKIP, source("format: separated"));

        pipeline.send(raw("1"));
        pipeline.send(raw("x|a"));

        assertThat(pipeline.skipped())
                .map(BadRecord::error)
                .satisfiesExactly(
                        error -> assertThat(error).contains("the format separated failed", "ArrayIndexOutOfBounds"),
                        error -> assertThat(error).contains("id: expected int"));
        assertThat(failureOf(PipelineException.Kind.CONFIGURATION, () -> pipeline.send(raw("halt"))))
                .hasMessageContaining("the feed is another's");
    }

    @Test
    void absentColumnIsWrittenOnlyWhereTheStepSaysHow(TestKit kit) {
        Harness strict = startWith(kit, SKIP, CHANGES, sink(""));
        Harness lenient = start(kit, CHANGES, sink("whenAbsent: 'null'"));

        strict.send(PARTIAL);
        lenient.send(PARTIAL);

        assertThat(strict.skipped())
                .singleElement()
                .satisfies(bad -> assertThat(bad.error()).contains("phone"));
        assertThat(lenient.messages("out").get(0).valueBytes()).asString().isEqualTo("1|null");
    }

    @Test
    void inputIsCheckedAgainstTheWritersTypeBeforeTheRun(TestKit kit) {
        assertThat(problemsOf(kit, source("spec: 'phone:string'"), sink("")))
                .contains("id: the schema needs this field");
        assertThat(problemsOf(kit, source("spec: 'id:boolean'"), sink("")))
                .contains("id: boolean cannot be written as int");
        assertThat(problemsOf(kit, source("spec: 'id:int, age:int'"), sink("extraFields: fail")))
                .contains("age: the schema has no such field");
    }

    @Test
    void undeclaredFieldsAreSpreadAndTheOthersFollowExtraFields(TestKit kit) {
        Harness pipeline = startWith(kit, SKIP, source("spec: 'id:int, ...others'"), sink("extraFields: fail"));

        pipeline.send(raw("{\"id\": 1, \"phone\": \"a\"}"));
        pipeline.send(raw("{\"id\": 2, \"age\": 3}"));

        assertThat(pipeline.messages("out"))
                .singleElement()
                .satisfies(sent -> assertThat(sent.valueBytes()).asString().isEqualTo("1|a"));
        assertThat(pipeline.skipped().get(0).error()).contains("age: the field is not declared");
    }

    @Test
    void twoPluginsCannotHaveOneFormat() {
        StageDeclaration format =
                new StageDeclaration("separated", Separated.class.getName(), "", "", "", "", false, false, List.of());
        PluginIndex index = new PluginIndex(List.of(), List.of(), List.of(format), List.of(), List.of());
        ClassLoader loader = getClass().getClassLoader();

        assertThatThrownBy(() -> PluginCatalog.of(
                        List.of(new Plugin("a.jar", index, loader), new Plugin("b.jar", index, loader))))
                .hasMessageContaining("the format \"separated\" is in both a.jar and b.jar");
    }
}
