package dev.stagecraft.internal.testkit.yaml;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.Default;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.RecordBinder;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.core.yaml.YamlReader;
import dev.stagecraft.internal.testkit.PipelineUnderTest;
import dev.stagecraft.internal.testkit.SimulationSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a test file, and reports all the problems of its outline together. */
final class TestFileReader {
    record Document(
            @Nullable String pipeline,
            @Default("{}") Map<String, String> variables,
            @Default("{}") Map<String, Node> resources,
            @Default("{}") Map<String, TestFile.Table> tables,
            @Default("[]") List<Node> sql,
            @Default("{}") Map<String, TestFile.Topic> topics,
            @Nullable SimulationSettings simulation,
            List<Node> cases) {}

    record CaseEntry(
            String name,
            @Default("{}") Map<String, String> variables,
            @Default("{}") Map<String, Node> resources,
            @Default("{}") Map<String, TestFile.Table> tables,
            @Default("[]") List<Node> sql,
            @Default("{}") Map<String, TestFile.Topic> topics,
            @Nullable SimulationSettings simulation,
            @Default("[]") List<Node> steps,
            @Nullable Node expect) {}

    private final Path file;
    private final Problems problems = new Problems();
    private final RecordBinder binder;
    private final Set<String> names = new HashSet<>();

    private TestFileReader(Path file) {
        this.file = file;
        this.binder = new RecordBinder(new ScalarTypes(file.toAbsolutePath().toUri()), problems, "key");
    }

    static TestFile read(Path file, Map<String, String> variables) {
        Node root =
                YamlReader.read(file.toString(), PipelineUnderTest.textOf(file), new Variables(variables, Map.of()));
        return new TestFileReader(file).read(root);
    }

    private TestFile read(Node root) {
        Document document = binder.bind(root, Document.class);
        if (document == null) {
            throw problems.toException();
        }
        if (document.cases().isEmpty()) {
            problems.add(root.locate("cases"), "cases: expected at least one");
        }
        TestFile.Fixture shared = new TestFile.Fixture(
                document.variables(), document.resources(), document.tables(), document.sql(), document.topics());
        List<TestFile.Case> cases = document.cases().stream()
                .flatMap(node -> Stream.ofNullable(testCase(node, shared, document.simulation())))
                .toList();
        problems.throwIfAny();
        String namesake =
                PipelineTests.SUFFIX.matcher(String.valueOf(file.getFileName())).replaceFirst("$1");
        String script =
                PipelineTests.SUFFIX.matcher(String.valueOf(file.getFileName())).replaceFirst(".sql");
        if (!Files.exists(file.resolveSibling(namesake)) && Files.exists(file.resolveSibling(script))) {
            namesake = script;
        }
        return new TestFile(file, file.resolveSibling(requireNonNullElse(document.pipeline(), namesake)), cases);
    }

    private TestFile.@Nullable Case testCase(
            Node node, TestFile.Fixture shared, @Nullable SimulationSettings simulation) {
        CaseEntry entry = binder.bind(node, CaseEntry.class);
        if (entry == null) {
            return null;
        }
        if (entry.name().isBlank() || !names.add(entry.name())) {
            problems.add(node.locate("name"), "name: each case needs a name of its own");
        }
        int before = problems.count();
        List<TestFile.Step> steps = entry.steps().stream()
                .flatMap(step -> Stream.ofNullable(step(step)))
                .toList();
        if (problems.count() == before
                && entry.expect() == null
                && steps.stream().allMatch(step -> step.expect() == null)) {
            problems.add(node.location(), "the case \"" + entry.name() + "\" expects nothing; add \"expect\"");
        }
        TestFile.Fixture own =
                new TestFile.Fixture(entry.variables(), entry.resources(), entry.tables(), entry.sql(), entry.topics());
        return new TestFile.Case(
                entry.name(),
                node.location(),
                shared.with(own),
                steps,
                expected(entry.expect()),
                entry.simulation() != null ? entry.simulation() : simulation);
    }

    private TestFile.@Nullable Step step(Node node) {
        TestFile.Action action = binder.bind(node, TestFile.Action.class);
        if (action == null) {
            return null;
        }
        TestFile.Expected expected = expected(action.expect());
        if (expected != null && expected.outcome().failure() != null) {
            problems.add(
                    node.locate("expect.failure"), "a failure ends the run, so it goes in the case's own \"expect\"");
        }
        return new TestFile.Step(node.location(), action, expected);
    }

    private TestFile.@Nullable Expected expected(@Nullable Node node) {
        if (node == null) {
            return null;
        }
        TestFile.Outcome outcome = binder.bind(node, TestFile.Outcome.class);
        return outcome == null ? null : new TestFile.Expected(node, outcome);
    }
}
