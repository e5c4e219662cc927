package dev.stagecraft.internal.cli.shell;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.cli.process.TemporaryStores;
import dev.stagecraft.internal.cli.run.PipelineRun;
import dev.stagecraft.internal.cli.run.TopicFeed;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.failures.HostError;
import dev.stagecraft.internal.core.local.LocalChains;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.sql.Queries;
import java.time.Clock;
import java.util.function.BooleanSupplier;

/** Runs a plan in this process, and prints what its last step gives. State that outgrows the heap goes to a temporary folder. */
final class QueryRun {
    private QueryRun() {}

    static void run(
            Plan plan,
            String id,
            Queries.Printable query,
            boolean drains,
            RowPrinter.Form form,
            BooleanSupplier isStopped)
            throws InterruptedException {
        Edge edge = new Edge(id, Edge.MAIN);
        Shape shape = shapeOf(id, plan);
        boolean readsFiles = plan.services().inputConnection() == null;
        Result result = new Result(edge, shape, query, drains || readsFiles, form);
        PipelineRuntime runtime = new PipelineRuntime(plan, Clock.systemUTC(), result);
        BooleanSupplier going = () -> result.wantsMore() && !isStopped.getAsBoolean();
        boolean isWhole = false;
        try (TemporaryStores stores = new TemporaryStores("stagecraft-sql")) {
            LocalState state = new LocalState(stores::open);
            PipelineRun.loadTables(runtime, state);
            try (LocalChains chains = new LocalChains(runtime, state);
                    TopicFeed feed =
                            new TopicFeed(plan, chains, (source, reader) -> reader.skipTo(startOf(source, plan)))) {
                if (readsFiles) {
                    plan.readOrder()
                            .sorted(plan.sources())
                            .forEach(source -> chains.read((FileSource) source, record -> {
                                record.run();
                                return going.getAsBoolean();
                            }));
                } else {
                    feed.run(!drains, going, result::flush);
                }
                if (going.getAsBoolean()) {
                    chains.finish();
                    chains.flush();
                    isWhole = true;
                }
            }
        } catch (HostError e) {
            throw e.original();
        } finally {
            result.end(isWhole);
        }
    }

    /** Of what a step gives. */
    static Shape shapeOf(String id, Plan plan) {
        return plan.steps().stream()
                .filter(step -> step.id().equals(id))
                .map(step -> requireNonNull(step.shapes().get(Edge.MAIN)))
                .findFirst()
                .orElseThrow();
    }

    /** A table needs all its rows. */
    private static Start startOf(TopicSource source, Plan plan) {
        return plan.sourceTables().containsKey(source.id())
                ? Start.End.EARLIEST
                : Start.parse(plan.definition().settings().start());
    }
}
