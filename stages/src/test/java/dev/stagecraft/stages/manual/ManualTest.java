package dev.stagecraft.stages.manual;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static dev.stagecraft.testkit.OutputAssert.assertThatMessages;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.Event;
import dev.stagecraft.testkit.BadRecord;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.Simulation;
import dev.stagecraft.testkit.TestEvent;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import dev.stagecraft.testkit.TestMessage;
import dev.stagecraft.testkit.YamlTests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** The examples of docs/testing.md, and the check that it shows no others. */
@ExtendWith(TestKitExtension.class)
class ManualTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```(?:java|yaml|text)\n(.*?)```");

    @Test
    void everyExampleInTheManualIsRunHere() throws IOException {
        StringBuilder sources = new StringBuilder();
        for (String folder : List.of("src/test/java/dev/stagecraft/stages/manual", "src/test/pipelines")) {
            try (Stream<Path> files = Files.list(Path.of(folder))) {
                for (Path file : files.toList()) {
                    sources.append(withoutSpaces(Files.readString(file)));
                }
            }
        }

        assertThat(EXAMPLE.matcher(Files.readString(Path.of("../docs/testing.md")))
                        .results()
                        .map(block -> block.group(1)))
                .isNotEmpty()
                .filteredOn(example -> sources.indexOf(withoutSpaces(example)) < 0)
                .isEmpty();
    }

    @Test
    void deletes(TestKit kit) {
        Harness stage = kit.stage(MaskPhone.class)
                .input("id:long, phone:string")
                .changeData()
                .start();

        assertThatEvents(stage.send(TestEvent.of(Map.of("id", 7)).key("7").delete()))
                .containsExactly("{id: 7, _absent: [phone], _key: '7', _delete: true}");
    }

    @Test
    void difference(TestKit kit) {
        List<Event> events = kit.stage(MaskPhone.class).start().send("{phone: '5550123'}");

        assertThatThrownBy(() -> assertThatEvents(events).containsExactly("{phone: '*****23'}"))
                .hasMessage("""
                events: not as expected
                  [0] phone: expected "*****23", found "***0123"
                found:
                  - {phone: "***0123"}""");
    }

    @Test
    void wholePipeline(TestKit kit) {
        Harness pipeline = kit.table("owners", "phone:string, name:string", "{phone: '5550123', name: Reception}")
                .pipeline(Path.of("src/test/pipelines/calls.yaml"));

        pipeline.send(TestMessage.of(Map.of("phone", "5550123")).key("c1"));
        pipeline.send(TestMessage.of("not JSON"));

        assertThatMessages(pipeline.messages("calls.masked"))
                .containsExactly("{key: c1, value: {phone: '***0123', name: Reception}}");
        assertThat(pipeline.deadLetters()).extracting(BadRecord::step).containsExactly("calls");
    }

    @Test
    void simulation() {
        new Simulation().partitions(4).run(kit -> {
            Harness stage = kit.stage(MaskPhone.class).options("keep: 2").start();
            stage.send("{phone: '5550123', _partition: 0}");
            stage.send("{phone: '5550199', _partition: 3}");

            assertThatEvents(stage.events()).containsExactlyInAnyOrder("{phone: '*****23'}", "{phone: '*****99'}");
        });
    }

    @TestFactory
    Stream<DynamicTest> pipelines() {
        return YamlTests.in(Path.of("src/test/pipelines"));
    }

    private static String withoutSpaces(String text) {
        return text.replaceAll("\\s", "");
    }
}
