package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects what a stage declares about tables. */
final class TableUse {
    /** Null for a stage that knows nothing of them. */
    TableRole.@Nullable Kind kind;

    PlanContext.@Nullable Outputs outputs;
    /** All that the outputs follow from, beside what the host computes; null if the stage does not say. */
    @Nullable
    List<Expression> dependencies;

    List<String> rowInputs = List.of();
    List<String> rowKey = List.of();

    /** What a sink tells rows apart by. */
    List<Expression> sinkKey = List.of();
}
