package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.BatchEventProcessor;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Expression;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import dev.stagecraft.internal.core.partitioning.Partitioning;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.Settings;
import dev.stagecraft.internal.core.pipeline.ShuffleChoice;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.state.StateDeclaration;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Problems;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which chain a step runs in, shuffling only where its events are not already where its state is. */
final class PlacementPlanner {
    private final StepInput input;
    private final StepDefinition step;
    private final StepDeclarations declared;
    private final StateCollector state;
    private final Settings settings;
    private final boolean alwaysShuffled;
    private final Problems problems;

    PlacementPlanner(StepInput input, StepDeclarations declared, PipelineServices services, Problems problems) {
        this.input = input;
        this.step = input.definition();
        this.declared = declared;
        this.state = declared.state();
        this.settings = services.settings();
        this.alwaysShuffled = services.host().keepsStateOnlyAfterShuffle();
        this.problems = problems;
    }

    /**
     * Finishes the step, and adds the flows of its outputs.
     *
     * @param main the edge of its main output
     */
    PlannedStep place(Inputs inputs, TableRole role, Edge main, Map<Edge, Flow> flows) {
        Flow upstream = inputs.flow();
        Batching batching = batching();
        List<Expression> parts = state.isKeyed()
                ? requireNonNullElseGet(
                        state.parts(), () -> List.of(declared.compile(KeyExpression.EVENT_KEY.toString())))
                : null;
        List<KeyExpression> keyedBy = parts == null
                ? List.of()
                : parts.stream().map(input.view()::keyExpressionOf).toList();
        boolean shuffled = shuffles(upstream, parts == null ? null : keyedBy, batching != null);
        Flow arrived = shuffled || (parts != null && step.shuffle() == ShuffleChoice.NEVER)
                ? new Flow(
                        upstream.shape(),
                        shuffled ? Set.of(step.id()) : upstream.origins(),
                        parts == null ? Partitioning.unknown(false) : Partitioning.by(keyedBy))
                : upstream;
        Set<KeyExpression> messageKeys = new HashSet<>(Set.of(KeyExpression.EVENT_KEY));
        if (arrived.partitioning().bySourceKey()) {
            messageKeys.addAll(arrived.partitioning().expressions());
        }
        PartitionKey key = parts == null ? null : new PartitionKey(parts, namesOf(parts), input.view(), messageKeys);
        Map<String, StateDeclaration> states = new LinkedHashMap<>(state.states());
        if (key != null && role.kind() != TableRole.Kind.NONE) {
            states.put(
                    PlannedStep.REJECTED,
                    new StateDeclaration(
                            PlannedStep.REJECTED, StateDeclaration.Kind.MAP, DataType.BYTES, DataType.BYTES));
        }
        StateDeclarations kept = new StateDeclarations(key, states, state.timers(), batching);
        check(kept, shuffled);
        Map<String, StageOutput> outputs =
                declared.outputs().layOut(state, key, arrived.partitioning().expressions(), role);
        Map<String, Edge> edges = new LinkedHashMap<>();
        outputs.keySet().forEach(name -> edges.put(name, name.equals(Edge.MAIN) ? main : new Edge(main.step(), name)));
        Map<String, Shape> shapes = new LinkedHashMap<>();
        PlannedStep planned = new PlannedStep(
                input,
                inputs.inlets(),
                edges,
                outputs,
                DeletePlanner.handlingOf(input, declared),
                role.kind() == TableRole.Kind.IN_RUN || DeletePlanner.isSettled(input, declared),
                arrived.origins(),
                shuffled ? upstream.origins() : Set.of(),
                kept,
                declared.timeEffect(),
                declared.tables(),
                declared.writtenTopics(),
                declared.destinations(),
                declared.dryRunRole(),
                role,
                shapes,
                declared.warnings());
        outputs.forEach((name, output) -> {
            Shape shape = TableShapes.after(
                    planned, declared, name, DeletePlanner.shapeAfter(planned, name, output, declared.makesDeletes()));
            shapes.put(name, shape);
            flows.put(
                    planned.edgeOf(name),
                    new Flow(
                            shape,
                            arrived.origins(),
                            arrived.partitioning().after(part -> output.equalsOf(keptByTimers(part, keyedBy))),
                            role.isInRun() ? role.root() : null,
                            role.kind() != TableRole.Kind.NONE));
        });
        return planned;
    }

    /** The outputs of a timer know nothing but its partition key. */
    private Set<KeyExpression> keptByTimers(Set<KeyExpression> known, List<KeyExpression> key) {
        return state.timers().isEmpty()
                ? known
                : known.stream().filter(key::contains).collect(toSet());
    }

    private @Nullable Batching batching() {
        boolean takesBatches =
                BatchEventProcessor.class.isAssignableFrom(input.stage().type());
        if (takesBatches && (state.isKeyed() || declared.publishes())) {
            problems.add(
                    step.typeLocation(),
                    "a BatchEventProcessor cannot have a partition key, state, timers or publishers");
        } else if (!takesBatches && state.batching() != null) {
            problems.add(step.typeLocation(), "the stage declares batches, so it must be a BatchEventProcessor");
        }
        return takesBatches ? requireNonNullElse(state.batching(), Batching.DEFAULT) : null;
    }

    /** @param keyedBy null for a step that has no partition key */
    private boolean shuffles(Flow upstream, @Nullable List<KeyExpression> keyedBy, boolean takesBatches) {
        // One store cannot serve two chains.
        boolean severalChains = upstream.origins().size() > 1 && (keyedBy != null || takesBatches);
        Location choice = step.node().locate("shuffle");
        if (step.shuffle() != ShuffleChoice.AUTO && keyedBy == null) {
            problems.add(choice, "shuffle: only a step that keeps state by key can be shuffled");
        } else if (step.shuffle() == ShuffleChoice.NEVER && severalChains) {
            problems.add(
                    choice,
                    "shuffle: the step's events come from " + String.join(" and ", upstream.origins())
                            + ", so only a shuffle brings them together");
        }
        return severalChains
                || (keyedBy != null && alwaysShuffled)
                || (keyedBy != null
                        && switch (step.shuffle()) {
                            case AUTO -> !upstream.isTogetherBy(keyedBy);
                            case ALWAYS -> true;
                            case NEVER -> false;
                        });
    }

    private void check(StateDeclarations kept, boolean shuffled) {
        if ((kept.needsStore() || shuffled) && !step.hasOwnId()) {
            problems.add(
                    step.typeLocation(),
                    "the step keeps state or is shuffled, so it needs an id that stays when the pipeline is edited\nadd: id: "
                            + step.type());
        }
        if (kept.needsStore() && settings.guarantee() != Settings.Guarantee.EXACTLY_ONCE) {
            problems.add(
                    step.typeLocation(),
                    "the step keeps state, which needs the guarantee exactly-once: without it, a crash can keep a change of state and lose the event that went with it");
        }
    }

    /** The fields of a key of several parts are named as the output's attributes are, or else the input's. */
    private List<String> namesOf(List<Expression> parts) {
        List<String> names = new ArrayList<>();
        for (Expression part : parts) {
            Stream<String> computedAs = declared.outputs().computed().entrySet().stream()
                    .filter(attribute -> attribute.getValue().toString().equals(part.toString()))
                    .map(Map.Entry::getKey);
            names.add(Stream.concat(
                            Stream.concat(computedAs, Stream.ofNullable(part.asAttribute())),
                            Stream.iterate(names.size() + 1, number -> number + 1)
                                    .limit(parts.size())
                                    .map(number -> "part" + number))
                    .filter(name -> !names.contains(name))
                    .findFirst()
                    .orElseThrow());
        }
        return names;
    }
}
