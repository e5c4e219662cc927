package dev.stagecraft.internal.core.pipeline;

import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code steps:}.
 *
 * @param type the name of its source or stage
 * @param from each step or {@code step.output} that it reads; none for a source
 * @param inputNames one for each of {@code from}, or none
 * @param node the whole entry, for the places of its parts
 */
public record StepDefinition(
        String id,
        String type,
        List<String> from,
        List<String> inputNames,
        Node with,
        @Nullable Node map,
        ErrorPolicy onError,
        @Nullable DeleteHandling deletes,
        ShuffleChoice shuffle,
        Node node) {
    public boolean isSource() {
        return from.isEmpty();
    }

    /** Whether the file gives the id, so that it stays the same when other steps come and go. */
    public boolean hasOwnId() {
        return node.flatten().containsKey("id");
    }

    /** A further part of this step, which sees all that the part before it gives. */
    public StepDefinition part(String name) {
        return new StepDefinition(
                id + "." + name,
                type,
                from,
                List.of(),
                with,
                null,
                onError,
                DeleteHandling.DELIVER,
                ShuffleChoice.AUTO,
                node);
    }

    public Location typeLocation() {
        return node.locate(isSource() ? "source" : "stage");
    }

    /** Where an option stands, or else the step. */
    public Location locate(String option) {
        return option.isEmpty() ? typeLocation() : with.locate(option);
    }
}
