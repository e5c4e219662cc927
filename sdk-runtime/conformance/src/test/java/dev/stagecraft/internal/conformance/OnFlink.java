package dev.stagecraft.internal.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A Flink cluster, with a parallelism of 2. */
final class OnFlink implements Host {
    @Override
    public String column() {
        return "Flink";
    }

    @Override
    public Set<Capability> capabilities() {
        return EnumSet.allOf(Capability.class);
    }

    @Override
    public Outcome run(Job job) throws Exception {
        FlinkRun run = new FlinkRun(job);
        if (job.restartAfter() > 0) {
            run.feed.allow(job.restartAfter());
        }
        run.submit(2, null);
        if (job.restartAfter() > 0) {
            run.checkpoint();
            run.feed.failOnceAtTheEnd();
        }
        Outcome outcome = run.finish();
        return job.isTable() ? new Outcome(rowsAfter(outcome.outputs()), outcome.letters()) : outcome;
    }

    /** Applies the changes as Flink does where it knows no key. */
    private static List<String> rowsAfter(List<String> changes) {
        List<String> rows = new ArrayList<>();
        for (String change : changes) {
            if (change.startsWith(FlinkRun.TAKEN_BACK)) {
                assertThat(rows.remove(change.substring(FlinkRun.TAKEN_BACK.length())))
                        .as("%s is there in %s", change, changes)
                        .isTrue();
            } else {
                rows.add(change);
            }
        }
        assertThat(ConformanceIT.byKey(rows)).hasSize(rows.size());
        return rows;
    }

    @Override
    public String toString() {
        return column();
    }
}
