package dev.stagecraft.testkit.contract;

import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static dev.stagecraft.testkit.contract.Pipelines.CHANGES;
import static dev.stagecraft.testkit.contract.Pipelines.NUMBERS;
import static dev.stagecraft.testkit.contract.Pipelines.problemsOf;
import static dev.stagecraft.testkit.contract.Pipelines.start;
import static dev.stagecraft.testkit.contract.Pipelines.startWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.ListState;
import dev.stagecraft.api.MapState;
import dev.stagecraft.api.StateOptions;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.TestEvent;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(TestKitExtension.class)
class StateTest {
    private static final String STEP = "{id: s, stage: scripted}";
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean                         | false
            int                             | -2147483648
            long                            | 9223372036854775807
            float                           | 0.1
            double                          | 1e-300
            decimal(30,2)                   | 1234567890123456789012345678.10
            string                          | "Türkiye 🎲"
            bytes                           | AP8=
            timestamp                       | 1969-12-31T23:59:59.000000001Z
            local_timestamp                 | 0001-01-01T00:00:00.5
            date                            | 2024-02-29
            time                            | 23:59:59.999999999
            array<bytes>                    | [AP8=, null]
            map<array<long>>                | {a: [1], b: []}
            struct<b:float, a:struct<c:int>> | {b: 1.5, a: {c: null}}
            json                            | {a: [1, 1.5, 123456789012345678901234567890, null]}
            """)
    void everyTypeOutlivesARestartInEveryKindOfState(String type, String value, TestKit kit) {
        List<Object> read = new ArrayList<>();
        Scripted.does(
                plan -> {
                    plan.valueState("value", DataType.parse(type));
                    plan.listState("list", DataType.parse(type));
                    plan.mapState("map", DataType.parse(type), DataType.parse(type));
                },
                (context, event) -> {
                    ValueState<Object> one = context.valueState("value", Object.class);
                    ListState<Object> list = context.listState("list", Object.class);
                    MapState<Object, Object> map = context.mapState("map", Object.class, Object.class);
                    Object given = event.get("v");
                    if (one.get() == null) {
                        one.set(given);
                        list.add(given);
                        map.put(given, given);
                    } else {
                        Collections.addAll(read, one.get(), list.elements().get(0), map.get(given));
                        context.emit(context.newEvent()
                                .set("v", map.entries().get(0).getKey())
                                .build());
                    }
                });
        Harness run = kit.stage(Scripted.class).input("v:" + type).start();
        String event = "{_key: k, v: " + value + "}";
        run.send(event);
        run.restart();
        run.send(event);

        Object sent = run.events("input").get(0).get("v");
        assertThat(read).hasSize(3).allMatch(stored -> Values.equal(stored, sent));
        assertThat(Json.write(run.events().get(0)))
                .isEqualTo(Json.write(run.events("input").get(0)));
    }

    @Test
    void aRecordThatFailsAtALaterStepLeavesNoState(TestKit kit) {
        Harness run = collect(kit, options -> {}, "{stage: probe, with: {failIn: event 2}}");
        run.send("{n: 1, _key: a}");
        run.send(TestEvent.of("{n: 5, _key: a}"), TestEvent.of("{n: 0, _key: a}"), TestEvent.of("{n: 2, _key: a}"));

        assertThatEvents(run.send("{n: 3, _key: a}")).containsExactly("{n: 3, held: '1 [1] [1=1]'}");
    }

    @Test
    void aRecordThatIsTriedAgainChangesStateOnce(TestKit kit) {
        Harness run = collect(kit, options -> {}, "{stage: probe, with: {failIn: event 2, fault: outage, times: 2}}");
        run.send("{n: 2, _key: a}");

        assertThatEvents(run.send("{n: 3, _key: a}")).containsExactly("{n: 3, held: '2 [2] [2=2]'}");
    }

    @Test
    void clearingOneKeyLeavesTheOthers(TestKit kit) {
        Harness run = collect(kit, options -> {}, "{stage: probe}");
        Stream.of("{n: 1, _key: a}", "{n: 2, _key: ab}", "{n: 0, _key: a}").forEach(run::send);

        assertThatEvents(run.send("{n: 3, _key: a}")).containsExactly("{n: 3, held: 'null [] []'}");
        assertThatEvents(run.send("{n: 3, _key: ab}")).containsExactly("{n: 3, held: '2 [2] [2=2]'}");
    }

    @Test
    void stateExpiresWholeOnceItHasNotBeenWritten(TestKit kit) {
        Harness run = collect(kit, options -> options.expireAfter(MINUTE), "{stage: probe}");
        run.send("{n: 1, _key: a}");
        run.advance(MINUTE.minusMillis(1));
        run.send("{n: 2, _key: a}");
        run.restart();
        run.advance(MINUTE.minusMillis(1));

        assertThatEvents(run.send("{_key: a}")).containsExactly("{n: null, held: '2 [1, 2] [1=1, 2=2]'}");
        run.advance(Duration.ofMillis(1));
        assertThatEvents(run.send("{_key: a}")).containsExactly("{n: null, held: 'null [] []'}");
    }

    @Test
    void anExpiryThatNoClockCouldReachIsRefused(TestKit kit) {
        Scripted.does(
                plan -> plan.valueState("v", DataType.INT).expireAfter(Duration.ofMillis(Long.MAX_VALUE)),
                (context, event) -> {});

        assertThat(problemsOf(kit, NUMBERS, STEP)).contains("the state \"v\"");
    }

    @Test
    void misuseOfAStateNamesIt(TestKit kit) {
        Scripted.does(plan -> plan.valueState("total", DataType.INT), (context, event) -> {
            assertThatThrownBy(() -> context.valueState("totl", Integer.class))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("did you mean \"total\"");
            assertThatThrownBy(() -> context.listState("total", Integer.class))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("declared as a value");
            context.valueState("total", Object.class).set("many");
        });
        Harness run = startWith(kit, "onError: skip", NUMBERS, STEP);
        run.send("{_key: a}");

        assertThat(run.skipped()).singleElement().asString().contains("the state \"total\": expected int");
    }

    @Test
    void aNullPartIsAKeyButAMissingMessageKeyIsNot(TestKit kit) {
        Harness byPart = start(kit, NUMBERS, "{id: t, stage: tally, with: {by: n}}");
        byPart.send("{_key: a}");

        assertThatEvents(byPart.send("{_key: b}")).containsExactly("{n: null, tally: 2, _key: b}");
        assertThatThrownBy(() -> start(kit, NUMBERS, "{id: t, stage: tally}").send("{n: 1}"))
                .hasMessageContaining("this event has none");
    }

    @Test
    void stateNeedsAnIdAndExactlyOnce(TestKit kit) {
        assertThat(problemsOf(kit, NUMBERS, "{stage: tally}")).contains("add: id: tally");
        assertThatThrownBy(
                        () -> startWith(kit, "settings: {guarantee: at-least-once}", NUMBERS, "{id: t, stage: tally}"))
                .hasMessageContaining("needs the guarantee exactly-once");
    }

    @Test
    void changeDataNeedsAChoiceForDeletes(TestKit kit) {
        assertThat(problemsOf(kit, CHANGES, "{id: t, stage: tally, with: {by: id}}"))
                .contains("would leave its state as it was");
    }

    @ParameterizedTest
    @CsvSource({"around, '[1, null, 2]'", "drop, '[1, 2]'", "deliver, '[1, 2, 3]'"})
    void deletesKeepTheirPlaceThroughAShuffle(String choice, String tallies, TestKit kit) {
        Harness run = start(kit, CHANGES, "{id: t, stage: tally, with: {by: id}, deletes: " + choice + "}");
        Stream.of("{id: 1}", "{id: 1, _delete: true}", "{id: 1}").forEach(run::send);

        assertThat(run.events().stream().map(event -> event.get("tally")).toList())
                .hasToString(tallies);
    }

    /** Tells what a value, a list and a map held before each event. Then 0 clears them, and another number is added. */
    private static Harness collect(TestKit kit, Consumer<StateOptions> options, String next) {
        Scripted.does(
                plan -> {
                    plan.output(EventSpec.parse("*, held:string"));
                    options.accept(plan.valueState("value", DataType.INT));
                    options.accept(plan.listState("list", DataType.INT));
                    options.accept(plan.mapState("map", DataType.INT, DataType.LONG));
                },
                (context, event) -> {
                    ValueState<Integer> value = context.valueState("value", Integer.class);
                    ListState<Integer> list = context.listState("list", Integer.class);
                    MapState<Integer, Long> map = context.mapState("map", Integer.class, Long.class);
                    context.emit(context.newEvent()
                            .set("held", value.get() + " " + list.elements() + " " + map.entries())
                            .build());
                    Integer n = event.getInt("n");
                    if (Objects.equals(n, 0)) {
                        value.clear();
                        list.clear();
                        map.clear();
                    } else if (n != null) {
                        value.set(n);
                        list.add(n);
                        map.put(n, n.longValue());
                    }
                });
        return startWith(kit, "onError: skip", NUMBERS, STEP, next);
    }
}
