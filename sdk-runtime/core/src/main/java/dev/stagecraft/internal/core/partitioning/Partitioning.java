package dev.stagecraft.internal.core.partitioning;

import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * How the events on an edge are spread over partitions.
 *
 * @param parts the partition key's parts. Each lists the expressions that still equal it here: after a rename of
 *     {@code id} to {@code key}, that is {@code {key}}, and once the attribute is dropped, none.
 * @param bySourceKey whether the partition key is that of the source's messages, with no shuffle since
 */
public record Partitioning(List<Set<KeyExpression>> parts, boolean bySourceKey) {
    /** As a topic's producers partition it. */
    public static final Partitioning BY_MESSAGE_KEY = new Partitioning(List.of(Set.of(KeyExpression.EVENT_KEY)), true);

    /** By something that no expression gives. */
    public static Partitioning unknown(boolean bySourceKey) {
        return new Partitioning(List.of(Set.of()), bySourceKey);
    }

    /** As after a shuffle by these expressions. */
    public static Partitioning by(List<KeyExpression> key) {
        return new Partitioning(key.stream().map(Set::of).toList(), false);
    }

    /** That of several edges of one chain, read together: only what holds for all of them. */
    public static Partitioning common(List<Partitioning> edges) {
        boolean bySourceKey = edges.stream().anyMatch(Partitioning::bySourceKey);
        List<Set<KeyExpression>> first = edges.get(0).parts;
        if (edges.stream().anyMatch(edge -> edge.parts.size() != first.size())) {
            return unknown(bySourceKey);
        }
        return new Partitioning(
                IntStream.range(0, first.size())
                        .mapToObj(i -> first.get(i).stream()
                                .filter(expression -> edges.stream()
                                        .allMatch(edge -> edge.parts.get(i).contains(expression)))
                                .collect(toSet()))
                        .toList(),
                bySourceKey);
    }

    /** Whether events that agree on these expressions are already in one partition. */
    public boolean keepsTogether(Collection<KeyExpression> key) {
        return parts.stream().noneMatch(part -> Collections.disjoint(part, key));
    }

    /** Every expression that equals some part. */
    public Set<KeyExpression> expressions() {
        return parts.stream().flatMap(Set::stream).collect(toSet());
    }

    /** @param step gives, for the expressions of a step's input, those of its output that equal one of them */
    public Partitioning after(UnaryOperator<Set<KeyExpression>> step) {
        return new Partitioning(parts.stream().map(step).toList(), bySourceKey);
    }
}
