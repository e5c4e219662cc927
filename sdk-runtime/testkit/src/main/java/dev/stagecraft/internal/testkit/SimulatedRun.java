package dev.stagecraft.internal.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.letters.Place;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.progress.Survey;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.surroundings.Sender;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Several partitions in several copies, on one thread. Records gather as a backlog, and a seed decides in which order the
 * tasks then fetch, fire timers, commit and crash.
 */
final class SimulatedRun implements TestRun, SimulatedTask.Cluster {
    private static final int MOST_IN_A_FETCH = 16;
    private static final int TURNS_FOR_A_COMMIT = 4;

    private final Plan plan;
    private final Clock clock;
    private final RunObserver observer;
    private final Sender sender;
    private final SimulationSettings settings;
    private final Random random;
    private final Partitions shuffles;
    private final LocalState tables = new LocalState();
    private final Map<String, List<SimulatedTask>> byOrigin = new LinkedHashMap<>();
    private final List<SimulatedTask> tasks = new ArrayList<>();
    private final List<SimulatedCopy> copies = new ArrayList<>();
    private final List<SimulatedCopy> gone = new ArrayList<>();

    /** The higher, the more often a task is chosen, so that some fall far behind. */
    private final Map<SimulatedTask, Integer> speeds = new HashMap<>();

    private final Map<String, List<String>> chainsBefore = new HashMap<>();
    private long tableMessages;

    /** Starts every stage. */
    SimulatedRun(Plan plan, Clock clock, RunObserver observer, Sender sender, SimulationSettings.Seeded run) {
        if (plan.sources().stream().anyMatch(FileSource.class::isInstance)) {
            throw new ConfigurationException(
                    "a pipeline that reads files runs in one process on one partition, so there is nothing to simulate");
        }
        this.plan = plan;
        this.clock = clock;
        this.observer = observer;
        this.sender = sender;
        this.settings = run.settings();
        this.random = new Random(new SplittableRandom(run.seed()).split().nextLong());
        this.shuffles = new Partitions(
                requireNonNullElse(plan.definition().settings().shufflePartitions(), settings.partitions()),
                random.nextLong());
        for (String origin : plan.origins()) {
            int count = plan.shuffleOf(origin).isPresent() ? shuffles.count() : settings.partitions();
            byOrigin.put(
                    origin,
                    IntStream.range(0, count)
                            .mapToObj(i -> new SimulatedTask(origin, i, this))
                            .toList());
            tasks.addAll(tasksOf(origin));
        }
        plan.readOrder()
                .heldBack()
                .forEach(source -> chainsBefore.put(source, plan.readOrder().chainsBefore(source, plan)));
        tasks.forEach(task -> speeds.put(task, 1 << random.nextInt(6)));
        IntStream.range(0, settings.copies()).forEach(i -> copies.add(new SimulatedCopy(plan, clock, observer)));
        try {
            assign(tasks);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    private void assign(List<SimulatedTask> free) {
        for (SimulatedTask task : free) {
            SimulatedCopy copy = copies.get(random.nextInt(copies.size()));
            copy.open(task);
            // A task that has opened sends its watermarks again.
            copy.touch();
            task.chain().tick();
        }
    }

    @Override
    public void process(PlannedSource source, SourceRecord record) {
        tasksOf(source.id()).get(record.position().partition()).append(record);
    }

    @Override
    public void replay(Letter letter, Place place) {
        tasksOf(place.chain()).get(place.partition()).append(letter);
    }

    @Override
    public void read(FileSource source, Predicate<Runnable> runner) {
        throw new IllegalStateException("a simulated pipeline has no file source");
    }

    @Override
    public void settle() {
        int backlog = tasks.stream().mapToInt(SimulatedTask::backlog).sum();
        if (backlog > 0 || copies.stream().anyMatch(SimulatedCopy::hasUncommitted)) {
            workOff(backlog == 0 ? List.of() : crashTurns(backlog));
            tick();
        }
    }

    /** Spread over about as many turns as the backlog takes through all chains. */
    private List<Integer> crashTurns(int backlog) {
        int turns = (backlog / (MOST_IN_A_FETCH / 4) + settings.partitions()) * byOrigin.size();
        return random.ints(settings.crashes(), 1, turns + 2).boxed().toList();
    }

    private void workOff(List<Integer> crashTurns) {
        for (int turn = 0; ; turn++) {
            List<SimulatedTask> busy = tasks.stream()
                    .filter(task -> task.backlog() > 0 || task.chain().nextDue() <= clock.millis())
                    .filter(task -> !waitsForTables(task))
                    .toList();
            List<SimulatedCopy> open =
                    copies.stream().filter(SimulatedCopy::hasUncommitted).toList();
            if (busy.isEmpty() && open.isEmpty()) {
                return;
            }
            if (crashTurns.contains(turn)) {
                List<SimulatedCopy> victims = open.isEmpty() ? copies : open;
                replace(victims.get(random.nextInt(victims.size())));
            } else if (busy.isEmpty() || (!open.isEmpty() && random.nextInt(TURNS_FOR_A_COMMIT) == 0)) {
                open.get(random.nextInt(open.size())).commit();
            } else {
                SimulatedTask task = choose(busy);
                task.copy().touch();
                task.work(1 + random.nextInt(1 + random.nextInt(MOST_IN_A_FETCH)));
            }
        }
    }

    private boolean waitsForTables(SimulatedTask task) {
        return chainsBefore.getOrDefault(task.origin, List.of()).stream()
                .flatMap(origin -> tasksOf(origin).stream())
                .anyMatch(SimulatedTask::isBehind);
    }

    private SimulatedTask choose(List<SimulatedTask> busy) {
        int left = random.nextInt(busy.stream().mapToInt(speeds::get).sum());
        int i = -1;
        while (left >= 0) {
            left -= requireNonNull(speeds.get(busy.get(++i)));
        }
        return busy.get(i);
    }

    /** Its tasks go on from their last commit, in any copy. */
    private void replace(SimulatedCopy copy) {
        copy.tasks.forEach(SimulatedTask::close);
        gone.add(copy);
        copies.set(copies.indexOf(copy), new SimulatedCopy(plan, clock, observer));
        assign(copy.tasks);
    }

    @Override
    public void updateTable(TopicSource table, Message message) {
        tables.update(copies.get(0).runtime, table, message, 0, tableMessages++);
    }

    @Override
    public long nextDue() {
        return tasks.stream().mapToLong(task -> task.chain().nextDue()).reduce(Long.MAX_VALUE, Math::min);
    }

    @Override
    public void tick() {
        Survey survey =
                new Survey(tasks.stream().map(SimulatedTask::restoredNotes).toList(), clock.millis());
        for (SimulatedTask task : tasks) {
            if (task.chain().makesWatermarks()) {
                task.copy().touch();
                task.chain().hear(survey);
                task.chain().tick();
            }
        }
        workOff(List.of());
    }

    @Override
    public void restart() {
        flush();

        tasks.forEach(SimulatedTask::close);
        gone.addAll(copies);
        copies.replaceAll(old -> new SimulatedCopy(plan, clock, observer));
        assign(tasks);
    }

    @Override
    public void finish() {
        for (List<SimulatedTask> ofChain : byOrigin.values()) {
            for (SimulatedTask task : ofChain) {
                task.copy().touch();
                task.chain().finish(() -> {});
            }
            workOff(List.of());
        }
    }

    @Override
    public void flush() {
        copies.forEach(SimulatedCopy::commit);
    }

    @Override
    public Map<String, Map<String, Long>> counters() {
        Map<String, Map<String, Long>> sums = new LinkedHashMap<>();
        Stream.concat(gone.stream(), copies.stream())
                .forEach(copy -> copy.counters().forEach((step, counts) -> {
                    Map<String, Long> sum = sums.computeIfAbsent(step, unused -> new TreeMap<>());
                    counts.forEach((name, count) -> sum.merge(name, count, Long::sum));
                }));
        return sums;
    }

    @Override
    public void close() {
        tasks.forEach(SimulatedTask::close);
    }

    @Override
    public int partitionsOf(String origin) {
        return tasksOf(origin).size();
    }

    @Override
    public SimulatedTask taskFor(String step, byte[] key) {
        return tasksOf(step).get(shuffles.of(key));
    }

    @Override
    public List<SimulatedTask> tasksOf(String origin) {
        return requireNonNull(byOrigin.get(origin));
    }

    @Override
    public LocalState tables() {
        return tables;
    }

    @Override
    public Sender sender() {
        return sender;
    }

    @Override
    public boolean hasTimeLeft() {
        return random.nextInt(3) > 0;
    }
}
