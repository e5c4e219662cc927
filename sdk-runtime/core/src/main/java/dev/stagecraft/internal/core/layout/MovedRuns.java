package dev.stagecraft.internal.core.layout;

import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.PlanContext;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.planning.TableRole;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The host remembers what a run of steps gave in one store at its end, and a run ends where its edge has several readers. So a
 * reader that comes or goes can move that store, though no step on the way has changed.
 */
final class MovedRuns {
    private MovedRuns() {}

    /** Why later steps would miss deletes of the rows that a step has given so far; empty if they would not. */
    static Optional<String> of(String step, Layout stored, Plan plan) {
        List<PlannedStep> parts = plan.steps().stream()
                .filter(part -> Edge.parse(part.id()).step().equals(step))
                .toList();
        if (parts.stream().anyMatch(part -> isNewStore(part, stored, plan))) {
            return Optional.of(
                    "it has a new reader, so the host must now remember what it gave, and would lack the rows so far");
        }
        return parts.stream().anyMatch(part -> losesItsStore(part, stored, plan))
                ? Optional.of("it has lost a reader, so the host would no longer know which of its rows came of which")
                : Optional.empty();
    }

    private static boolean isNewStore(PlannedStep part, Layout stored, Plan plan) {
        return part.role().kind() == TableRole.Kind.RUN_ROWS
                && !stored.steps().containsKey(part.id())
                && hasAnOldReader(part, stored, plan);
    }

    /** The store of the longer run knows a row by its id, which stays the same only where each row gives at most one. */
    private static boolean losesItsStore(PlannedStep part, Layout stored, Plan plan) {
        Set<String> planned = plan.steps().stream().map(PlannedStep::id).collect(toSet());
        return part.role().isInRun()
                && stored.steps().keySet().stream()
                        .anyMatch(id -> id.startsWith(part.id() + ".rows") && !planned.contains(id))
                && hasAnOldReader(part, stored, plan)
                && plan.steps().stream()
                        .filter(earlier -> earlier.role().isInRun()
                                && earlier.role().root().equals(part.role().root()))
                        .filter(earlier -> earlier.id().equals(part.id())
                                || plan.stepsAfter(earlier).contains(part))
                        .anyMatch(earlier -> earlier.role().outputs() != PlanContext.Outputs.AT_MOST_ONE);
    }

    private static boolean hasAnOldReader(PlannedStep part, Layout stored, Plan plan) {
        return plan.stepsAfter(part).stream()
                .anyMatch(later ->
                        stored.tables().containsKey(Edge.parse(later.id()).step()));
    }
}
