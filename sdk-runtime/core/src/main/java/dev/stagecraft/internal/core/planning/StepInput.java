package dev.stagecraft.internal.core.planning;

import dev.stagecraft.internal.core.events.InputView;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.plugins.StageClass;
import org.jspecify.annotations.Nullable;

/**
 * A stage with its input and options: all that is known of a step before its stage has planned.
 *
 * @param options null for a stage that declares none
 * @param readsTablesFirst whether it has streams and tables as inputs, and the host reads the tables ahead
 */
public record StepInput(
        StepDefinition definition,
        StageClass stage,
        Shape upstream,
        InputView view,
        @Nullable Record options,
        boolean readsTablesFirst) {}
