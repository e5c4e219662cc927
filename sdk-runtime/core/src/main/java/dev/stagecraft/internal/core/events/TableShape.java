package dev.stagecraft.internal.core.events;

import dev.stagecraft.internal.core.partitioning.KeyExpression;
import java.util.List;

/**
 * What the planner knows about the rows of a table.
 *
 * @param attributes those that hold the row key; none where they are dropped
 * @param inEventKey whether each event's key is still the row key
 * @param proven false after a stage that may have given several rows for one, which then share their key
 * @param isOneRow whether it can have no second, as totals without groups
 */
public record TableShape(List<String> attributes, boolean inEventKey, boolean proven, boolean isOneRow) {
    public TableShape(List<String> attributes, boolean inEventKey, boolean proven) {
        this(attributes, inEventKey, proven, false);
    }

    /** Whether no two rows agree on all of these. */
    public boolean isUniqueBy(List<KeyExpression> key) {
        return proven
                && (isOneRow
                        || (inEventKey && key.contains(KeyExpression.EVENT_KEY))
                        || (!attributes.isEmpty()
                                && attributes.stream()
                                        .map(KeyExpression.Attribute::new)
                                        .allMatch(key::contains)));
    }

    /** Whether no change of a row can give any of these another value. */
    public boolean fixes(List<KeyExpression> key) {
        return proven
                && key.stream()
                        .allMatch(part -> part instanceof KeyExpression.Attribute attribute
                                ? attributes.contains(attribute.name())
                                : inEventKey && part.equals(KeyExpression.EVENT_KEY));
    }

    @Override
    public String toString() {
        return attributes.isEmpty()
                ? inEventKey ? "_key" : "a key that no attribute holds"
                : String.join(", ", attributes);
    }
}
