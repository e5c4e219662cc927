package dev.stagecraft.internal.testkit.yaml;

import dev.stagecraft.api.Default;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.testkit.Rejection;
import dev.stagecraft.internal.testkit.SimulationSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A test file whose outline is sound. Its data is checked against the pipeline as each case runs. */
record TestFile(Path path, Path pipeline, List<Case> cases) {
    /** @param expect checked after the last flush */
    record Case(
            String name,
            Location location,
            Fixture fixture,
            List<Step> steps,
            @Nullable Expected expect,
            @Nullable SimulationSettings simulation) {}

    /** What stands in for the outside world. A file's content is a node: its text, or <code>{file: PATH}</code>. */
    record Fixture(
            Map<String, String> variables,
            Map<String, Node> resources,
            Map<String, Table> tables,
            List<Node> sql,
            Map<String, Topic> topics) {

        /** With a case's own entries added, each in place of any of its name. */
        Fixture with(Fixture own) {
            return new Fixture(
                    merged(variables, own.variables),
                    merged(resources, own.resources),
                    merged(tables, own.tables),
                    Stream.concat(sql.stream(), own.sql.stream()).toList(),
                    merged(topics, own.topics));
        }

        static <T> Map<String, T> merged(Map<String, T> first, Map<String, T> second) {
            Map<String, T> all = new LinkedHashMap<>(first);
            all.putAll(second);
            return all;
        }
    }

    record Table(EventSpec spec, @Default("[]") List<Node> rows) {}

    record Topic(
            @Nullable FormatChoice format,
            @Nullable FormatChoice keyFormat,
            @Nullable Node schema,
            @Nullable Node keySchema,
            @Nullable Map<String, String> config) {}

    record Step(Location location, Action action, @Nullable Expected expect) {}

    /** One entry of {@code steps:}. */
    record Action(
            @Nullable String source,
            @Nullable String table,
            @Nullable List<Node> messages,
            @Nullable List<Node> events,
            @Nullable String read,
            @Nullable Duration advance,
            @Default("false") boolean restart,
            @Default("false") boolean endInput,
            @Nullable Node sql,
            @Nullable Node expect) {
        Action {
            if (Stream.of(messages, events, read, advance, restart ? true : null, endInput ? true : null, sql, expect)
                            .filter(Objects::nonNull)
                            .count()
                    != 1) {
                throw new IllegalArgumentException(
                        "a step needs exactly one of: messages, events, read, advance, restart, endInput, sql, expect");
            }
            if (table != null && (messages == null || source != null)) {
                throw new IllegalArgumentException("\"table\" goes with \"messages\", in place of \"source\"");
            }
            if (source != null && messages == null && events == null) {
                throw new IllegalArgumentException("\"source\" goes with \"messages\" or \"events\"");
            }
        }
    }

    /** @param node for the places of its parts */
    record Expected(Node node, Outcome outcome) {}

    /** All that a run should have given so far. */
    record Outcome(
            @Default("{}") Map<String, List<Node>> events,
            @Default("{}") Map<String, List<Node>> rows,
            @Default("{}") Map<String, List<Node>> messages,
            @Nullable List<Rejected> deadLetters,
            @Nullable List<Rejected> skipped,
            @Default("{}") Map<String, Map<String, Long>> counters,
            @Nullable String failure,
            @Default("false") boolean anyOrder,
            @Default("false") boolean ignoreOtherFields) {
        Outcome {
            if (failure != null && failure.isBlank()) {
                throw new IllegalArgumentException("failure: expected some words of its message");
            }
            if (failure == null && rows.isEmpty() && !looksAtOutput(events, messages, deadLetters, skipped, counters)) {
                throw new IllegalArgumentException(
                        "this expects nothing; give events, rows, messages, deadLetters, skipped, counters or failure");
            }
        }

        boolean looksAtOutput() {
            return !rows.isEmpty() || looksAtOutput(events, messages, deadLetters, skipped, counters);
        }

        private static boolean looksAtOutput(
                Map<String, List<Node>> events,
                Map<String, List<Node>> messages,
                @Nullable List<Rejected> deadLetters,
                @Nullable List<Rejected> skipped,
                Map<String, Map<String, Long>> counters) {
            return !events.isEmpty()
                    || !messages.isEmpty()
                    || deadLetters != null
                    || skipped != null
                    || counters.values().stream().anyMatch(counts -> !counts.isEmpty());
        }
    }

    /** @param error some words of the error */
    record Rejected(
            @Nullable String step,
            @Nullable String error,
            @Nullable Long offset) {
        boolean matches(Rejection actual) {
            return (step == null || step.equals(actual.step()))
                    && (error == null || actual.error().contains(error))
                    && (offset == null || offset == actual.position().getOffset());
        }
    }
}
