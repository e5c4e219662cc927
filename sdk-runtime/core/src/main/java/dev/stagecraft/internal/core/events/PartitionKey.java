package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.internal.values.ArrayStruct;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a step's state belongs to, and its events are shuffled by. */
public final class PartitionKey implements OutputKey {
    private final List<Expression> parts;
    private final List<KeyExpression> expressions;
    private final EventSpec spec;
    private final boolean[] required;
    private final boolean isStruct;

    /**
     * Lays a key out.
     *
     * @param names one for each part, all different
     * @param messageKeys the expressions that equal the key of a source's message
     */
    public PartitionKey(List<Expression> parts, List<String> names, InputView view, Set<KeyExpression> messageKeys) {
        this.parts = List.copyOf(parts);
        this.expressions = parts.stream().map(view::keyExpressionOf).toList();
        this.spec = EventSpec.of(IntStream.range(0, parts.size())
                .mapToObj(i -> AttrSpec.of(names.get(i), parts.get(i).getType().withNullable(true)))
                .toList());
        this.isStruct = parts.size() > 1;
        this.required = new boolean[parts.size()];
        for (int i = 0; i < required.length; i++) {
            required[i] = messageKeys.contains(expressions.get(i));
        }
    }

    private PartitionKey(PartitionKey plain) {
        this.parts = plain.parts;
        this.expressions = plain.expressions;
        this.spec = plain.spec;
        this.required = plain.required;
        this.isStruct = parts.size() != 1 || parts.get(0).getType().isNullable();
    }

    /** As the key of a table's rows, which is a struct wherever it could otherwise be null. */
    public PartitionKey neverNull() {
        return new PartitionKey(this);
    }

    public List<KeyExpression> expressions() {
        return expressions;
    }

    @Override
    public List<KeyExpression> expressions(InputView view) {
        return expressions;
    }

    /** The parts as text, as a layout stores them. */
    public List<String> texts() {
        return expressions.stream().map(KeyExpression::toString).toList();
    }

    /** The names and types of the parts. */
    public EventSpec spec() {
        return spec;
    }

    /** The type of {@link #valueOf}. With no parts there is no value, and any type serves. */
    public DataType type() {
        return isStruct
                ? DataType.struct(spec)
                : parts.isEmpty() ? DataType.STRING : spec.getAttr(0).getType();
    }

    /** The parts' values for an event as the stage sees it. */
    public @Nullable Object[] partsOf(RuntimeEvent event) {
        @Nullable Object[] values = new Object[parts.size()];
        for (int i = 0; i < values.length; i++) {
            Expression part = parts.get(i);
            if (part.readsAbsent(event)) {
                throw new BadValueException("the step works by " + part + ", which the "
                        + (event.isDelete()
                                ? "delete does not hold; work by _key, or add deletes: drop to the step"
                                : "change did not capture"));
            }
            values[i] = part.evaluate(event);
            // Producers spread messages without a key over all partitions, so no instance would see them all.
            if (values[i] == null && required[i]) {
                throw new BadValueException("the step keeps state by the event's key, and this event has none");
            }
        }
        return values;
    }

    public @Nullable Object valueOf(@Nullable Object[] values) {
        return isStruct ? new ArrayStruct(spec, values) : values.length == 0 ? null : values[0];
    }

    @Override
    public MessageKey keyOf(RuntimeEvent event) {
        return MessageKey.of(valueOf(partsOf(event)));
    }
}
