package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.AggregateFunction;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.Expressions;
import dev.stagecraft.stages.internal.OrderTerm;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate. It takes a <em>sample</em> of each event that passes its filter: the value, and the terms of its order. What it
 * keeps in its group's totals is null until it has had one.
 */
abstract class Measure {
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*");
    private static final List<String> BUILT_IN =
            List.of("count", "sum", "min", "max", "avg", "first", "last", "array_agg");

    /** What is done with its totals, beside adding to them. */
    enum Use {
        STREAM,
        /** They are parts of windows, which are merged, and may be taken out again whole. */
        PARTS,
        /** Any one value may be taken back. */
        TABLE
    }

    final AggregateCall call;
    final EventSpec sampleSpec;

    private final String text;

    Measure(AggregateCall call) {
        this.call = call;
        this.text = textOf(call);
        List<AttrSpec> fields = new ArrayList<>(List.of(AttrSpec.of(
                "value",
                call.getArgument() == null
                        ? DataType.BOOLEAN
                        : call.getArgument().getType())));
        call.getOrderBy()
                .forEach(order -> fields.add(AttrSpec.of(
                        "term " + fields.size(), OrderTerm.checked(order).term().getType())));
        this.sampleSpec = Expressions.allNullable(fields);
    }

    /** @throws ConfigurationException if there is no such aggregate */
    static Measure of(AggregateCall call, Use use, StageContext context) {
        boolean takesBack = use != Use.STREAM;
        String name = call.getName();
        Expression argument = call.getArgument();
        AggregateFunction plugin = call.getFunction();
        if (plugin == null && !BUILT_IN.contains(name)) {
            throw new ConfigurationException("expected one call of " + String.join(", ", BUILT_IN)
                    + " or a plugin's aggregate, found " + name + "\ncompute more from it in a later select");
        }
        if (argument == null && !name.equals("count")) {
            throw new ConfigurationException("only count takes *");
        }
        boolean picksByOrder = name.equals("first") || name.equals("last");
        if (name.equals("array_agg")
                || (picksByOrder && (takesBack || !call.getOrderBy().isEmpty()))
                || (takesBack && (name.equals("min") || name.equals("max")))) {
            return new OrderedMeasure(call, use == Use.TABLE || name.equals("array_agg") ? OrderedMeasure.ALL : 1);
        }
        if (!call.getOrderBy().isEmpty() || (picksByOrder && call.isDistinct())) {
            throw new ConfigurationException(
                    picksByOrder ? name + " takes no DISTINCT" : "only first, last and array_agg take an ORDER BY");
        }
        if (plugin != null) {
            PluginFold fold = new PluginFold(plugin, requireNonNull(argument), context);
            return new FoldedMeasure(call, fold, use == Use.PARTS || (takesBack && !fold.alwaysRemoves()));
        }
        Fold fold =
                new BuiltInFold(BuiltInFold.Function.valueOf(name.toUpperCase(Locale.ROOT)), argument, textOf(call));
        return new FoldedMeasure(
                call,
                takesBack && !name.equals("count")
                        ? new ExactSum(name.equals("avg"), fold.resultType(), textOf(call))
                        : fold,
                false);
    }

    /** What names its state, so that renaming an aggregate keeps it, and changing one is noticed. */
    static String textOf(AggregateCall call) {
        String order = call.getOrderBy().stream()
                .map(term -> spellingOf(term.term()) + (term.descending() ? " DESC" : ""))
                .collect(joining(", "));
        return call.getName() + "(" + (call.isDistinct() ? "DISTINCT " : "")
                + (call.getArgument() == null ? "*" : spellingOf(call.getArgument()))
                + (order.isEmpty() ? "" : " ORDER BY " + order) + ")"
                + (call.getFilter() == null ? "" : " FILTER (WHERE " + call.getFilter() + ")");
    }

    /** An odd name keeps its backticks, or {@code `a-b`} would share its total with {@code a-b}. */
    static String spellingOf(Expression argument) {
        String attribute = argument.asAttribute();
        return attribute != null && PLAIN_NAME.matcher(attribute).matches() ? attribute : argument.toString();
    }

    /** Null for an event that does not count. Only an array holds nulls. */
    final @Nullable Struct sampleOf(Event event) {
        if (call.getFilter() != null && !Objects.equals(Expressions.evaluateCaptured(call.getFilter(), event), true)) {
            return null;
        }
        Object value =
                call.getArgument() == null ? (Object) true : Expressions.evaluateCaptured(call.getArgument(), event);
        if (value == null && !call.getName().equals("array_agg")) {
            return null;
        }
        @Nullable Object[] fields = new Object[sampleSpec.getNoAttrs()];
        Arrays.setAll(
                fields,
                i -> i == 0
                        ? value
                        : Expressions.evaluateCaptured(
                                call.getOrderBy().get(i - 1).term(), event));
        return Struct.of(sampleSpec, fields);
    }

    abstract DataType storedType();

    abstract DataType resultType();

    /** Null if it keeps nothing beside its total. */
    abstract @Nullable ValueBag values();

    /** @param row what breaks ties; null to go by arrival */
    abstract @Nullable Object add(@Nullable Object kept, Struct sample, byte @Nullable [] row, Instant window);

    abstract @Nullable Object remove(Object kept, Struct sample, byte[] row, Instant window);

    abstract @Nullable Object merge(@Nullable Object kept, Instant window, Object part, Instant partId, int sign);

    abstract @Nullable Object result(@Nullable Object kept, Instant window);

    @Override
    public final String toString() {
        return text;
    }
}
