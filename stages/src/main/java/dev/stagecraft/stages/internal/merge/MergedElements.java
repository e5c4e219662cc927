package dev.stagecraft.stages.internal.merge;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.Expressions;
import dev.stagecraft.stages.internal.OrderTerm;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the elements of a merged array from rows, and the values that order them. */
final class MergedElements {
    private final MergeIntoArray.Options options;
    private final DataType type;
    private final List<Expression> parts;
    private final List<OrderTerm> order;
    private final List<Expression> orderValues;
    private final EventSpec rankSpec;

    /** What the element reads apart from the keys: all null in the row of a left join that matched nothing. */
    private final int[] joinedPositions;

    MergedElements(StageContext context) {
        this.options = context.options(MergeIntoArray.Options.class);
        this.type = typeOf(options);
        this.parts = options.value() != null
                ? List.of(options.value())
                : List.copyOf(requireNonNull(options.element()).values());
        this.order = options.orderBy().stream().map(OrderTerm::parse).toList();
        this.orderValues =
                order.stream().map(term -> context.compile(term.subject())).toList();
        // Named by their expressions, so that stored values are never taken for those of another.
        this.rankSpec = EventSpec.of(IntStream.range(0, order.size())
                .mapToObj(i -> AttrSpec.of(
                        order.get(i).subject(), orderValues.get(i).getType().withNullable(true)))
                .toList());
        List<AttrSpec> keys = MergedArray.keysOf(context);
        this.joinedPositions = parts.stream()
                .flatMap(part -> part.getAttributes().stream())
                .filter(name -> !keys.contains(context.inputSpec().getAttr(name)))
                .mapToInt(context.inputSpec()::indexOf)
                .toArray();
    }

    /** Reports what is wrong with the options, and says whether the output can still be told. */
    static boolean check(PlanContext plan, MergeIntoArray.Options options) {
        boolean sound = true;
        for (int i = 0; i < options.keys().size(); i++) {
            sound &= Expressions.find(
                            plan, "keys." + i, plan.inputSpec(), options.keys().get(i))
                    .isPresent();
        }
        for (int i = 0; i < options.orderBy().size(); i++) {
            String option = "orderBy." + i;
            Optional<Expression> value = Expressions.compile(
                    plan, option, OrderTerm.parse(options.orderBy().get(i)).subject());
            value.filter(term -> !OrderTerm.hasOrder(term.getType()))
                    .ifPresent(term -> plan.problem(option, term.getType() + " has no order"));
            sound &= value.isPresent();
        }
        if (options.where() != null) {
            Expressions.requireCondition(plan, "where", options.where());
        }
        return sound;
    }

    static DataType typeOf(MergeIntoArray.Options options) {
        if (options.value() != null) {
            return options.value().getType();
        }
        List<AttrSpec> fields = new ArrayList<>();
        requireNonNull(options.element()).forEach((name, value) -> fields.add(AttrSpec.of(name, value.getType())));
        return DataType.struct(EventSpec.of(fields)).withNullable(false);
    }

    /** Orders what {@link #rankOf} gives. */
    static Comparator<Struct> orderOf(MergeIntoArray.Options options) {
        Comparator<Struct> ranks = Comparator.comparingInt(unordered -> 0);
        for (int i = 0; i < options.orderBy().size(); i++) {
            ranks = ranks.thenComparing(
                    OrderTerm.parse(options.orderBy().get(i)).byColumn(i));
        }
        return ranks;
    }

    DataType rankType() {
        return DataType.struct(rankSpec);
    }

    /** The input attributes that an element, its rank and the condition read. */
    Stream<String> attributes() {
        return Stream.of(parts.stream(), orderValues.stream(), Stream.ofNullable(options.where()))
                .flatMap(expressions -> expressions)
                .flatMap(expression -> expression.getAttributes().stream());
    }

    boolean isWanted(Event row) {
        Expression where = options.where();
        return where == null || Objects.equals(Expressions.evaluateCaptured(where, row), true);
    }

    /** Whether the row may stand for no row at all. */
    boolean looksUnmatched(Event row) {
        for (int position : joinedPositions) {
            if (row.get(position) != null || row.isAbsent(position)) {
                return false;
            }
        }
        return options.where() == null && joinedPositions.length > 0;
    }

    @Nullable
    Object elementOf(Event row) {
        @Nullable Object[] values = Expressions.evaluateCaptured(parts, row);
        return options.value() != null ? values[0] : Struct.of(type.getFields(), values);
    }

    Struct rankOf(Event row) {
        return Struct.of(rankSpec, Expressions.evaluateCaptured(orderValues, row));
    }
}
