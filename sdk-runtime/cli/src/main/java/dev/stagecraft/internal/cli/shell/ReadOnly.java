package dev.stagecraft.internal.cli.shell;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.operators.StageInstance;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.yaml.Node;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Cuts the plan of a dry run down to what one of its steps reads, and leaves out the sinks on the way. */
final class ReadOnly {
    private ReadOnly() {}

    /** @throws ConfigurationException if a step on the way both writes and changes its events */
    static PipelineDefinition leadingTo(String id, Plan plan) {
        PipelineDefinition whole = plan.definition();
        Set<String> needed = new HashSet<>(Set.of(id));
        Deque<StepDefinition> steps = new ArrayDeque<>();
        for (int i = whole.steps().size() - 1; i >= 0; i--) {
            StepDefinition step = whole.steps().get(i);
            if (needed.contains(step.id())) {
                step.from().forEach(edge -> needed.add(Edge.parse(edge).step()));
                steps.push(withoutWrites(step, plan));
            }
        }
        return new PipelineDefinition(
                whole.name(),
                whole.base(),
                whole.plugins(),
                whole.connections(),
                whole.settings(),
                List.copyOf(steps),
                whole.node());
    }

    private static StepDefinition withoutWrites(StepDefinition step, Plan plan) {
        Optional<PlannedStep> writer = plan.steps().stream()
                .filter(part -> Edge.parse(part.id()).step().equals(step.id())
                        && !part.role().keepsRows())
                .filter(part -> !part.writtenTopics().isEmpty()
                        || part.inDryRun().isPrinted()
                        || step.type().equals("print"))
                .findFirst();
        if (writer.filter(part -> !StageInstance.passesEventsOn(part)).isPresent()) {
            throw new ConfigurationException(
                    "the query would run the step \"" + step.id() + "\", which writes; read an earlier step");
        }
        return new StepDefinition(
                step.id(),
                writer.isPresent() ? "select" : step.type(),
                step.from(),
                step.inputNames(),
                writer.isPresent() ? Node.Mapping.empty(step.typeLocation()) : step.with(),
                writer.isPresent() ? null : step.map(),
                step.onError() instanceof ErrorPolicy.DeadLetter ? ErrorPolicy.Simple.SKIP : step.onError(),
                step.deletes(),
                step.shuffle(),
                step.node(),
                step.partOf());
    }
}
