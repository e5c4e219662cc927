package dev.stagecraft.internal.core.planning;

import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.secrets.Redaction;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says in words what a planned step gives and stores, for people. */
public final class StepNotes {
    private StepNotes() {}

    /** Empty for a stream. */
    public static Optional<String> tableOf(Shape shape) {
        return Optional.ofNullable(shape.table()).map(rows -> "a table by " + rows);
    }

    /** Empty for a step that keeps nothing. */
    public static Optional<String> storeOf(PlannedStep step) {
        List<String> kept = switch (step.role().kind()) {
            case SOURCE_ROWS -> List.of("every row of the source");
            case RUN_ROWS ->
                List.of("every row that it is given, by the row of \""
                        + step.role().root() + "\"'s input that led to it");
            case RECOMPUTED_ROWS -> List.of();
            case SETTLED_ROWS -> List.of("every row that it is given");
            case REKEYED_ROWS -> List.of("every row that it is given, by the sink's key");
            default ->
                Stream.of(
                                step.state().states().keySet().stream()
                                        .filter(name -> !name.equals(PlannedStep.REJECTED)),
                                step.state().timers().isEmpty() ? Stream.<String>empty() : Stream.of("timers"),
                                step.state().batching() == null
                                        ? Stream.<String>empty()
                                        : Stream.of("the events that wait"))
                        .flatMap(names -> names)
                        .toList();
        };
        return kept.isEmpty() ? Optional.empty() : Optional.of(Redaction.apply(String.join(", ", kept)));
    }
}
