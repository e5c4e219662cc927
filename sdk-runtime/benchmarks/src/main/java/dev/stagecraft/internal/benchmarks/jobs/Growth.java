package dev.stagecraft.internal.benchmarks.jobs;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.benchmarks.Rounds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The example orders beside itself, with ten times the work. */
public final class Growth {
    private static final int CHANGES = 30_000;

    private Growth() {}

    /** Each backlog goes to a new process, whose warming up is part of the time. */
    public static void run(Bench bench) throws Exception {
        Map<Integer, List<Cost>> memory = new HashMap<>();
        List<List<Cost>> times = Rounds.alternate(List.of(10 * CHANGES, CHANGES), (changes, round) -> {
            Job job = Orders.job(new Shop());
            try (Run run = new Run(bench, Orders.ours(), job, Bench.HEAP)) {
                run.awaitStart();
                Cost each = run.work(job.rounds().apply(changes), false);
                memory.computeIfAbsent(changes, unused -> new ArrayList<>()).add(Cost.ofTime(run.peakMegabytes()));
                return Cost.ofTime(each.time() * changes / 1e6);
            }
        });
        Report.within("300,000 changes in `orders`", "a tenth of them", times.get(0), times.get(1), "s", 11);
        Report.within(
                "The process's peak memory for them",
                "a tenth of them",
                requireNonNull(memory.get(10 * CHANGES)),
                requireNonNull(memory.get(CHANGES)),
                "MB",
                1.1);
    }
}
