package dev.stagecraft.internal.conformance;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ExtraFields;
import dev.stagecraft.api.Struct;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * What a case asks of any host. Every record has an {@code id}, which is also its key.
 *
 * @param steps YAML, in which LETTERS stands for the place of dead letters
 * @param gives the spec of the last step
 * @param restartAfter the number of records after which the host is to lose its memory; 0 for never
 * @param lastingOutputs for input that a host never sees end: how many outputs to wait for; 0 if time plays no part
 */
record Job(
        String name,
        EventSpec spec,
        String steps,
        EventSpec gives,
        List<Input> inputs,
        int restartAfter,
        int lastingOutputs,
        boolean isTable) {
    static final Instant START = Instant.parse("2025-03-01T12:00:00Z");

    /** @param value null for a delete */
    record Input(int id, Struct value, Instant time) {}

    static Job of(String spec, String steps, String gives) {
        return new Job(
                "job-" + UUID.randomUUID(),
                EventSpec.parse(spec),
                steps,
                EventSpec.parse(gives),
                List.of(),
                0,
                0,
                false);
    }

    /** Adds records, given as JSON with single quotes. */
    Job reading(String... records) {
        return readingAt(Duration.ZERO, records);
    }

    Job readingAt(Duration sinceStart, String... records) {
        return adding(Stream.of(records)
                .map(json -> valueOf(spec, json))
                .map(value -> new Input(value.getInt("id"), value, START.plus(sinceStart))));
    }

    Job deleting(int id) {
        return adding(Stream.of(new Input(id, null, START)));
    }

    Job thenRestarting() {
        return new Job(name, spec, steps, gives, inputs, inputs.size(), lastingOutputs, isTable);
    }

    Job waitingFor(int outputs) {
        return new Job(name, spec, steps, gives, inputs, restartAfter, outputs, isTable);
    }

    Job onATable() {
        return new Job(name, spec, steps, gives, inputs, restartAfter, lastingOutputs, true);
    }

    /** What a source's options need to make the records a table, if they are one. */
    String tableOptions(String options) {
        return isTable ? ", " + options : "";
    }

    Job withSteps(String other) {
        return new Job(name, spec, other, gives, inputs, restartAfter, lastingOutputs, isTable);
    }

    String letters() {
        return name + ".dead";
    }

    boolean hasLetters() {
        return steps.contains("LETTERS");
    }

    /** The one spelling in which the hosts' outputs are compared. */
    String spell(Object output) {
        return Json.write(Converters.to(DataType.struct(gives), new UndeclaredFields(ExtraFields.FAIL, ""))
                .convert(output));
    }

    static String spellDelete(Object key) {
        return "delete " + key;
    }

    /** Outputs as JSON with single quotes, or {@code delete KEY}. */
    List<String> expected(String... outputs) {
        return Stream.of(outputs)
                .map(text -> text.startsWith("delete") ? text : spell(valueOf(gives, text)))
                .toList();
    }

    /** Writes the pipeline file, with a host's own first and last steps. */
    Path write(String source, String sink) {
        String yaml = """
                version: 1
                name: %s
                plugins: [%s]
                connections: {kafka: {bootstrap.servers: "%s"}, db: {url: "jdbc:h2:mem:"}}
                settings: {retryFor: 0s, quietAfter: 1s, commitInterval: 20ms}
                steps:
                %s
                - {stage: select, id: keyed, with: {key: id}}
                %s
                %s
                """.formatted(
                name, Fixtures.PLUGIN.toUri(), Fixtures.brokers(), source, steps.replace("LETTERS", letters()), sink);
        return Fixtures.write(name + ".yaml", yaml);
    }

    /** As a YAML scalar. */
    String quotedSpec() {
        return '"' + spec.toString() + '"';
    }

    private Job adding(Stream<Input> more) {
        return new Job(
                name,
                spec,
                steps,
                gives,
                Stream.concat(inputs.stream(), more).toList(),
                restartAfter,
                lastingOutputs,
                isTable);
    }

    private static Struct valueOf(EventSpec spec, String json) {
        return (Struct) Converters.to(DataType.struct(spec), new UndeclaredFields(ExtraFields.FAIL, ""))
                .convert(json.replace('\'', '"'));
    }
}
