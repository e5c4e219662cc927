package dev.stagecraft.internal.core.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.core.yaml.YamlReader;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineOutlineTest {
    private static PipelineDefinition read(String yaml) {
        return PipelineReader.read(YamlReader.read("p.yaml", yaml, Variables.NONE), URI.create("file:/jobs/p.yaml"));
    }

    private static PipelineDefinition withSteps(String steps) {
        return read("version: 1\nname: p\nonError: skip\nsteps: [" + steps + "]");
    }

    @Test
    void stepWithoutAnIdIsNamedAfterItsStageAndNeverTakesAnothersId() {
        assertThat(withSteps("{source: file}, {stage: filter}, {stage: filter}, {id: filter-2, stage: print}")
                        .steps())
                .extracting(StepDefinition::id)
                .containsExactly("file", "filter", "filter-3", "filter-2");
    }

    @Test
    void stepTakesThePipelinesErrorPolicyUnlessItHasItsOwn() {
        assertThat(withSteps("{source: file}, {stage: a, onError: fail}, {stage: b, onError: {deadLetter: dead}}")
                        .steps())
                .extracting(StepDefinition::onError)
                .satisfiesExactly(
                        policy -> assertThat(policy).isEqualTo(ErrorPolicy.Simple.SKIP),
                        policy -> assertThat(policy).isEqualTo(ErrorPolicy.Simple.FAIL),
                        policy -> assertThat(((ErrorPolicy.DeadLetter) policy).topic())
                                .isEqualTo("dead"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | {}                                                                        | 10s PT24H COUNT TEXT stream
            1 | ~                                                                         | 10s PT24H COUNT TEXT stream
            1 | {quietAfter: ~, emptyCells: ~}                                            | 10s PT24H COUNT TEXT stream
            2 | {}                                                                        | never PT10M REJECT NULL null
            1 | {quietAfter: never, maxAhead: 10m, lateEvents: reject, emptyCells: null}  | never PT10M REJECT NULL stream
            2 | {quietAfter: 10s, maxAhead: 1d, lateEvents: count, emptyCells: text}      | 10s PT24H COUNT TEXT null
            """)
    void aVersionChoosesDefaultsAndEitherCanSetThem(int version, String given, String expected) {
        PipelineDefinition pipeline =
                read("{version: %s, name: p, settings: %s, steps: [{source: file}]}".formatted(version, given));
        Settings settings = pipeline.settings();

        assertThat("%s %s %s %s %s"
                        .formatted(
                                settings.quietAfter(),
                                settings.maxAhead(),
                                settings.lateEvents(),
                                settings.emptyCells(),
                                pipeline.steps().get(0).with().flatten().get("as")))
                .isEqualTo(expected);
    }

    @Test
    void byDefaultARunIsExactlyOnceAndStopsAtABadRecord() {
        PipelineDefinition pipeline = read("{version: 1, name: p, plugins: lib/a.jar, steps: [{source: file}]}");

        assertThat(pipeline.settings().guarantee()).isEqualTo(Settings.Guarantee.EXACTLY_ONCE);
        assertThat(pipeline.steps().get(0).onError()).isEqualTo(ErrorPolicy.Simple.FAIL);
        assertThat(pipeline.plugins()).containsExactly(URI.create("file:/jobs/lib/a.jar"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                            | expected a source and at least one stage
            {stage: print}                                | the first step must be a source
            {source: file, stage: print}                  | either "source" or "stage"
            {source: file, from: x}                       | a source has no input
            {source: file, wiht: {}}                      | did you mean "with"?
            {source: file, onError: ignore}               | expected fail, skip or {deadLetter: TOPIC}
            {id: a.b, source: file}                       | id: expected a letter
            {id: a, source: file}, {id: a, stage: print}  | an earlier step is already called "a"
            {source: file}, {stage: a, deletes: keep}     | around
            """)
    void wrongStepIsRefused(String steps, String message) {
        assertThatThrownBy(() -> withSteps(steps))
                .isInstanceOf(ProblemsException.class)
                .hasMessageStartingWith("p.yaml:4:")
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                  | expected keys and values, found nothing
            {name: p, steps: []}                                | the key "version" is required
            {version: 3, name: p, steps: [{source: file}]}      | reads versions 1 and 2 of the pipeline file, not 3
            {version: 1, name: my job, steps: [{source: file}]} | since Kafka knows the pipeline by it
            {version: 1, name: p, step: []}                     | did you mean "steps"?
            """)
    void wrongDocumentIsRefused(String yaml, String message) {
        assertThatThrownBy(() -> read(yaml))
                .isInstanceOf(ProblemsException.class)
                .hasMessageContaining(message);
    }
}
