package dev.stagecraft.internal.benchmarks.jobs;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Rounds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps contenders running side by side, gives each the same backlogs in turn, and checks that their outputs agree. */
final class Race implements AutoCloseable {
    /** Backlogs of twice the size that warm a JVM up, and are not timed. */
    private static final int WARM_UPS = Integer.getInteger("warmUps", 2);

    /** For a profile: only the first so many contenders run. */
    private static final int MOST_CONTENDERS = Integer.getInteger("contenders", Integer.MAX_VALUE);

    /** For a quick look: the share of its usual size that a backlog has. */
    private static final double SCALE = Double.parseDouble(System.getProperty("scale", "1"));

    private final Bench bench;
    private final Job job;
    private final List<String> heap;
    private final List<Contender> contenders;
    private final List<Run> runs = new ArrayList<>();

    /** @param contenders ours first */
    Race(Bench bench, Job job, List<String> heap, Contender... contenders) {
        this.bench = bench;
        this.job = job;
        this.heap = heap;
        this.contenders = List.of(contenders);
    }

    /** Starts the contenders, and has each work off the same backlogs. Every value of the first is compared. */
    List<Run> warmUp(int messages) throws Exception {
        for (Contender contender : contenders.subList(0, Math.min(MOST_CONTENDERS, contenders.size()))) {
            runs.add(new Run(bench, contender, job, heap));
        }
        for (Run run : runs) {
            run.awaitStart();
        }
        for (int i = 0; i < WARM_UPS; i++) {
            List<Job.Input> backlog = backlogOf(2 * messages);
            for (Run run : runs) {
                System.err.println(run.name + " warms up: " + run.work(backlog, i == 0));
            }
        }
        return runs;
    }

    /**
     * The costs of each contender's rounds.
     *
     * @param agreeing how many of the contenders, from the first, do the same work
     */
    List<List<Cost>> run(int messages, int agreeing) throws Exception {
        warmUp(messages);
        Map<Integer, List<Job.Input>> backlog = new HashMap<>();
        List<List<Cost>> costs = new ArrayList<>(Rounds.alternate(runs, (run, round) -> {
            backlog.remove(round - 1);
            Cost cost = run.work(backlog.computeIfAbsent(round, unused -> backlogOf(messages)), false);
            System.err.println(run.name + ": " + cost);
            return cost;
        }));
        check(agreeing);
        while (costs.size() < contenders.size()) {
            costs.add(List.of());
        }
        return costs;
    }

    private List<Job.Input> backlogOf(int messages) {
        return job.rounds().apply((int) (SCALE * messages));
    }

    void check(int agreeing) {
        Map<String, Outputs.Digest> ours = runs.get(0).outputs.digests();
        for (Run run : runs.subList(1, Math.min(agreeing, runs.size()))) {
            Map<String, Outputs.Digest> theirs = run.outputs.digests();
            if (!theirs.equals(ours) || ours.values().stream().anyMatch(digest -> digest.messages() == 0)) {
                throw new IllegalStateException("we gave " + ours + ", and " + run.name + " gave " + theirs);
            }
        }
    }

    @Override
    public void close() {
        runs.forEach(Run::close);
    }
}
