package dev.stagecraft.internal.testkit.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.storage.LocalStorage;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.testkit.Nodes;
import dev.stagecraft.internal.testkit.PipelineUnderTest;
import dev.stagecraft.internal.testkit.data.Literals;
import dev.stagecraft.internal.testkit.data.MockEvents;
import dev.stagecraft.internal.testkit.standins.MemoryTopic;
import dev.stagecraft.internal.testkit.standins.MessageCodec;
import dev.stagecraft.internal.testkit.standins.StandIns;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Fills the stand-ins from a test file. */
record FixtureLoader(Path testFile, StandIns standIns) {
    void load(TestFile.Fixture fixture, Location location) {
        fixture.resources()
                .forEach((name, content) ->
                        MistakeException.run(content.location(), () -> standIns.putFile(name, bytesOf(content))));
        fixture.tables().forEach((name, table) -> MistakeException.run(location, () -> load(name, table)));
        fixture.sql().forEach(this::runSql);
        fixture.topics().forEach((name, topic) -> MistakeException.run(location, () -> load(name, topic)));
    }

    void runSql(Node script) {
        withText(script, standIns.database()::run);
    }

    private void load(String name, TestFile.Table table) {
        standIns.database().createTable(name, table.spec());
        for (Node row : table.rows()) {
            MistakeException.run(
                    row.location(),
                    () -> standIns.database()
                            .insert(name, MockEvents.rowOf(Literals.fieldsOf(Literals.valueOf(row)), table.spec())));
        }
    }

    private void load(String name, TestFile.Topic given) {
        MemoryTopic topic = standIns.cluster().topic(name);
        Optional.ofNullable(given.format()).ifPresent(topic.values()::use);
        Optional.ofNullable(given.keyFormat()).ifPresent(topic.keys()::use);
        Optional.ofNullable(given.schema()).ifPresent(schema -> register(schema, topic.values()));
        Optional.ofNullable(given.keySchema()).ifPresent(schema -> register(schema, topic.keys()));
        Optional.ofNullable(given.config()).ifPresent(topic::configure);
    }

    private void register(Node schema, MessageCodec codec) {
        withText(
                schema,
                text -> codec.register(
                        text,
                        schema instanceof Node.Scalar
                                ? null
                                : fileOf(schema).toAbsolutePath().toUri()));
    }

    private void withText(Node content, Consumer<String> use) {
        MistakeException.run(
                content.location(),
                () -> use.accept(
                        content instanceof Node.Scalar text ? text.text() : PipelineUnderTest.textOf(fileOf(content))));
    }

    private byte[] bytesOf(Node content) {
        return content instanceof Node.Scalar text
                ? text.text().getBytes(UTF_8)
                : new LocalStorage().read(fileOf(content).toAbsolutePath().toUri());
    }

    private Path fileOf(Node content) {
        Map<String, Node> entries = Nodes.childrenOf(content);
        if (entries.size() != 1 || !(entries.get("file") instanceof Node.Scalar path)) {
            throw new ConfigurationException("expected text, or {file: PATH}; put JSON in quotes, or in a | block");
        }
        return testFile.resolveSibling(path.text());
    }
}
