package dev.stagecraft.internal.testkit.yaml;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problem;
import dev.stagecraft.internal.testkit.PipelineDriver;
import dev.stagecraft.internal.testkit.Rejection;
import dev.stagecraft.internal.testkit.data.Comparison;
import dev.stagecraft.internal.testkit.data.Literals;
import dev.stagecraft.internal.testkit.data.Output;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares what a run has given with what a case expects, and collects the differences. */
final class OutcomeCheck {
    private final List<String> differences = new ArrayList<>();
    private int rejectionsChecked;

    List<String> differences() {
        return differences;
    }

    void add(Location location, String message) {
        differences.add(new Problem(location, message, false).toString());
    }

    void check(TestFile.Expected expected, PipelineDriver run) {
        TestFile.Outcome outcome = expected.outcome();
        outcome.events()
                .forEach((step, events) -> compare(
                        expected,
                        "events",
                        step,
                        events,
                        () -> run.events(step).stream().map(Output::of).toList()));
        outcome.rows()
                .forEach((step, rows) -> compare(
                        expected,
                        "rows",
                        step,
                        rows,
                        () -> run.rows(step).stream().map(Output::of).toList()));
        outcome.messages()
                .forEach((topic, messages) -> compare(
                        expected,
                        "messages",
                        topic,
                        messages,
                        () -> run.messages(topic).stream()
                                .map(message -> Output.of(message, run.topic(topic)))
                                .toList()));
        outcome.counters()
                .forEach((step, counts) ->
                        compareCounters(expected.node().locate("counters." + step), step, counts, run));
        compareRejections(
                expected,
                "deadLetters",
                outcome.deadLetters(),
                run.rejections().stream().filter(Rejection::deadLetter).toList());
        compareRejections(
                expected,
                "skipped",
                outcome.skipped(),
                run.rejections().stream().filter(bad -> !bad.deadLetter()).toList());
        rejectionsChecked = run.rejections().size();
    }

    /** A bad record after the last expectation must not go unnoticed. */
    void checkNoMoreRejections(Location location, PipelineDriver run) {
        run.rejections().stream()
                .skip(rejectionsChecked)
                .forEach(bad -> add(location, "a bad record was not expected: " + describe(bad)));
    }

    private void compare(
            TestFile.Expected expected, String kind, String name, List<Node> wanted, Supplier<List<Output>> actual) {
        Location location = expected.node().locate(kind + "." + name);
        List<Map<String, @Nullable Object>> fields = wanted.stream()
                .map(node -> MistakeException.get(node.location(), () -> Literals.fieldsOf(Literals.valueOf(node))))
                .toList();
        new Comparison(expected.outcome().anyOrder(), expected.outcome().ignoreOtherFields())
                .report(fields, MistakeException.get(location, actual))
                .ifPresent(report -> add(location, kind + " of \"" + name + "\": " + report));
    }

    private void compareCounters(Location location, String step, Map<String, Long> wanted, PipelineDriver run) {
        Map<String, Long> actual = MistakeException.get(location, () -> run.counters(step));
        wanted.forEach((name, count) -> {
            if (!count.equals(actual.getOrDefault(name, 0L))) {
                add(location, "counters of \"%s\": expected %s=%s, found %s".formatted(step, name, count, actual));
            }
        });
    }

    private void compareRejections(
            TestFile.Expected expected, String kind, @Nullable List<TestFile.Rejected> given, List<Rejection> actual) {
        Node node = expected.node();
        List<TestFile.Rejected> wanted = requireNonNullElse(given, List.of());
        String found = actual.stream().map(bad -> "\n  " + describe(bad)).collect(joining());
        if (wanted.size() != actual.size()) {
            add(node.locate(kind), kind + ": expected " + wanted.size() + ", found " + actual.size() + found);
            return;
        }
        if (expected.outcome().anyOrder() && canPair(wanted, actual)) {
            return;
        }
        for (int i = 0; i < wanted.size(); i++) {
            if (!wanted.get(i).matches(actual.get(i))) {
                add(node.locate(kind + "." + i), kind + ": not as expected; found\n  " + describe(actual.get(i)));
            }
        }
    }

    /** Whether each expectation has a bad record of its own. One that fits several may have to give its first choice up. */
    private static boolean canPair(List<TestFile.Rejected> wanted, List<Rejection> actual) {
        Map<Integer, TestFile.Rejected> partners = new HashMap<>();
        return wanted.stream().allMatch(each -> pair(each, actual, partners, new HashSet<>()));
    }

    private static boolean pair(
            TestFile.Rejected wanted,
            List<Rejection> actual,
            Map<Integer, TestFile.Rejected> partners,
            Set<Integer> tried) {
        for (int i = 0; i < actual.size(); i++) {
            TestFile.Rejected rival = partners.get(i);
            if (wanted.matches(actual.get(i))
                    && tried.add(i)
                    && (rival == null || pair(rival, actual, partners, tried))) {
                partners.put(i, wanted);
                return true;
            }
        }
        return false;
    }

    private static String describe(Rejection bad) {
        return "step \"%s\", offset %s: %s".formatted(bad.step(), bad.position().getOffset(), bad.error());
    }
}
