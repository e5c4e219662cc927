package dev.stagecraft.internal.core.planning;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.StageOutput;
import dev.stagecraft.internal.core.pipeline.DeleteHandling;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.yaml.Problems;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Decides what a step does with deletes, and makes the user choose where the default would be wrong. */
final class DeletePlanner {
    private static final String CHOICES =
            "\nadd one to the step: deletes: around (they skip the stage), drop (they end here),"
                    + " or deliver (the stage gets them)";

    private final Map<String, StepDefinition> steps = new HashMap<>();
    private final Problems problems;

    DeletePlanner(List<StepDefinition> steps, Problems problems) {
        steps.forEach(step -> this.steps.put(step.id(), step));
        this.problems = problems;
    }

    static DeleteHandling handlingOf(StepInput input, StepDeclarations declared) {
        return requireNonNullElse(
                input.definition().deletes(), declared.wantsDeletes() ? DeleteHandling.DELIVER : DeleteHandling.AROUND);
    }

    static boolean isSettled(StepInput input, StepDeclarations declared) {
        return !input.upstream().changeData() || input.definition().deletes() != null || declared.wantsDeletes();
    }

    void check(StepInput input, StepDeclarations declared) {
        boolean settled = isSettled(input, declared);
        String id = input.definition().id();
        steps.putIfAbsent(id, input.definition());
        if (!settled && declared.publishes()) {
            askToChoose(id, "its input has deletes, and going around the stage they would never be published");
        } else if (!settled && declared.state().isKeyed()) {
            askToChoose(id, "its input has deletes, and going around the stage they would leave its state as it was");
        } else if (!settled && declared.outputs().makesKeysOfAnotherType()) {
            askToChoose(id, "its input has deletes, and going around the stage they would have no key");
        }
        if (handlingOf(input, declared) != DeleteHandling.DROP) {
            for (String attribute : declared.attributesInKeys()) {
                String culprit = input.upstream().lostInDeletes().get(attribute);
                if (culprit != null) {
                    askToChoose(
                            culprit,
                            "its input has deletes, and going around the stage they would lack \"%s\", which the key of step \"%s\" needs"
                                    .formatted(attribute, id));
                }
            }
        }
    }

    static Shape shapeAfter(PlannedStep step, String name, StageOutput output, boolean makesDeletes) {
        Shape upstream = step.input().upstream();
        DeleteHandling handling = step.deletes();
        boolean makesOwnEvents =
                step.role().kind() == TableRole.Kind.GIVES_STREAM && step.role().isAware();
        boolean hasDeletes = upstream.changeData()
                && !makesOwnEvents
                && (handling == DeleteHandling.DELIVER
                        || (handling == DeleteHandling.AROUND && name.equals(Edge.MAIN)));
        Map<String, String> lost = new HashMap<>();
        for (int i = 0; hasDeletes && i < output.spec().getNoAttrs(); i++) {
            Optional<String> ifWritten = step.deletesSettled() ? Optional.empty() : Optional.of(step.id());
            Optional<String> culprit = output.upstreamOf(i)
                    .map(sources -> sources.stream()
                            .map(upstream.lostInDeletes()::get)
                            .filter(Objects::nonNull)
                            .findFirst())
                    .orElse(ifWritten);
            String attribute = output.spec().getAttr(i).getName();
            culprit.ifPresent(id -> lost.put(attribute, id));
        }
        return new Shape(
                output.spec(),
                output.keyType(),
                upstream.avroKey() && output.inheritsKeys(),
                hasDeletes || makesDeletes,
                lost);
    }

    private void askToChoose(String id, String reason) {
        problems.about("step", id).add(requireNonNull(steps.get(id)).typeLocation(), reason + CHOICES);
    }
}
