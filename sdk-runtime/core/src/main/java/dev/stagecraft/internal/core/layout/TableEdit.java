package dev.stagecraft.internal.core.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TableRole;
import dev.stagecraft.internal.core.planning.WrittenTopic;
import dev.stagecraft.internal.core.secrets.SecretShapes;
import dev.stagecraft.internal.core.sources.SourceTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A change to a step that gives or reads a table. Once rows have passed, the step's results would lack them or stay as they were
 * computed, since nothing sends them again.
 *
 * @param step its id in the pipeline file
 * @param sources the sources and steps at which its tables begin
 * @param mayKeepRows whether the step would still work, should the user accept those results
 */
public record TableEdit(String step, Set<String> sources, String reason, boolean mayKeepRows) {
    /** Between what a step reads and what it does. */
    private static final String SEPARATOR = " | ";

    /** For each such step of the file, a text that changes with what it reads or computes. */
    static Map<String, String> fingerprintsOf(Plan plan) {
        return fingerprintsOf(plan, part -> isRecomputed(part, plan));
    }

    /** @param typesCount for the parts whose input's types are to count */
    private static Map<String, String> fingerprintsOf(Plan plan, Predicate<PlannedStep> typesCount) {
        Map<String, String> fingerprints = new TreeMap<>();
        for (StepDefinition step : plan.definition().steps()) {
            List<PlannedStep> parts = partsOf(step.id(), plan);
            SourceTable table = plan.sourceTables().get(step.id());
            if (table != null) {
                Shape shape = table.shape();
                fingerprints.put(
                        step.id(),
                        "the key " + shape.table() + SEPARATOR + hashOf(new TreeSet<>(Attributes.names(shape.spec()))));
            } else if (!parts.isEmpty()) {
                fingerprints.put(
                        step.id(),
                        tablesReadBy(step, parts.get(0))
                                + (step.inputNames().isEmpty() ? "" : " as " + step.inputNames())
                                + SEPARATOR
                                + hashOf(List.of(
                                        step.type(),
                                        workOf(step, parts),
                                        inputTypesOf(parts.stream().filter(typesCount)))));
            }
        }
        return fingerprints;
    }

    /** What comes of a stream is not sent again, so it may change. */
    private static List<String> tablesReadBy(StepDefinition step, PlannedStep first) {
        return IntStream.range(0, step.from().size())
                .filter(i ->
                        step.inputNames().isEmpty() || first.inlets().get(i).delivery() == PlannedStep.Delivery.CHANGES)
                .mapToObj(step.from()::get)
                .toList();
    }

    /** A sink's other options, such as its timeout, leave what it has written as good as it was. */
    private static Object workOf(StepDefinition step, List<PlannedStep> parts) {
        PlannedStep last = parts.get(parts.size() - 1);
        if (last.role().kind() == TableRole.Kind.PASSES_TABLE) {
            return List.of(
                    Stream.concat(
                                    last.writtenTopics().stream()
                                            .map(WrittenTopic::name)
                                            .distinct(),
                                    last.destinations().stream())
                            .sorted()
                            .toList(),
                    last.role().sinkKey());
        }
        Map<String, String> options = new TreeMap<>(step.with().flatten());
        options.keySet().removeIf(SecretShapes::isSecretName);
        return List.of(
                options,
                step.map() == null ? Map.of() : new TreeMap<>(step.map().flatten()));
    }

    /** Another type could make a row pass that had failed, and it would then be taken back without having been given. */
    private static boolean isRecomputed(PlannedStep part, Plan plan) {
        return part.role().isRepeatable()
                && plan.steps().stream()
                        .anyMatch(end -> end.role().kind() == TableRole.Kind.RECOMPUTED_ROWS
                                && end.role().root().equals(part.role().root()));
    }

    private static List<String> inputTypesOf(Stream<PlannedStep> parts) {
        return parts.map(part -> part.input().upstream().spec() + " by "
                        + part.input().upstream().keyType())
                .toList();
    }

    private static String hashOf(Object content) {
        return UUID.nameUUIDFromBytes(content.toString().getBytes(UTF_8)).toString();
    }

    private static List<PlannedStep> partsOf(String id, Plan plan) {
        return plan.steps().stream()
                .filter(part ->
                        Edge.parse(part.id()).step().equals(id) && part.role().kind() != TableRole.Kind.NONE)
                .toList();
    }

    /** In the file's order. */
    public static List<TableEdit> between(Layout stored, Plan plan) {
        Map<String, String> planned = fingerprintsOf(plan);
        Map<String, String> ifRecomputed =
                fingerprintsOf(plan, part -> part.role().isRepeatable());
        Map<String, Set<String>> sources = new HashMap<>();
        List<TableEdit> edits = new ArrayList<>();
        for (StepDefinition step : plan.definition().steps()) {
            String now = planned.get(step.id());
            if (now == null) {
                continue;
            }
            Set<String> own = new TreeSet<>();
            if (step.isSource() || makesATableOfAStream(partsOf(step.id(), plan).get(0))) {
                own.add(step.id());
            } else {
                step.from()
                        .forEach(edge ->
                                own.addAll(sources.getOrDefault(Edge.parse(edge).step(), Set.of())));
            }
            sources.put(step.id(), own);
            String before = stored.tables().get(step.id());
            boolean isStateless = partsOf(step.id(), plan).stream()
                    .noneMatch(part -> (part.placesRows() && !part.role().keepsRows())
                            || step.partOf() != null
                            || part.role().isRepeatable());
            Optional<String> moved = MovedRuns.of(step.id(), stored, plan);
            if (before == null) {
                edits.add(new TableEdit(
                        step.id(),
                        own,
                        step.isSource()
                                ? "it was read as a stream, so the table would lack the rows that have been read"
                                : "it is new, and would never get the rows that its table already has",
                        isStateless && !step.isSource()));
            } else if (!inputsIn(before).equals(inputsIn(now))) {
                edits.add(new TableEdit(
                        step.id(),
                        own,
                        "its rows are those of " + inputsIn(before) + ", and it now reads " + inputsIn(now),
                        false));
            } else if (moved.isPresent()) {
                edits.add(new TableEdit(step.id(), own, moved.get(), false));
            } else if (!before.equals(now) && !before.equals(ifRecomputed.get(step.id()))) {
                edits.add(new TableEdit(
                        step.id(),
                        own,
                        step.isSource()
                                ? "its attributes have changed, and the rows that it has stored would lack the new ones"
                                : "its options or its input have changed, and the rows that it has given would stay as they were computed",
                        isStateless));
            }
        }
        return edits;
    }

    private static boolean makesATableOfAStream(PlannedStep step) {
        return step.inlets().stream().noneMatch(inlet -> inlet.delivery() == PlannedStep.Delivery.CHANGES)
                && step.role().kind() == TableRole.Kind.GIVES_TABLE;
    }

    private static String inputsIn(String fingerprint) {
        return fingerprint.substring(0, fingerprint.lastIndexOf(SEPARATOR));
    }

    /** The reason, and the ways out. */
    public String explanation() {
        return reason + "\nundo the change; or rebuild the tables from the input with stagecraft reset"
                + (mayKeepRows
                        ? "; or run once with --keep-rows " + step
                                + ", to apply it only to rows that change from now on"
                        : "");
    }
}
