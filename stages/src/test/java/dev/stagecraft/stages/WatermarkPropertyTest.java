package dev.stagecraft.stages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.BatchEventProcessor;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.PendingEvent;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.testkit.Harness;
import dev.stagecraft.testkit.Simulation;
import dev.stagecraft.testkit.TestEvent;
import dev.stagecraft.testkit.TestKit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** However partitions are fetched and wherever copies crash, the results are those of sorting the input first. */
class WatermarkPropertyTest {
    /** {@code -Dseeds=N} runs more. */
    private static final int SEEDS = Integer.getInteger("seeds", 200);

    private static final long START = Instant.parse("2025-06-01T00:00:00Z").toEpochMilli();
    private static final long DAY = Duration.ofDays(1).toMillis();
    private static final List<String> SOURCES = List.of("a", "b");

    /** Says nothing of time, as a plugin of the first release. */
    @Stage(name = "pass-undeclared")
    public static final class PassUndeclared implements EventProcessor {
        @Override
        public Event processEvent(Event event) {
            return event;
        }
    }

    @Stage(name = "pass-in-batches")
    public static final class PassInBatches implements BatchEventProcessor {
        @Override
        public void plan(PlanContext plan) {
            plan.keepsTime();
            plan.batches(7, Duration.ofMillis(1));
        }

        @Override
        public void processBatch(List<PendingEvent> batch) {
            batch.forEach(pending -> pending.answer(pending.getEvent()));
        }
    }

    @Test
    void randomPipelinesGiveWhatSortedInputWould() {
        LongStream.rangeClosed(1, SEEDS).forEach(seed -> {
            Random random = new Random(new SplittableRandom(seed).nextLong());
            int partitions = 2 + random.nextInt(3);
            new Simulation()
                    .partitions(partitions)
                    .copies(1 + random.nextInt(3))
                    .crashes(random.nextInt(4))
                    .seed(seed)
                    .run(kit -> check(kit, random, partitions));
        });
    }

    private static void check(TestKit kit, Random random, int partitions) {
        int disorder = random.nextBoolean() ? 0 : 1000 * random.nextInt(6);
        boolean timeInColumn = random.nextBoolean();
        RandomPipeline pipeline = new RandomPipeline(random);
        List<String> steps = new ArrayList<>();
        SOURCES.forEach(source -> steps.add(
                "{id: %s, source: kafka, with: {topic: %1$s, spec: 'id:long, g:long, v:long, t:timestamp', maxDisorder: %sms%s}}"
                        .formatted(source, disorder, timeInColumn ? ", time: t" : "")));
        steps.add("{from: [a, b], stage: filter, with: {where: id > 0}}");
        steps.addAll(pipeline.steps);
        Harness run = Steps.startWith(
                kit.register(PassUndeclared.class).register(PassInBatches.class),
                "shufflePartitions: " + (1 + random.nextInt(4)),
                steps.toArray(String[]::new));

        List<RandomPipeline.Row> rows = new ArrayList<>();
        long time = START;
        for (int id = 1, count = 20 + random.nextInt(120); id <= count; id++) {
            time += 500L * random.nextInt(random.nextInt(12) == 0 ? 60 : 5);
            RandomPipeline.Row row = new RandomPipeline.Row(
                    time - random.nextInt(disorder + 1), id, random.nextInt(4), random.nextInt(9));
            rows.add(row);
            run.sendTo(
                    SOURCES.get(random.nextInt(2)), eventOf(row, timeInColumn).partition(random.nextInt(partitions)));
            if (random.nextInt(60) == 0) {
                run.restart();
            }
        }
        if (random.nextBoolean()) {
            run.endInput();
        } else {
            closeByWatermarks(run, new RandomPipeline.Row(time + DAY, 0, 0, 0), partitions, timeInColumn);
        }

        List<RandomPipeline.Row> expected = rows;
        for (RandomPipeline.Part part : pipeline.parts) {
            expected = part.model().apply(expected);
            assertThat(run.events(part.id()))
                    .as("step %s of%n%s", part.id(), String.join("\n", steps))
                    .map(event -> new RandomPipeline.Row(
                            event.getTime() / 1_000_000, event.getLong("id"), event.getLong("g"), event.getLong("v")))
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    /** The filter drops these rows, so only their watermarks reach the windows. */
    private static void closeByWatermarks(Harness run, RandomPipeline.Row later, int partitions, boolean timeInColumn) {
        for (String source : SOURCES) {
            IntStream.range(0, partitions)
                    .forEach(partition ->
                            run.sendTo(source, eventOf(later, timeInColumn).partition(partition)));
        }
        run.advance(Duration.ofMillis(5));
    }

    private static TestEvent eventOf(RandomPipeline.Row row, boolean timeInColumn) {
        Instant time = Instant.ofEpochMilli(row.time());
        TestEvent event = TestEvent.of(Map.of("id", row.id(), "g", row.group(), "v", row.value(), "t", time));
        return timeInColumn ? event : event.time(time);
    }
}
