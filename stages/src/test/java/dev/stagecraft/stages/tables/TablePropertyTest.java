package dev.stagecraft.stages.tables;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.stagecraft.api.Event;
import dev.stagecraft.stages.Steps;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.Simulation;
import dev.stagecraft.testkit.TestKit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** For any plan, history, order of fetching and crash, each table ends as PostgreSQL's answer over the final rows. */
class TablePropertyTest {
    /** {@code -Dseeds=N} runs more, and {@code -DfirstSeed=N} others. */
    private static final int SEEDS = Integer.getInteger("seeds", 300);

    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 1);
    private static final ObjectMapper JSON = new ObjectMapper();

    @RegisterExtension
    final Judge judge = new Judge();

    @Test
    void randomPlansGiveTheDatabasesAnswer() {
        forSeeds(SEEDS, (kit, random) -> {
            RandomPlan plan = new RandomPlan(random);
            IntStream.rangeClosed(0, random.nextInt(5)).forEach(i -> plan.grow());
            new Trial(kit, random, plan, source -> 5).run(history -> {});
        });
    }

    @Test
    void randomQueriesGiveTheDatabasesAnswer() {
        forSeeds(SEEDS / 2, (kit, random) -> {
            RandomPlan plan = new RandomPlan(random);
            if (random.nextInt(4) == 0) {
                plan.grow();
            }
            IntStream.rangeClosed(0, random.nextInt(4) / 3).forEach(i -> plan.query());
            new Trial(kit, random, plan, source -> 4)
                    .run(history -> History.SOURCES.forEach(source -> history.set(source, 0)));
        });
    }

    @Test
    void aJoinStaysRightWhileItWorksThroughManyPartners() {
        forSeeds(Math.max(1, SEEDS / 30), (kit, random) -> {
            RandomPlan plan = new RandomPlan(random);
            if (random.nextBoolean()) {
                plan.join("a", "c");
            } else {
                plan.join("c", "a");
            }
            new Trial(kit, random, plan, source -> source.equals("a") ? 1400 : 4)
                    .run(history -> IntStream.range(0, 1400).forEach(key -> history.set("a", key)));
        });
    }

    private static void forSeeds(int count, BiConsumer<TestKit, Random> test) {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + count; seed++) {
            Random random = new Random(new SplittableRandom(seed).nextLong());
            new Simulation()
                    .partitions(1 + random.nextInt(4))
                    .copies(1 + random.nextInt(3))
                    .crashes(random.nextInt(4))
                    .seed(seed)
                    .run(kit -> test.accept(kit, random));
        }
    }

    /** One plan with one history. */
    private final class Trial {
        private final Random random;
        private final RandomPlan plan;
        private final ToIntFunction<String> keys;
        private final List<String> steps = new ArrayList<>(History.STEPS);
        private final Map<String, Rows> watched = new LinkedHashMap<>();
        private final TestKit kit;
        private Harness run;
        private History history;

        Trial(TestKit kit, Random random, RandomPlan plan, ToIntFunction<String> keys) {
            this.random = random;
            this.plan = plan;
            this.keys = keys;
            History.SOURCES.forEach(source -> watched.put(source, new Rows(source)));
            for (RandomPlan.Part part : plan.parts) {
                steps.add("{id: " + part.id() + ", " + part.yaml() + "}");
                if (!part.sql().isEmpty()
                        && (random.nextInt(3) > 0
                                || plan.multiplying.contains(part.id())
                                || part.id().equals(plan.last()))) {
                    watched.put(part.id(), new Rows(part.id()));
                    steps.add("{stage: changes}");
                }
            }
            steps.add("{from: %s, stage: write-kafka, with: {topic: out, format: json%s}}"
                    .formatted(plan.last(), random.nextBoolean() ? ", key: id" : ""));

            Plugins.Flaky.MENDED.set(false);
            this.kit = kit;
        }

        void run(Consumer<History> firstRows) {
            try {
                run = Steps.startTables(kit, steps.toArray(String[]::new));
                history = new History(random, run);
                firstRows.accept(history);
                for (int round = 0; round < 8; round++) {
                    change(random.nextBoolean() ? 1 : random.nextInt(30));
                    check();
                }
                Plugins.Flaky.MENDED.set(true);
                change(random.nextInt(10));
                if (random.nextBoolean()) {
                    settle();
                }
                run.replay();
                change(random.nextInt(10));
                settle();
                // Letters that were written while the first replay ran.
                run.replay();
                check();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(e + "\n" + String.join("\n", steps), e);
            }
        }

        private void change(int count) {
            for (int i = 0; i < count; i++) {
                String source = History.SOURCES.get(random.nextInt(3));
                history.change(source, keys.applyAsInt(source));
                if (random.nextInt(80) == 0) {
                    run.restart();
                }
            }
        }

        /** A batch waits for the clock, and may feed another. */
        private void settle() {
            run.advance(Duration.ofMillis(10));
        }

        private void check() {
            settle();
            Map<String, List<Event>> changes = new HashMap<>();
            watched.forEach((step, rows) -> changes.put(step, rows.follow(run)));
            Map<String, List<Object>> answers = askTheDatabase();
            watched.forEach((step, rows) -> assertSameRows(step, rows.values(), answers.getOrDefault(step, List.of())));
            plan.parts.stream()
                    .filter(part ->
                            changes.containsKey(part.id()) && changes.keySet().containsAll(part.inputs()))
                    .forEach(part -> checkTheWay(part, changes));
            Map<ByteBuffer, @Nullable Object> compacted = new HashMap<>();
            run.messages("out")
                    .forEach(
                            message -> compacted.put(ByteBuffer.wrap(message.keyBytes()), Rows.plain(message.value())));
            assertSameRows(
                    "the topic",
                    compacted.values().stream().filter(Objects::nonNull).toList(),
                    answers.getOrDefault(plan.last(), List.of()));
        }

        private static void assertSameRows(String what, List<Object> found, List<Object> expected) {
            assertThat(found.stream().map(String::valueOf).sorted().toList())
                    .as(what)
                    .isEqualTo(expected.stream().map(String::valueOf).sorted().toList());
        }

        private void checkTheWay(RandomPlan.Part part, Map<String, List<Event>> changes) {
            List<Event> given = changes.get(part.id());
            if (part.inputs().stream()
                                    .mapToInt(input -> changes.get(input).size())
                                    .sum()
                            == 1
                    && !(Plugins.Flaky.MENDED.get() && part.yaml().contains("flaky"))) {
                assertThat(given)
                        .as("the rows of %s that one change changed: %s", part.id(), given)
                        .map(Rows::idOf)
                        .doesNotHaveDuplicates();
            }
            if (part.keepsRows()) {
                Set<ByteBuffer> gone = changes.get(part.inputs().get(0)).stream()
                        .filter(Event::isDelete)
                        .map(Rows::idOf)
                        .collect(toSet());
                assertThat(given)
                        .as("the deletes of %s for rows that were never gone", part.id())
                        .noneMatch(change -> change.isDelete() && !gone.contains(Rows.idOf(change)));
            }
        }

        private Map<String, List<Object>> askTheDatabase() {
            String query = "WITH mended AS (SELECT " + Plugins.Flaky.MENDED.get() + "), "
                    + Stream.concat(
                                    History.SOURCES.stream()
                                            .map(source ->
                                                    source + " AS MATERIALIZED (SELECT * FROM json_to_recordset('"
                                                            + history.rowsOf(source)
                                                            + "') t(k bigint, id text, g bigint, v bigint))"),
                                    plan.parts.stream()
                                            .filter(part -> !part.sql().isEmpty())
                                            .map(part -> part.id() + " AS MATERIALIZED (" + part.sql() + ")"))
                            .collect(joining(", "))
                    + watched.keySet().stream()
                            .map(step -> " SELECT '%s', to_jsonb(whole) FROM %1$s whole".formatted(step))
                            .collect(joining(" UNION ALL"));
            Map<String, List<Object>> answers = new HashMap<>();
            try (Statement statement = judge.connection().createStatement()) {
                statement.execute("SET jit = off");
                try (ResultSet rows = statement.executeQuery(query)) {
                    while (rows.next()) {
                        answers.computeIfAbsent(rows.getString(1), step -> new ArrayList<>())
                                .add(Rows.plain(JSON.readValue(rows.getString(2), Object.class)));
                    }
                }
            } catch (SQLException | IOException e) {
                throw new IllegalStateException(e + "\n" + query, e);
            }
            return answers;
        }
    }
}
