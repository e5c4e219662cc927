package dev.stagecraft.internal.core.pipeline;

import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code steps:}.
 *
 * @param type the name of its source or stage
 * @param from each step or {@code step.output} that it reads; none for a source
 * @param inputNames one for each of {@code from}, or none
 * @param node the whole entry, for the places of its parts
 * @param partOf null unless a query has become this step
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
        Node node,
        @Nullable PartOfQuery partOf) {
    /** The key of a step that is a query, and its {@link #type}. Planning replaces it with the steps that it becomes. */
    public static final String SQL = "sql";

    /**
     * @param meaning changes when what the step keeps of a stream would be computed in another way; null if it keeps nothing such
     * @param storesEvents false if that concerns only its shuffle
     */
    public record PartOfQuery(String query, @Nullable String meaning, boolean storesEvents) {}

    public boolean isSource() {
        return from.isEmpty() && query() == null;
    }

    /** Null unless the step is one. */
    public Node.@Nullable Scalar query() {
        Node.Entry entry = node instanceof Node.Mapping keys ? keys.entries().get(SQL) : null;
        return entry != null && entry.value() instanceof Node.Scalar text && !text.isNull() ? text : null;
    }

    /** The id of the query that has become this step; empty if none has. */
    public Optional<String> queryId() {
        return Optional.ofNullable(partOf).map(PartOfQuery::query);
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
                node,
                partOf);
    }

    public Location typeLocation() {
        return node.locate(isSource() ? "source" : query() != null ? SQL : "stage");
    }

    /** Where an option stands, or else the step. */
    public Location locate(String option) {
        return option.isEmpty() ? typeLocation() : with.locate(option);
    }
}
