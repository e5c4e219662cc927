package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Stage;
import dev.stagecraft.internal.core.events.InputView;
import dev.stagecraft.internal.core.events.OutputKeys;
import dev.stagecraft.internal.core.events.PartitionKey;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import dev.stagecraft.internal.core.partitioning.Partitioning;
import dev.stagecraft.internal.core.pipeline.DeleteHandling;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.plugins.StageClass;
import dev.stagecraft.internal.core.state.StateDeclaration;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the host's own steps, which keep the rows of tables. Each is a part of the step that it serves. */
final class RowSteps {

    /** It stands where a step needs a stage. No such step is ever instantiated. */
    private static final StageClass NO_STAGE = new StageClass(EventProcessor.class, (Stage) Proxy.newProxyInstance(
            Stage.class.getClassLoader(),
            new Class<?>[] {Stage.class},
            (proxy, method, arguments) -> switch (method.getName()) {
                case "name", "toString" -> "rows";
                case "hashCode" -> 0;
                case "equals" -> proxy == arguments[0];
                default -> method.getDefaultValue();
            }));

    private RowSteps() {}

    /**
     * Also adds the flow of its output, which is exact.
     *
     * @param key what it is partitioned by, over the view; null where it stays with its input
     */
    static PlannedStep of(
            StepDefinition part,
            TableRole role,
            Inputs inputs,
            Shape shape,
            InputView view,
            @Nullable List<Expression> key,
            boolean shuffled,
            Map<Edge, Flow> flows) {
        Edge edge = new Edge(
                Edge.parse(part.id()).step(), Edge.toPart(Edge.parse(part.id()).output()));
        Flow upstream = inputs.flow();
        Set<String> origins = shuffled ? Set.of(part.id()) : upstream.origins();
        flows.put(edge, new Flow(shape, origins, shuffled ? Partitioning.unknown(false) : upstream.partitioning()));
        Map<String, StateDeclaration> states = new LinkedHashMap<>();
        // The types are for the layout, which then refuses an edit that the stored rows do not fit.
        states.put(
                PlannedStep.ROWS,
                new StateDeclaration(
                        PlannedStep.ROWS, StateDeclaration.Kind.MAP, DataType.struct(shape.spec()), shape.keyType()));
        if (role.kind() == TableRole.Kind.SOURCE_ROWS) {
            StateDeclaration deleted =
                    new StateDeclaration(PlannedStep.DELETED_ROWS, StateDeclaration.Kind.VALUE, DataType.BYTES, null);
            deleted.expireAfter(Duration.ofDays(7));
            states.put(deleted.name(), deleted);
        }
        PartitionKey partitionKey = key == null
                ? null
                : new PartitionKey(
                        key,
                        IntStream.rangeClosed(1, key.size())
                                .mapToObj(i -> "part" + i)
                                .toList(),
                        view,
                        Set.of(KeyExpression.EVENT_KEY));
        StageOutput output = new StageOutput(
                part.id(),
                InputView.whole(shape.spec()),
                EventSpec.upstreamAnd(List.of()),
                Map.of(),
                new OutputKeys(shape.keyType(), shape.keyType(), null, false),
                Set.of());
        return new PlannedStep(
                new StepInput(part, NO_STAGE, shape, view, null, false),
                inputs.inlets(),
                Map.of(Edge.MAIN, edge),
                Map.of(Edge.MAIN, output),
                DeleteHandling.DELIVER,
                true,
                origins,
                shuffled ? upstream.origins() : Set.of(),
                new StateDeclarations(partitionKey, states, Set.of(), null),
                new TimeEffect(TimeEffect.Kind.KEEPS, null, Duration.ZERO),
                Map.of(),
                Set.of(),
                Set.of(),
                DryRunRole.RUNS,
                role,
                Map.of(Edge.MAIN, shape),
                List.of());
    }
}
