package dev.stagecraft.internal.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.benchmarks.jobs.Bench;
import dev.stagecraft.internal.benchmarks.jobs.Customers;
import dev.stagecraft.internal.benchmarks.jobs.Games;
import dev.stagecraft.internal.benchmarks.jobs.Growth;
import dev.stagecraft.internal.benchmarks.jobs.Latency;
import dev.stagecraft.internal.benchmarks.jobs.Merge;
import dev.stagecraft.internal.benchmarks.jobs.Nexmark;
import dev.stagecraft.internal.benchmarks.jobs.Orders;
import dev.stagecraft.internal.benchmarks.jobs.Trains;
import dev.stagecraft.internal.benchmarks.micro.Micro;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs suites from the root of a checkout, and prints a row of a table for each comparison. */
public final class Suites {
    private interface Suite {
        void run() throws Exception;
    }

    private interface Job {
        void run(Bench bench) throws Exception;
    }

    private Suites() {}

    public static void main(String[] names) throws Exception {
        Map<String, Suite> suites = new LinkedHashMap<>();
        suites.put("json", Micro::json);
        suites.put("avro", Micro::avro);
        suites.put("chain", Micro::chain);
        suites.put("customers", onBench(Customers::run));
        suites.put("trains", onBench(Trains::run));
        suites.put("games", onBench(Games::run));
        suites.put("orders", onBench(Orders::run));
        suites.put("latency", onBench(Latency::run));
        suites.put("nexmark", onBench(Nexmark::run));
        suites.put("merge", onBench(Merge::run));
        suites.put("growth", onBench(Growth::run));
        List<String> chosen = names.length == 0 ? List.copyOf(suites.keySet()) : List.of(names);
        if (!suites.keySet().containsAll(chosen)) {
            System.err.println("the suites are: " + String.join(", ", suites.keySet()));
            System.exit(2);
        }
        Report.heading();
        for (String name : chosen) {
            requireNonNull(suites.get(name)).run();
        }
    }

    private static Suite onBench(Job job) {
        return () -> {
            try (Bench bench = new Bench()) {
                job.run(bench);
            }
        };
    }
}
