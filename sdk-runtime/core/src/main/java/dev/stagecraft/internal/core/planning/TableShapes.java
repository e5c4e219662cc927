package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.PlanContext;
import dev.stagecraft.internal.core.events.NamedInputs;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.events.TableShape;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Works out what is known of the rows that a step gives. */
final class TableShapes {
    private TableShapes() {}

    /** @param stream the output's shape, were it a stream */
    static Shape after(PlannedStep step, StepDeclarations declared, String name, Shape stream) {
        StageOutput output = requireNonNull(step.outputs().get(name));
        TableRole role = step.role();
        boolean isMain = name.equals(Edge.MAIN);
        TableShape upstream = step.input().upstream().table();
        TableShape rows = switch (role.kind()) {
            case IN_RUN, HEADS_RUN, BATCH -> {
                boolean several = role.outputs() == PlanContext.Outputs.SEVERAL;
                boolean keepsKeys =
                        !declared.outputs().choosesKeys() && !declared.outputs().hasOwnKeys(name);
                yield new TableShape(
                        several ? List.of() : carried(requireNonNull(upstream).attributes(), output),
                        requireNonNull(upstream).inEventKey() && keepsKeys,
                        upstream.proven() && (role.outputs() != null || role.kind() == TableRole.Kind.BATCH),
                        upstream.isOneRow() && !several);
            }
            case PASSES_TABLE -> isMain ? upstream : null;
            case GIVES_TABLE -> isMain ? given(step, declared, output) : null;
            default -> null;
        };
        return rows == null ? stream : stream.asTable(stream.keyType(), rows);
    }

    private static TableShape given(PlannedStep step, StepDeclarations declared, StageOutput output) {
        List<String> inputs = step.role().rowInputs();
        if (inputs.isEmpty()) {
            return new TableShape(
                    holding(declared.keyOf(""), output),
                    true,
                    true,
                    declared.keyOf("").isEmpty());
        }
        List<TableShape> tables =
                inputs.stream().map(input -> tableOf(step, input)).toList();
        return new TableShape(
                inputs.equals(List.of("")) ? carried(tables.get(0).attributes(), output) : declared.tableUse().rowKey,
                tables.stream().allMatch(TableShape::inEventKey),
                tables.stream().allMatch(TableShape::proven),
                tables.stream().allMatch(TableShape::isOneRow));
    }

    /** @param input the empty name for a step's only one */
    static TableShape tableOf(PlannedStep step, String input) {
        NamedInputs named = step.input().view().named();
        return requireNonNull(requireNonNull(
                        named == null ? step.input().upstream() : named.shapes().get(input))
                .table());
    }

    private static List<String> carried(List<String> attributes, StageOutput output) {
        return holding(
                attributes.stream()
                        .<KeyExpression>map(KeyExpression.Attribute::new)
                        .toList(),
                output);
    }

    /** An attribute of the output for each part; none unless all have one. */
    private static List<String> holding(List<KeyExpression> parts, StageOutput output) {
        List<String> found = parts.stream()
                .flatMap(part -> output.equalsOf(Set.of(part)).stream()
                        .flatMap(equal ->
                                equal instanceof KeyExpression.Attribute held ? Stream.of(held.name()) : Stream.empty())
                        .sorted(Comparator.comparingInt(output.spec()::indexOf))
                        .limit(1))
                .toList();
        return found.size() == parts.size() ? found : List.of();
    }
}
