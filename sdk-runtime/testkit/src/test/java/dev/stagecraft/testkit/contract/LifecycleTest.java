package dev.stagecraft.testkit.contract;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static dev.stagecraft.testkit.contract.Pipelines.NUMBERS;
import static dev.stagecraft.testkit.contract.Pipelines.failureOf;
import static dev.stagecraft.testkit.contract.Pipelines.problemsOf;
import static dev.stagecraft.testkit.contract.Pipelines.start;
import static dev.stagecraft.testkit.contract.Pipelines.startWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.stagecraft.api.TransientException;
import dev.stagecraft.testkit.BadRecord;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.PipelineException;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestKitExtension.class)
class LifecycleTest {
    @BeforeEach
    void forgetCalls() {
        Probe.CALLS.clear();
    }

    @Test
    void aRecordEndsAtEachStepBeforeTheNextSeesIt(TestKit kit) {
        Harness run = start(kit, NUMBERS, "stage: count-up", "{id: a, stage: probe}", "{id: b, stage: probe}");
        run.send("{n: 2}");
        run.close();

        assertThat(String.join(", ", Probe.CALLS))
                .isEqualTo("a init, b init, a event 1, a event 2, a end, b event 1, b event 2, b end, "
                        + "a after 1, a after 2, b after 1, b after 2, a flush, b flush, a close, b close");
    }

    @Test
    void aStageThatARecordDoesNotReachHearsNothingOfIt(TestKit kit) {
        start(kit, NUMBERS, "stage: count-up", "stage: probe").send("{n: 0}");

        assertThat(Probe.CALLS).containsExactly("probe init");
    }

    @Test
    void aFailedRecordIsAbortedAtEveryStepThatItReached(TestKit kit) {
        Harness run = startWith(
                kit,
                "onError: skip",
                NUMBERS,
                "{id: a, stage: probe}",
                "{id: b, stage: probe, with: {failIn: event 1}}",
                "{id: c, stage: probe}");
        Probe.CALLS.clear();
        run.send("{n: 1}");

        assertThat(Probe.CALLS).containsExactly("a event 1", "a end", "b event 1", "a abort", "b abort");
    }

    @Test
    void aFailureAtTheEndOfARecordFailsTheRecord(TestKit kit) {
        Harness run = startWith(kit, "onError: skip", NUMBERS, "{stage: probe, with: {failIn: end, times: 1}}");
        run.send("{n: 1}");
        run.send("{n: 2}");

        assertThatEvents(run.events()).containsExactly("{n: 2}");
        assertThat(run.skipped()).extracting(BadRecord::step).containsExactly("probe");
    }

    @Test
    void aFailedInitClosesThatStageAndThoseBeforeItOnce(TestKit kit) {
        String problems = problemsOf(
                kit,
                NUMBERS,
                "{id: a, stage: probe}",
                "{id: b, stage: probe, with: {failIn: init, fault: configuration}}",
                "{id: c, stage: probe}");

        assertThat(problems).contains("step \"b\"", "wrong password");
        assertThat(Probe.CALLS).containsExactlyInAnyOrder("a init", "b init", "a close", "b close");
    }

    @Test
    void aFailedFlushStopsTheRunWhateverThePolicy(TestKit kit) {
        Harness run = startWith(kit, "onError: skip", NUMBERS, "{stage: probe, with: {failIn: flush}}");
        run.send("{n: 1}");

        assertThat(failureOf(PipelineException.Kind.PROCESSING, run::flush)).hasMessageContaining("could not flush");
    }

    @Test
    void aFailedAbortStopsTheRunWhateverThePolicy(TestKit kit) {
        Harness run = startWith(
                kit,
                "onError: skip",
                NUMBERS,
                "{id: a, stage: probe, with: {failIn: abort}}",
                "{id: b, stage: probe, with: {failIn: event 1}}");

        assertThat(failureOf(PipelineException.Kind.PROCESSING, () -> run.send("{n: 1}")))
                .hasMessageContaining("step \"a\"");
    }

    @Test
    void aFailureAfterTheRecordHasPassedStopsTheRunAndIsNotRetried(TestKit kit) {
        Harness run = startWith(
                kit, "onError: skip", NUMBERS, "{stage: probe, with: {failIn: after 1, fault: outage, times: 1}}");

        failureOf(PipelineException.Kind.OUTAGE, () -> run.send("{n: 1}"));
        assertThat(Probe.CALLS).containsOnlyOnce("probe event 1");
    }

    @Test
    void aFailedCloseFailsTheRunAndKeepsNoOtherStageOpen(TestKit kit) {
        Harness run = start(kit, NUMBERS, "{id: a, stage: probe, with: {failIn: close}}", "{id: b, stage: probe}");

        assertThat(failureOf(PipelineException.Kind.PROCESSING, run::close))
                .hasMessageContaining("step \"a\" could not close");

        assertThat(Probe.CALLS).containsOnlyOnce("a close", "b close");
    }

    @Test
    void aRunThatFailedIsClosedWithoutAFlush(TestKit kit) {
        Harness run = start(kit, NUMBERS, "{stage: probe, with: {failIn: event 1}}");
        failureOf(PipelineException.Kind.PROCESSING, () -> run.send("{n: 1}"));
        run.close();

        assertThat(Probe.CALLS).containsExactly("probe init", "probe event 1", "probe abort", "probe close");
    }

    @Test
    void aSharedObjectThatFailsToCloseKeepsNoOtherOpen(TestKit kit) {
        List<String> closed = new ArrayList<>();
        Scripted.does(
                plan -> {},
                (context, event) -> assertThatCode(() -> {
                            context.shared(Closeable.class, () -> () -> closed.add("first"));
                            context.shared(AutoCloseable.class, () -> () -> {
                                throw new TransientException("the second is stuck");
                            });
                        })
                        .doesNotThrowAnyException());
        Harness run = start(kit, NUMBERS, "stage: scripted");
        run.send("{n: 1}");

        assertThat(failureOf(PipelineException.Kind.OUTAGE, run::close)).hasMessageContaining("the second is stuck");
        assertThat(closed).containsExactly("first");
    }
}
