package dev.stagecraft.internal.conformance;

import dev.stagecraft.api.DataType;
import dev.stagecraft.internal.formats.values.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A transform of a sink connector, in a real worker. */
record OnConnect(boolean schemas) implements Host {
    @Override
    public String column() {
        return "Kafka Connect";
    }

    @Override
    public Set<Capability> capabilities() {
        return EnumSet.of(Capability.TYPES, Capability.ISOLATION, Capability.DELETES, Capability.SKIPPING);
    }

    @Override
    public Outcome run(Job job) throws Exception {
        return run(job, Map.of());
    }

    Outcome run(Job job, Map<String, String> more) throws Exception {
        String topic = Fixtures.createTopic(job.name() + ".in");
        DataType type = DataType.struct(job.spec());
        for (Job.Input input : job.inputs()) {
            Object value = schemas && input.value() != null
                    ? Map.of(
                            "schema", ConnectJson.schemaOf(type), "payload", ConnectJson.payloadOf(type, input.value()))
                    : input.value();
            Fixtures.send(
                    topic,
                    input.id(),
                    value == null ? null : schemas ? Json.write(value) : ConnectJson.withoutSchema(input.value()),
                    input.time());
        }
        Path output = Fixtures.write(job.name() + ".out", "");
        Map<String, String> settings = new HashMap<>(more);
        settings.putAll(Map.of(
                "connector.class", JsonFileSink.class.getName(),
                "topics", topic,
                "file", output.toString(),
                "value.converter", "org.apache.kafka.connect.json.JsonConverter",
                "value.converter.schemas.enable", Boolean.toString(schemas),
                "transforms", "stages",
                "transforms.stages.type", "dev.stagecraft.connect.ApplyPipeline",
                "transforms.stages.pipeline",
                        job.write(
                                        "- {source: host, with: {keyType: int, spec: \"${SPEC}\"%s}}"
                                                .formatted(job.tableOptions("primaryKey: id")),
                                        "")
                                .toString(),
                "transforms.stages.set.SPEC", job.spec().toString()));
        ConnectWorker.run(job.name(), topic, job.inputs().size(), settings);
        return new Outcome(
                Files.readAllLines(output).stream()
                        .map(line -> spell(job, line))
                        .toList(),
                List.of());
    }

    private String spell(Job job, String line) {
        return line.startsWith("delete")
                ? line
                : job.spell(ConnectJson.read(DataType.struct(job.gives()), Json.parse(line), schemas));
    }

    @Override
    public String toString() {
        return column() + (schemas ? ", with schemas" : ", without schemas");
    }
}
