package dev.stagecraft.internal.core.events;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.Expression;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A part of a partition key that no pipeline spells. */
public record HostExpression(
        String text, DataType type, Function<Event, @Nullable Object> value, Predicate<Event> lacking)
        implements Expression {
    /** The id of a table's row. */
    public static final Expression ROW_ID =
            new HostExpression("the row", DataType.BYTES, Event::getRowId, event -> false);

    /** For each named input, its own expression. */
    public static Expression byInput(Map<String, Expression> parts, DataType type) {
        return new HostExpression(
                parts.entrySet().stream()
                        .map(part -> part.getKey() + ": " + part.getValue())
                        .collect(joining(" or ")),
                type,
                event -> requireNonNull(parts.get(event.getInputName())).evaluate(event),
                event -> requireNonNull(parts.get(event.getInputName())).readsAbsent(event));
    }

    @Override
    public DataType getType() {
        return type;
    }

    @Override
    public List<String> getAttributes() {
        return List.of();
    }

    @Override
    public @Nullable String asAttribute() {
        return null;
    }

    @Override
    public @Nullable Object evaluate(Event event) {
        return value.apply(event);
    }

    @Override
    public boolean readsAbsent(Event event) {
        return lacking.test(event);
    }

    @Override
    public String toString() {
        return text;
    }
}
