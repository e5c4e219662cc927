package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AggregateFunction;
import dev.stagecraft.api.Aggregator;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plugin's aggregate function. Its total is kept beside the number of values, so that one of no values is null. */
final class PluginFold implements Fold {
    private final AggregateFunction function;
    private final Aggregator declared;
    private final Converter toArgument;
    private final EventSpec kept;

    PluginFold(AggregateFunction function, Expression argument, StageContext context) {
        this.function = function;
        this.declared = requireNonNull(function.getClass().getAnnotation(Aggregator.class));
        this.toArgument = context.converter(DataType.parse(declared.argument()));
        this.kept = EventSpec.of(
                List.of(AttrSpec.of("count", DataType.LONG), AttrSpec.of("total", DataType.parse(declared.total()))));
        if (context instanceof PlanContext plan
                && !plan.canConvert(argument.getType(), DataType.parse(declared.argument()))) {
            throw new ConfigurationException(declared.name() + " takes " + declared.argument() + ", but " + argument
                    + " is " + argument.getType());
        }
    }

    boolean alwaysRemoves() {
        return declared.alwaysRemoves();
    }

    @Override
    public DataType storedType() {
        return DataType.struct(kept);
    }

    @Override
    public DataType resultType() {
        return DataType.parse(declared.result().isEmpty() ? declared.total() : declared.result())
                .withNullable(true);
    }

    @Override
    public Object add(@Nullable Object before, Object value) {
        Struct old = (Struct) before;
        return Struct.of(
                kept,
                old == null ? 1L : countOf(old) + 1,
                function.add(old == null ? null : old.get(1), argumentOf(value)));
    }

    @Override
    public @Nullable Object remove(Object before, Object value) {
        Struct old = (Struct) before;
        if (countOf(old) == 1) {
            return null;
        }
        Object total = function.remove(requireNonNull(old.get(1)), argumentOf(value));
        if (total == null && alwaysRemoves()) {
            throw new ConfigurationException(
                    "the function " + declared.name() + " declares alwaysRemoves, and did not take a value back");
        }
        return total == null ? null : Struct.of(kept, countOf(old) - 1, total);
    }

    @Override
    public @Nullable Object result(@Nullable Object before) {
        return before instanceof Struct old ? function.result(requireNonNull(old.get(1))) : null;
    }

    private Object argumentOf(Object value) {
        return requireNonNull(toArgument.convert(value));
    }

    private static long countOf(Struct kept) {
        return requireNonNull(kept.getLong("count"));
    }
}
