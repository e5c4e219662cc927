package dev.stagecraft.stages.tables;

import static dev.stagecraft.stages.Steps.set;
import static dev.stagecraft.testkit.OutputAssert.assertThatEvents;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.stages.Steps;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.StageSetup;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the random plans of {@link TablePropertyTest} leave out: streams, names, refusals and cost. */
@ExtendWith(TestKitExtension.class)
class JoinTest {
    private static final String ORDERS = "id:int, customer:int";
    private static final String CUSTOMERS = "id:int, name:string";

    @Test
    void streamMeetsTheTableAsItIsAndIsNotJoinedAgain(TestKit kit) {
        Harness run =
                join(kit, "on: {customer: id}, columns: [name], type: left").start();

        assertThatEvents(set(run, "left", "{id: 1, customer: 7}")).containsExactly("{id: 1, customer: 7, name: null}");
        assertThat(set(run, "right", "{id: 7, name: Ash}")).isEmpty();
        run.restart();
        assertThatEvents(set(run, "left", "{id: 2, customer: 7, _key: k}"))
                .containsExactly("{id: 2, customer: 7, name: Ash, _key: k}");
        assertThat(set(run, "right", "{id: 7, _delete: true}")).isEmpty();
        assertThatEvents(set(run, "left", "{id: 3, customer: 7}")).containsExactly("{id: 3, customer: 7, name: null}");
    }

    @Test
    void streamGetsEveryMatchAndANullGetsNone(TestKit kit) {
        Harness run = kit.stage("join")
                .namedInput("left", "name:string")
                .namedInput("right", CUSTOMERS, "id")
                .options("{on: {name: name}}")
                .start();
        Stream.of("{id: 2, name: Ash}", "{id: 1, name: Ash}", "{id: 3}").forEach(row -> set(run, "right", row));

        assertThatEvents(set(run, "left", "{name: Ash}")).containsExactly("{name: Ash, id: 1}", "{name: Ash, id: 2}");
        assertThat(set(run, "left", "{}")).isEmpty();
    }

    @Test
    void keysOfTwoNumberTypesMeet(TestKit kit) {
        Harness run = kit.stage("join")
                .namedInput("left", ORDERS, "id")
                .namedInput("right", "number:decimal(12,2), name:string", "number")
                .options("{on: {customer: number}, columns: [name]}")
                .start();
        set(run, "left", "{id: 1, customer: 7}");

        assertThatEvents(set(run, "right", "{number: 7.00, name: Ash}"))
                .containsExactly("{id: 1, customer: 7, name: Ash, _key: 1}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            on: {custmer: id}                             | did you mean "customer"
            on: {customer: name}, prefix: c_              | int
            on: {customer: id}                            | the left already has an attribute "id"; give a "prefix"
            on: {customer: id}, prefix: c_, type: full    | a stream keeps no rows
            on: {customer: id}, into: c, type: anti       | "into" needs the type inner or left
            on: {customer: id}, into: c, where: left.id   | where:
            on: {customer: id}, into: c, orderBy: nme     | did you mean "name"
            on: {customer: id}, columns: [nme]            | did you mean "name"
            """)
    void wrongOptionsAreRefused(String options, String problem, TestKit kit) {
        assertThatThrownBy(join(kit, options)::start).hasMessageContaining(problem);
    }

    @Test
    void inputsWithoutNamesAreRefusedWithWhatToWrite(TestKit kit) {
        assertThatThrownBy(kit.stage("join").input(ORDERS).options("{on: {id: id}}")::start)
                .hasMessageContaining("from: {left:");
    }

    @Test
    void undeclaredFieldsOfTheRightAreNeverDroppedUnasked(TestKit kit) {
        assertThatThrownBy(
                        join(kit, "on: {customer: id}, prefix: c_").namedInput("right", "id:int, ...more", "id")::start)
                .hasMessageContaining("list the columns");
    }

    @Test
    void databaseIsNotGivenAKeyThatAnOuterJoinLeavesNull(TestKit kit) {
        assertThatThrownBy(() -> Steps.startTables(
                        kit,
                        Steps.table("a", CUSTOMERS),
                        Steps.table("b", ORDERS),
                        "{id: j, stage: join, from: {left: a, right: b}, with: {on: {id: customer}, prefix: o_, type: left}}",
                        "{stage: write-jdbc, with: {table: t}}"))
                .hasMessageContaining("nest the matches with into");
    }

    @Test
    void streamOfChangesOnTheLeftIsRefused(TestKit kit) {
        assertThatThrownBy(() -> Steps.startTables(
                        kit,
                        "{id: a, source: kafka, with: {topic: a, format: debezium-json, as: stream, spec: 'id:int'}}",
                        Steps.table("b", "id:int"),
                        "{id: j, stage: join, from: {left: a, right: b}, with: {on: {id: id}}}"))
                .hasMessageContaining("read its source with as: table");
    }

    @Test
    void changeOfOneChildTestsTheConditionForItAlone(TestKit kit) {
        Harness run = kit.stage("join")
                .namedInput("left", CUSTOMERS, "id")
                .namedInput("right", ORDERS, "id")
                .options("{on: {id: customer}, prefix: order_, type: left, where: 'counted(right.id)'}")
                .start();
        set(run, "left", "{id: 7, name: Ash}");
        IntStream.range(0, 600).forEach(id -> set(run, "right", "{id: %d, customer: 7}".formatted(id)));
        Plugins.COUNTED.get().set(0);

        assertThat(set(run, "right", "{id: 600, customer: 7}")).hasSize(1);
        assertThat(set(run, "right", "{id: 0, _delete: true}")).hasSize(1);
        assertThat(Plugins.COUNTED.get()).hasValue(1);
    }

    private static StageSetup join(TestKit kit, String options) {
        return kit.stage("join")
                .namedInput("left", ORDERS)
                .namedInput("right", CUSTOMERS, "id")
                .options("{" + options + "}");
    }
}
