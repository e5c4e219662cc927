package dev.stagecraft.stages;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.Event;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestEvent;
import dev.stagecraft.testkit.TestKit;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** Starts pipelines of a few built-in steps. */
public final class Steps {
    private Steps() {}

    /** In version 2, where a late event stops the run. */
    static Harness startWith(TestKit kit, String settings, String... steps) {
        return kit.pipeline("""
                version: 2
                name: steps
                connections: {kafka: {bootstrap.servers: in-memory}}
                settings: {%s}
                steps:
                """.formatted(settings)
                + Arrays.stream(steps).map(step -> "  - " + step + "\n").collect(joining()));
    }

    static Harness start(TestKit kit, String... steps) {
        return kit.pipeline(
                """
                version: 1
                name: steps
                connections: {kafka: {bootstrap.servers: in-memory}}
                onError: {deadLetter: dead}
                steps:
                """ + Arrays.stream(steps).map(step -> "  - " + step + "\n").collect(joining()));
    }

    /** A source with the id {@code in}. */
    static String source(String spec) {
        return "{id: in, source: kafka, with: {topic: in, spec: '" + spec + "'}}";
    }

    /** An event some seconds after the start of the kit's clock. */
    static TestEvent at(long seconds, String event) {
        return TestEvent.of(event).time(Instant.parse("2026-01-01T00:00:00Z").plusSeconds(seconds));
    }

    /** In version 2, with dead letters. */
    public static Harness startTables(TestKit kit, String... steps) {
        return kit.pipeline(
                """
    version: 2
    name: steps
    connections: {kafka: {bootstrap.servers: in-memory}, db: {url: "jdbc:h2:mem:"}}
    onError: {deadLetter: dead}
    steps:
    """ + Arrays.stream(steps).map(step -> "  - " + step + "\n").collect(joining()));
    }

    /** A table's row, or a stream's event, for the source of that id. */
    public static List<Event> set(Harness run, String source, String event) {
        return run.sendTo(source, TestEvent.of(event));
    }

    /** A source of a table whose key is the first attribute of its spec. */
    public static String table(String id, String spec) {
        return "{id: %s, source: kafka, with: {topic: %1$s, spec: '%s', as: table, primaryKey: %s}}"
                .formatted(id, spec, spec.substring(0, spec.indexOf(':')));
    }
}
