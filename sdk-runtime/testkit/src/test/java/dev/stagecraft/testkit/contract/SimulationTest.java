package dev.stagecraft.testkit.contract;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static dev.stagecraft.testkit.contract.Pipelines.NUMBERS;
import static dev.stagecraft.testkit.contract.Pipelines.start;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.Simulation;
import dev.stagecraft.testkit.TestEvent;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestMessage;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final String STEP = "{id: s, stage: scripted}";

    @Test
    void stateAndOutputsComeThroughCrashesExactlyOnce() {
        AtomicInteger calls = new AtomicInteger();
        Scripted.does(
                plan -> {
                    plan.partitionBy(List.of(plan.compile("MOD(n, 5)")));
                    plan.valueState("seen", DataType.INT);
                },
                (context, event) -> {
                    calls.incrementAndGet();
                    ValueState<Integer> seen = context.valueState("seen", Integer.class);
                    seen.set(requireNonNullElse(seen.get(), 0) + 1);
                    context.counter("events").increment();
                    context.emit(context.newEvent().set("n", seen.get()).build());
                });

        new Simulation().crashes(4).run(kit -> {
            Harness run = start(kit, NUMBERS, STEP, "{stage: send, with: {topic: out}}");
            IntStream.range(0, 100)
                    .forEach(n -> assertThat(run.send(Map.of("n", n))).isEmpty());

            assertThat(run.events("s"))
                    .map(event -> event.getInt("n"))
                    .containsExactlyInAnyOrderElementsOf(
                            IntStream.range(0, 100).mapToObj(n -> n / 5 + 1).toList());
            assertThat(run.messages("out")).hasSize(100);
            assertThat(run.counters("s")).containsEntry("events", 100L);
        });

        assertThat(calls).as("calls that a crash made it repeat").hasValueGreaterThan(20 * 100);
    }

    @Test
    void aRaceFailsWithItsSeedWhichRepeatsIt() {
        Scripted.does(plan -> plan.partitionBy(List.of()), ProcessorContext::emit);
        Simulation.Body assumesOneOrder = kit -> {
            Harness run = start(kit, NUMBERS, STEP);
            run.send(TestEvent.of("{n: 1}").partition(0));
            run.send(TestEvent.of("{n: 2}").partition(1));
            assertThatEvents(run.events()).containsExactly("{n: 1}", "{n: 2}");
        };

        String failure =
                catchThrowable(() -> new Simulation().run(assumesOneOrder)).getMessage();

        long seed = Long.parseLong(failure.replaceFirst("(?s).*\\.seed\\((\\d+)\\).*", "$1"));
        assertThatThrownBy(() -> new Simulation().seed(seed).run(assumesOneOrder))
                .hasMessage(failure);
    }

    @Test
    void aKeyKeepsItsPartitionAndItsOrderAsEventOrMessage() {
        Scripted.does(plan -> {}, ProcessorContext::emit);
        Set<Integer> used = new HashSet<>();

        new Simulation().run(kit -> {
            Harness run = start(kit, NUMBERS, STEP);
            run.send("{n: 1, _key: a}");
            run.send(TestMessage.of("{\"n\": 2}").key("a"));
            run.send("{n: 3, _key: a}");

            assertThatEvents(run.events()).containsExactly("{n: 1}", "{n: 2}", "{n: 3}");
            used.add(run.events().get(0).getPosition().getPartition());
        });

        assertThat(used).containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void aPartitionThatIsNotThereIsRefused() {
        Scripted.does(plan -> {}, ProcessorContext::emit);

        assertThatThrownBy(() ->
                        new Simulation().run(kit -> start(kit, NUMBERS, STEP).send("{_partition: 3}")))
                .hasMessageContaining("the simulation has 0 to 2");
        try (TestKit kit = new TestKit()) {
            assertThatThrownBy(() -> start(kit, NUMBERS, STEP).send("{_partition: 1}"))
                    .hasMessageContaining("run the test as a simulation");
        }
    }
}
