package dev.stagecraft.testkit;

import dev.stagecraft.internal.testkit.SimulationSettings;

/**
 * Runs a test on several partitions in several copies, once for each seed. The seed decides the order in which partitions
 * are fetched, shuffles arrive, timers fire and copies commit, and where a copy crashes. Instances are immutable.
 *
 * <pre>{@code
 * new Simulation().partitions(4).run(kit -> {
 *     Harness run = kit.pipeline(Path.of("pipeline.yaml"));
 *     clicks.forEach(run::send);
 *     assertThatEvents(run.endInput()).containsExactlyInAnyOrder(expected);
 * });
 * }</pre>
 *
 * <p>What is sent gathers as a backlog, until the test looks at a result, moves the clock or ends the input. It sees what
 * was committed. A crash undoes state, timers and the messages for the connection that the pipeline reads, as under
 * exactly-once; it does not undo a stage's own fields or what it wrote elsewhere.
 */
public final class Simulation {
    private final SimulationSettings settings;

    /** A test, which is given a fresh kit for each seed. */
    @FunctionalInterface
    public interface Body {
        /**
         * Starts a stage or a pipeline, and checks what it gives.
         *
         * @throws Exception to fail the test
         */
        void run(TestKit kit) throws Exception;
    }

    /** With 3 partitions, 2 copies, up to 2 crashes, and the seeds 1 to 20. */
    public Simulation() {
        this(SimulationSettings.DEFAULT);
    }

    private Simulation(SimulationSettings settings) {
        this.settings = settings;
    }

    /** With this many partitions of each source, from 1 to 64. Shuffles have as many, unless the pipeline says. */
    public Simulation partitions(int count) {
        return new Simulation(new SimulationSettings(
                count, settings.copies(), settings.crashes(), settings.seeds(), settings.seed()));
    }

    /** With this many copies of the pipeline, from 1 to 64. */
    public Simulation copies(int count) {
        return new Simulation(new SimulationSettings(
                settings.partitions(), count, settings.crashes(), settings.seeds(), settings.seed()));
    }

    /** With up to this many crashes in each backlog, from 0 to 64. */
    public Simulation crashes(int count) {
        return new Simulation(new SimulationSettings(
                settings.partitions(), settings.copies(), count, settings.seeds(), settings.seed()));
    }

    /** With the seeds from 1 to this. */
    public Simulation seeds(int count) {
        return new Simulation(
                new SimulationSettings(settings.partitions(), settings.copies(), settings.crashes(), count, null));
    }

    /** With this seed alone, to repeat a failure. */
    public Simulation seed(long seed) {
        return new Simulation(
                new SimulationSettings(settings.partitions(), settings.copies(), settings.crashes(), 1, seed));
    }

    /**
     * Runs a test for each seed in turn.
     *
     * @throws AssertionError that names the first seed for which it throws anything
     */
    public void run(Body test) {
        settings.runs().forEach(run -> {
            try (TestKit kit = new TestKit(run)) {
                test.run(kit);
            } catch (Exception | AssertionError e) {
                throw new AssertionError(
                        "with the simulation's seed %1$s, which .seed(%1$s) repeats: %2$s"
                                .formatted(run.seed(), e instanceof AssertionError ? e.getMessage() : e),
                        e);
            }
        });
    }
}
