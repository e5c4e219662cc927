package dev.stagecraft.internal.core.chain;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.host.Exits;
import dev.stagecraft.internal.core.operators.BatchOperator;
import dev.stagecraft.internal.core.operators.ChainContext;
import dev.stagecraft.internal.core.operators.DeferredWork;
import dev.stagecraft.internal.core.operators.Entrance;
import dev.stagecraft.internal.core.operators.ExitOperator;
import dev.stagecraft.internal.core.operators.KeyedStep;
import dev.stagecraft.internal.core.operators.Operator;
import dev.stagecraft.internal.core.operators.ShuffleWriter;
import dev.stagecraft.internal.core.operators.StageInstance;
import dev.stagecraft.internal.core.operators.StageOperator;
import dev.stagecraft.internal.core.operators.TimerRunner;
import dev.stagecraft.internal.core.operators.WatermarkWriter;
import dev.stagecraft.internal.core.planning.Batching;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TableRole;
import dev.stagecraft.internal.core.tables.ChangeEntrance;
import dev.stagecraft.internal.core.tables.MergedChanges;
import dev.stagecraft.internal.core.tables.RowKeeper;
import dev.stagecraft.internal.core.tables.TableEntrances;
import dev.stagecraft.internal.core.time.Watermarks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators of one instance of a chain, made from the plan and wired together. */
final class Operators {
    private final ChainContext chain;
    private final List<StageInstance> instances = new ArrayList<>();
    private final Map<String, Operator> byStep = new LinkedHashMap<>();
    private final List<Operator> inOrder = new ArrayList<>();
    private final Map<String, TimerRunner> timers = new HashMap<>();
    private final List<DeferredWork> deferred = new ArrayList<>();
    private final Map<String, KeyedStep> keyedSteps = new HashMap<>();
    private final List<RowKeeper> keepers = new ArrayList<>();
    private final Map<String, ChangeEntrance> changeEntrances = new LinkedHashMap<>();

    Operators(ChainContext chain) {
        this.chain = chain;
        for (PlannedStep step : chain.plan().steps()) {
            if (step.feeders().contains(chain.origin())) {
                add(step, writerFor(step));
            } else if (step.origins().contains(chain.origin())) {
                add(step, operatorFor(step));
            }
        }
        chain.plan().steps().stream()
                .filter(step -> byStep.containsKey(step.id()))
                .forEach(this::connect);
        chain.host().exits().ifPresent(this::addExits);
    }

    List<StageInstance> instances() {
        return instances;
    }

    /** Each after those whose events it reads. */
    List<Operator> inOrder() {
        return inOrder;
    }

    Operator of(String step) {
        return requireNonNull(byStep.get(step));
    }

    /** For events of a stream, each as a record of its own. */
    Entrance entranceOf(String step) {
        Operator operator = of(step);
        return (event, arrival, records) -> records.run(
                chain.recordOf(event, step),
                step,
                arrival,
                () -> operator.inbox().add(event));
    }

    /** Null for a step that reads no table. */
    @Nullable
    ChangeEntrance changeEntranceOf(String step) {
        return changeEntrances.get(step);
    }

    /** In the order of their steps. */
    List<MergedChanges> mergedChanges() {
        return changeEntrances.values().stream()
                .flatMap(entrance -> entrance instanceof MergedChanges merged ? Stream.of(merged) : Stream.empty())
                .toList();
    }

    /** By step. */
    Map<String, TimerRunner> timers() {
        return timers;
    }

    /** In the order of their steps. */
    List<DeferredWork> deferred() {
        return deferred;
    }

    private Operator writerFor(PlannedStep step) {
        if (!chain.time().follows(step.id())) {
            return new ShuffleWriter(step, chain, () -> Watermarks.NONE);
        }
        WatermarkWriter watermarks = new WatermarkWriter(step, chain);
        deferred.add(watermarks);
        return new ShuffleWriter(step, chain, watermarks::watermark);
    }

    private Operator operatorFor(PlannedStep step) {
        if (step.role().keepsRows()) {
            RowKeeper keeper = RowKeeper.of(step, chain, this::of);
            keepers.add(keeper);
            if (keeper instanceof DeferredWork sweeps) {
                deferred.add(sweeps);
            }
            return keeper;
        }
        PartitionKey key = step.state().key();
        KeyedStep keyed = key == null ? null : new KeyedStep(step, key, chain);
        StageInstance instance = new StageInstance(step, chain, keyed);
        instances.add(instance);
        Batching batching = step.state().batching();
        if (batching != null) {
            BatchOperator batches = new BatchOperator(step, batching, instance, chain);
            deferred.add(batches);
            return batches;
        }
        StageOperator operator = new StageOperator(step, instance, keyed, chain.runtime());
        if (keyed != null) {
            TimerRunner own = new TimerRunner(step, operator, keyed, chain);
            timers.put(step.id(), own);
            keyedSteps.put(step.id(), keyed);
            deferred.add(own);
        }
        return operator;
    }

    private void add(PlannedStep step, Operator operator) {
        byStep.put(step.id(), operator);
        inOrder.add(operator);
    }

    private void connect(PlannedStep step) {
        Operator operator = of(step.id());
        if (step.role().kind() != TableRole.Kind.NONE) {
            changeEntrances.put(
                    step.id(), new TableEntrances(chain, keepers).into(step, operator, keyedSteps.get(step.id())));
        }
        if (step.id().equals(chain.origin())) {
            return;
        }
        for (PlannedStep.Inlet inlet : step.inlets()) {
            switch (inlet.delivery()) {
                case FUSED -> chain.wiring().fuse(inlet, operator.inbox());
                case DETACHED -> chain.wiring().detach(inlet, entranceOf(step.id()), chain.outbox());
                case CHANGES ->
                    chain.wiring().detach(inlet, requireNonNull(changeEntranceOf(step.id())), chain.outbox());
            }
        }
    }

    private void addExits(Exits exits) {
        for (PlannedStep step : chain.plan().stepsIn(chain.origin())) {
            chain.plan()
                    .exitsOf(step)
                    .keySet()
                    .forEach(edge -> inOrder.add(new ExitOperator(step.id(), edge, exits, chain)));
        }
    }
}
