package dev.stagecraft.internal.core.layout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.StateDeclarations;
import dev.stagecraft.internal.core.state.StateDeclaration;
import dev.stagecraft.internal.core.stored.Evolution;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one step stores. Types are spelt as in specs.
 *
 * @param input what its chain reads, which decides the partition of each key
 * @param shuffled null if it has no shuffle
 * @param waiting null unless it takes batches
 * @param meaning for a step of a query, a fingerprint of how its state is computed
 */
public record StepLayout(
        String input,
        int partitions,
        List<String> key,
        List<String> keyTypes,
        @Nullable Events shuffled,
        @Nullable Events waiting,
        Map<String, State> states,
        List<String> timers,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String meaning) {
    private static final String QUERY_CHANGED = "the query now reads or computes that in another way";

    /** Whole events. */
    public record Events(
            String spec,
            String keyType,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String meaning) {
        Optional<String> obstacleTo(Events now) {
            return Evolution.obstacle(
                            DataType.struct(EventSpec.parse(spec)), DataType.struct(EventSpec.parse(now.spec)))
                    .or(() -> Evolution.obstacle(DataType.parse(keyType), DataType.parse(now.keyType))
                            .map(why -> "of their key, " + why))
                    .or(() -> obstacleToMeaning(meaning, now.meaning));
        }
    }

    /**
     * One keyed state.
     *
     * @param versions the widest type of each version that was ever written
     */
    public record State(String kind, @Nullable String keyType, Map<Integer, String> versions) {
        static State of(StateDeclaration declared) {
            return new State(
                    OptionScalars.choiceOf(declared.kind().name())
                            + (declared.descending().isEmpty() ? "" : " with descending " + declared.descending()),
                    declared.keyType() == null ? null : declared.keyType().toString(),
                    Map.of(declared.version(), declared.type().toString()));
        }

        /** What no migration can get past. */
        Optional<String> obstacleTo(@Nullable StateDeclaration now) {
            if (now == null) {
                return Optional.of("the stage no longer declares it");
            }
            if (!kind.equals(of(now).kind)) {
                return Optional.of("it was a " + kind + " and is now a " + of(now).kind);
            }
            return keyType == null
                    ? Optional.empty()
                    : Evolution.obstacleForKeys(DataType.parse(keyType), requireNonNull(now.keyType()))
                            .map(why -> "of its keys, " + why);
        }

        Optional<String> obstacleToValues(StateDeclaration now) {
            return versions.keySet().stream()
                    .flatMap(version -> obstacleToVersion(version, now).stream())
                    .findFirst();
        }

        private Optional<String> obstacleToVersion(int version, StateDeclaration now) {
            return now.typeOf(version)
                    .map(type -> Evolution.obstacle(DataType.parse(requireNonNull(versions.get(version))), type))
                    .orElse(Optional.of("it holds version " + version + ", and the stage has no migration from that"));
        }

        /** The calls of {@code StateOptions} by which the stage would read every stored version. */
        String migrationTo(StateDeclaration now) {
            boolean isTaken = versions.containsKey(now.version())
                    && obstacleToVersion(now.version(), now).isPresent();
            int next = isTaken ? Collections.max(versions.keySet()) + 1 : now.version();
            return versions.entrySet().stream()
                    .filter(stored -> stored.getKey() != next)
                    .map(stored -> " and migrate(%s, ...) from %s".formatted(stored.getKey(), stored.getValue()))
                    .collect(joining("", "declare \"%s\" with version(%s)".formatted(now.name(), next), ""));
        }

        State withVersionsOf(@Nullable State earlier) {
            Map<Integer, String> all = new TreeMap<>(earlier == null ? Map.of() : earlier.versions);
            all.putAll(versions);
            return new State(kind, keyType, all);
        }
    }

    public static StepLayout of(PlannedStep step, String input, int partitions) {
        StateDeclarations state = step.state();
        PartitionKey key = state.key();
        Shape upstream = step.input().upstream();
        StepDefinition.PartOfQuery partOf =
                step.role().keepsRows() ? null : step.input().definition().partOf();
        String meaning = partOf == null ? null : partOf.meaning();
        Events events =
                new Events(upstream.spec().toString(), upstream.keyType().toString(), meaning);
        Map<String, State> states = new TreeMap<>();
        state.states().forEach((name, declared) -> states.put(name, State.of(declared)));
        return new StepLayout(
                input,
                partitions,
                keyTextsOf(step),
                key == null
                        ? List.of()
                        : key.spec().getAttrs().stream()
                                .map(part -> part.getType().toString())
                                .toList(),
                step.isShuffled() ? events : null,
                state.batching() != null ? events : null,
                states,
                state.timers().stream()
                        .map(domain -> OptionScalars.choiceOf(domain.name()))
                        .toList(),
                partOf != null && (partOf.storesEvents() || step.hasEventTimers()) ? meaning : null);
    }

    static List<String> keyTextsOf(PlannedStep step) {
        PartitionKey key = step.state().key();
        return key == null ? List.of() : key.texts();
    }

    public boolean hasStore() {
        return keepsState() || waiting != null;
    }

    /**
     * @param now null if the plan has no such step, or it stores nothing any more
     * @param step null if the plan has no such step
     */
    public Stream<Conflict> conflictsWith(String id, @Nullable StepLayout now, @Nullable PlannedStep step) {
        Optional<String> moved = now == null
                ? Optional.of("the pipeline has no such step now, or it keeps nothing")
                : obstacleToPlace(now);
        Optional<Conflict> ofState = !keepsState()
                ? Optional.empty()
                : moved.or(() -> obstacleToMeaning(meaning, requireNonNull(now).meaning))
                        .or(() -> obstacleToState(
                                requireNonNull(now),
                                requireNonNull(step).state().states()))
                        .map(why -> new Conflict(id, Conflict.Holder.STATE, why))
                        .or(() -> conflictOfValues(requireNonNull(step)));
        return Stream.of(
                        ofState,
                        obstacleToEvents(waiting, now == null ? null : now.waiting, moved)
                                .map(why -> new Conflict(id, Conflict.Holder.WAITING_EVENTS, why)),
                        obstacleToEvents(shuffled, now == null ? null : now.shuffled, moved)
                                .map(why -> new Conflict(id, Conflict.Holder.SHUFFLE, why)))
                .flatMap(Optional::stream);
    }

    StepLayout withVersionsOf(StepLayout earlier) {
        Map<String, State> all = new TreeMap<>(states);
        all.replaceAll((name, state) -> state.withVersionsOf(earlier.states.get(name)));
        return new StepLayout(input, partitions, key, keyTypes, shuffled, waiting, all, timers, meaning);
    }

    private static Optional<String> obstacleToMeaning(@Nullable String stored, @Nullable String now) {
        return stored == null || now == null || stored.equals(now) ? Optional.empty() : Optional.of(QUERY_CHANGED);
    }

    private boolean keepsState() {
        return !states.isEmpty() || !timers.isEmpty();
    }

    private Optional<String> obstacleToPlace(StepLayout now) {
        if (!key.equals(now.key)) {
            return Optional.of("it was kept by " + key + " and would now be by " + now.key);
        }
        if (!input.equals(now.input)) {
            return Optional.of("it was partitioned like " + input + " and would now be like " + now.input);
        }
        if (partitions != now.partitions) {
            return Optional.of(input + " had " + partitions + " partitions and now has " + now.partitions);
        }
        return IntStream.range(0, key.size())
                .mapToObj(i -> Evolution.obstacleForKeys(
                                DataType.parse(keyTypes.get(i)), DataType.parse(now.keyTypes.get(i)))
                        .map(why -> "of its key " + key.get(i) + ", " + why))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<String> obstacleToState(StepLayout now, Map<String, StateDeclaration> declared) {
        return Stream.concat(
                        states.entrySet().stream()
                                .flatMap(state -> state
                                        .getValue()
                                        .obstacleTo(declared.get(state.getKey()))
                                        .map(why -> inState(state.getKey(), why))
                                        .stream()),
                        timers.stream()
                                .filter(domain -> !now.timers.contains(domain))
                                .map(domain -> "the stage no longer has " + domain + " timers"))
                .findFirst();
    }

    /** For a step that still declares every stored state. */
    private Optional<Conflict> conflictOfValues(PlannedStep step) {
        // No author declares the state of a row keeper or of a query.
        boolean hasAuthor =
                !step.role().keepsRows() && step.input().definition().partOf() == null;
        return states.entrySet().stream()
                .flatMap(stored -> {
                    State state = stored.getValue();
                    StateDeclaration now = requireNonNull(step.state().states().get(stored.getKey()));
                    return state
                            .obstacleToValues(now)
                            .map(why -> new Conflict(
                                    step.id(),
                                    Conflict.Holder.STATE,
                                    inState(stored.getKey(), why),
                                    hasAuthor ? state.migrationTo(now) : null))
                            .stream();
                })
                .findFirst();
    }

    private static String inState(String name, String why) {
        return "in the state \"" + name + "\", " + why;
    }

    private static Optional<String> obstacleToEvents(
            @Nullable Events stored, @Nullable Events now, Optional<String> moved) {
        if (stored == null) {
            return Optional.empty();
        }
        return moved.or(() -> now == null ? Optional.of("the step would not read them") : stored.obstacleTo(now));
    }
}
