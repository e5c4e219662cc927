package dev.stagecraft.internal.sql.algebra;

import dev.stagecraft.api.DataType;
import dev.stagecraft.internal.sql.steps.QueryException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code UNNEST}: a row for each element of an array, or each entry of a map. */
public final class Unnesting extends Rows {
    /**
     * All but its input.
     *
     * @param key null for an array
     * @param keepsEmpty whether a row without elements is given once, with nulls
     */
    public record Elements(
            Expr of, Column element, @Nullable Column key, Column ordinal, boolean keepsEmpty) {}

    private final Rows input;
    private final Elements elements;

    public Unnesting(Rows input, Elements elements) {
        super(List.of(input));
        requireNoChanges(input, "UNNEST", elements.of.position());
        this.input = input;
        this.elements = elements;
    }

    @Override
    Stream<Column> findColumns() {
        return Stream.concat(
                input.columns().stream(),
                Stream.concat(Stream.of(elements.element, elements.ordinal), Stream.ofNullable(elements.key)));
    }

    @Override
    Stream<Expr> expressions(Predicate<Column> isNeeded) {
        return Stream.of(elements.of);
    }

    @Override
    @Nullable
    Rows absorb(Expr condition) {
        return input.covers(condition) ? new Unnesting(input.where(condition), elements) : null;
    }

    @Override
    public boolean mayDropAll() {
        return true;
    }

    @Override
    Output emit(Set<Column> needed, Emitter steps) {
        int position = elements.of.position();
        Set<Column> read = neededOf(input, needed);
        Output rows = input.emit(read, steps).only(read, Set.of(), "before-" + elements.element.owner(), position);
        FreeNames names = new FreeNames(rows.attributes());
        Map<Column, Expr> added = new HashMap<>();
        Map<String, Object> options = new LinkedHashMap<>(Map.of("path", rows.text(elements.of)));
        options.put("keepOriginal", true);
        options.put("join", elements.keepsEmpty ? "left" : "inner");
        BiConsumer<String, Column> give = (option, column) -> {
            String name = names.takeFor(column);
            options.put(option, name);
            added.put(column, Expr.attribute(name));
        };
        give.accept("into", elements.element);
        if (elements.key != null) {
            if (rows.typeOf(elements.of).getKind() == DataType.Kind.ARRAY) {
                throw new QueryException(
                        position, "an array gives one column; read a struct's fields from that, as in item.price");
            }
            give.accept("entryKey", elements.key);
        } else if (rows.typeOf(elements.of).getKind() == DataType.Kind.MAP) {
            throw new QueryException(
                    position, "a map gives two columns; name them, as in UNNEST(m) AS entry(key, value)");
        }
        if (needed.contains(elements.ordinal)) {
            give.accept("position", elements.ordinal);
            added.computeIfPresent(
                    elements.ordinal, (column, from0) -> Expr.of(Expr.Form.SUM, "CAST(? AS long) + 1", from0));
        }
        return rows.with(added)
                .on(steps.add("unnest-" + elements.element.owner(), "explode", rows.relation(), options, position));
    }
}
