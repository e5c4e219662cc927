package dev.stagecraft.internal.testkit.yaml;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.testkit.PipelineDriver;
import dev.stagecraft.internal.testkit.PipelineUnderTest;
import dev.stagecraft.internal.testkit.SimulationSettings;
import dev.stagecraft.internal.testkit.data.Literals;
import dev.stagecraft.internal.testkit.standins.StandIns;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one case, on a fresh pipeline in fresh surroundings. */
final class CaseRunner {
    private final TestFile file;
    private final TestFile.Case testCase;
    private final PipelineTests.Context context;
    private final OutcomeCheck check = new OutcomeCheck();
    private final SimulationSettings.@Nullable Seeded simulation;
    private @Nullable PipelineDriver started;

    private CaseRunner(
            TestFile file,
            TestFile.Case testCase,
            PipelineTests.Context context,
            SimulationSettings.@Nullable Seeded simulation) {
        this.simulation = simulation;
        this.file = file;
        this.testCase = testCase;
        this.context = context;
    }

    /** A simulated case runs for each seed, until one fails. */
    static CaseResult run(TestFile file, TestFile.Case testCase, PipelineTests.Context context) {
        SimulationSettings settings = testCase.simulation();
        if (settings == null) {
            return new CaseRunner(file, testCase, context, null).run();
        }
        Duration time = Duration.ZERO;
        for (SimulationSettings.Seeded seeded : (Iterable<SimulationSettings.Seeded>) settings.runs()::iterator) {
            CaseResult result = new CaseRunner(file, testCase, context, seeded).run();
            time = time.plus(result.time());
            if (!result.passed()) {
                String seed = "\nwith the simulation's seed %1$s; to repeat only that, add to simulation: seed: %1$s"
                        .formatted(seeded.seed());
                return new CaseResult(file.path(), testCase.name(), result.status(), result.message() + seed, time);
            }
        }
        return new CaseResult(file.path(), testCase.name(), CaseResult.Status.PASSED, "", time);
    }

    private CaseResult run() {
        long start = System.nanoTime();
        CaseResult.Status status;
        String message;
        try (StandIns standIns = new StandIns()) {
            judge(play(new FixtureLoader(file.path(), standIns)));
            message = String.join("\n", check.differences());
            status = message.isEmpty() ? CaseResult.Status.PASSED : CaseResult.Status.FAILED;
        } catch (MistakeException e) {
            message = String.valueOf(e.getMessage());
            status = CaseResult.Status.ERROR;
        } catch (RuntimeException | Error e) {
            // Such as an assertion in a stage's init; the other cases still run.
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            message = testCase.location() + "  " + trace;
            status = CaseResult.Status.ERROR;
        }
        return new CaseResult(
                file.path(), testCase.name(), status, message, Duration.ofNanos(System.nanoTime() - start));
    }

    /** Why the pipeline failed, if it did. */
    private Optional<String> play(FixtureLoader fixtures) {
        fixtures.load(testCase.fixture(), testCase.location());
        try (PipelineDriver run = MistakeException.get(testCase.location(), () -> start(fixtures.standIns()))) {
            started = run;
            for (TestFile.Step step : testCase.steps()) {
                MistakeException.run(step.location(), () -> take(step, run, fixtures));
            }
            return Optional.empty();
        } catch (ProblemsException | RunFailedException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private PipelineDriver start(StandIns standIns) {
        Path pipeline = file.pipeline();
        Map<String, String> variables =
                TestFile.Fixture.merged(testCase.fixture().variables(), context.variables());
        Node root = PipelineUnderTest.parse(pipeline.toString(), PipelineUnderTest.textOf(pipeline), variables);
        URI base = pipeline.toAbsolutePath().normalize().toUri();
        return PipelineDriver.start(
                PipelineUnderTest.define(root, base, context.loadPlugins()), context.catalog(), standIns, simulation);
    }

    private void take(TestFile.Step step, PipelineDriver run, FixtureLoader fixtures) {
        TestFile.Action action = step.action();
        String table = action.table();
        if (table != null) {
            sendEach(
                    requireNonNull(action.messages()),
                    message -> run.sendToTable(table, Literals.fieldsOf(Literals.valueOf(message))));
        } else if (action.messages() != null) {
            sendEach(
                    action.messages(),
                    message -> run.sendMessage(action.source(), Literals.fieldsOf(Literals.valueOf(message))));
        } else if (action.events() != null) {
            sendEach(action.events(), record -> run.sendEvents(action.source(), eventsOf(record)));
        } else if (action.read() != null) {
            run.read(action.read());
        } else if (action.advance() != null) {
            run.advance(action.advance());
        } else if (action.restart()) {
            run.restart();
        } else if (action.endInput()) {
            run.endInput();
        } else if (action.sql() != null) {
            fixtures.runSql(action.sql());
        } else {
            run.settle();
            check.check(requireNonNull(step.expect()), run);
        }
    }

    private static void sendEach(List<Node> inputs, Consumer<Node> send) {
        inputs.forEach(input -> MistakeException.run(input.location(), () -> send.accept(input)));
    }

    /** A list stands for the events of one record. */
    private static List<Map<String, @Nullable Object>> eventsOf(Node record) {
        List<Node> events = record instanceof Node.Sequence sequence ? sequence.items() : List.of(record);
        return events.stream()
                .map(event -> Literals.fieldsOf(Literals.valueOf(event)))
                .toList();
    }

    private void judge(Optional<String> failure) {
        TestFile.Expected expected = testCase.expect();
        String wanted = expected == null ? null : expected.outcome().failure();
        if (expected != null && wanted != null) {
            if (failure.filter(message -> message.contains(wanted)).isEmpty()) {
                check.add(
                        expected.node().locate("failure"),
                        "expected a failure with \"" + wanted + "\", but the pipeline "
                                + failure.map(message -> "failed with:\n" + message)
                                        .orElse("did not fail"));
            } else if (started == null && expected.outcome().looksAtOutput()) {
                throw new MistakeException(
                        expected.node().location(), "the pipeline does not start, so only \"failure\" can be expected");
            }
        } else if (failure.isPresent()) {
            check.add(testCase.location(), "the pipeline failed:\n" + failure.get());
            return;
        }
        if (started != null) {
            if (expected != null) {
                check.check(expected, started);
            }
            check.checkNoMoreRejections(testCase.location(), started);
        }
    }
}
