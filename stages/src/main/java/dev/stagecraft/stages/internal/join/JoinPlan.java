package dev.stagecraft.stages.internal.join;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.Expressions;
import dev.stagecraft.stages.internal.OrderTerm;
import dev.stagecraft.stages.internal.tables.TableRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a join's options and inputs come to. */
final class JoinPlan {
    static final String LEFT = "left";
    static final String RIGHT = "right";

    final Join.Options options;
    final JoinSide left;
    final JoinSide right;
    final boolean givesTable;
    final boolean joinsStreams;

    /** The side of which each row gives at most one, and lends it its key; null where rows are pairs. */
    final @Nullable JoinSide anchor;

    /** The positions of the right's attributes that are added, and what they are called then. */
    final List<Integer> picked;

    final EventSpec added;
    final EventSpec pairKey;

    final EventSpec pair;

    private final @Nullable Function<Struct, @Nullable Object> where;

    JoinPlan(StageContext context) {
        this.options = context.options(Join.Options.class);
        Input leftInput = context.input(LEFT);
        Input rightInput = context.input(RIGHT);
        Join.Type type = options.kind();
        this.givesTable = leftInput.kind() == Input.Kind.TABLE;
        this.joinsStreams = !givesTable && rightInput.kind() != Input.Kind.TABLE;
        this.left = new JoinSide(
                LEFT,
                leftInput,
                keyOf(leftInput, options.on().keySet()),
                List.of(),
                type == Join.Type.LEFT || type == Join.Type.FULL);
        this.right = new JoinSide(
                RIGHT,
                rightInput,
                keyOf(rightInput, options.on().values()),
                WrongOption.in(
                        "orderBy",
                        () -> options.orderBy().stream()
                                .map(term -> OrderTerm.parse(term).over(rightInput))
                                .toList()),
                type == Join.Type.RIGHT || type == Join.Type.FULL);
        checkKinds();
        boolean leftGivesOne = options.into() != null || type.filters() || (right.isUnique() && !right.isOuter);
        this.anchor = leftGivesOne ? left : left.isUnique() && !left.isOuter ? right : null;
        this.picked =
                type.filters() ? List.of() : WrongOption.in(options.value() == null ? "columns" : "value", this::pick);
        this.added = EventSpec.of(picked.stream()
                .map(rightInput.spec()::getAttr)
                .map(attr -> attr.isRest() ? attr : AttrSpec.of(addedNameOf(attr.getName()), attr.getType()))
                .toList());
        this.pairKey = both(side -> side.input.keyType().withNullable(true));
        this.pair = both(side -> DataType.struct(side.input.spec()));
        String condition = options.where();
        this.where = condition == null ? null : conditionOf(context, condition);
    }

    private Function<Struct, @Nullable Object> conditionOf(StageContext context, String condition) {
        try {
            return Expressions.condition(context, condition, pair);
        } catch (ConfigurationException e) {
            throw new WrongOption("where", e.getMessage() + "\nit reads attributes as left.NAME and right.NAME");
        }
    }

    private static List<Expression> keyOf(Input input, Collection<String> parts) {
        try {
            return parts.stream().map(input::compile).toList();
        } catch (ConfigurationException e) {
            throw new WrongOption(
                    "on",
                    e.getMessage()
                            + "\nwrite each pair as LEFT: RIGHT, without the inputs' names, such as customer_id: id");
        }
    }

    private EventSpec both(Function<JoinSide, DataType> typeOf) {
        return EventSpec.of(Stream.of(left, right)
                .map(side -> AttrSpec.of(side.name, typeOf.apply(side)))
                .toList());
    }

    private void checkKinds() {
        for (JoinSide side : List.of(left, right)) {
            if (side.input.kind() == Input.Kind.CHANGES) {
                throw new ConfigurationException(
                        "the input \"" + side.name
                                + "\" is a stream of changes, whose updates and deletes would leave their earlier matches behind; read its source with as: table");
            }
        }
        if (givesTable && right.input.kind() != Input.Kind.TABLE) {
            throw new ConfigurationException(
                    "the input \"right\" must be a table; read its source with as: table, or swap the inputs");
        }
        if (joinsStreams != (options.hasRange() || options.keepAll())) {
            throw new ConfigurationException(
                    joinsStreams
                            ? "two streams are joined within a range of time, such as within: 15m; or keep every event for ever with keepAll: true; or read the right's source with as: table"
                            : "only two streams are joined within a range of time, as a table's rows do not expire");
        }
        if (options.keepAll()
                && (options.into() != null
                        || (options.kind() != Join.Type.INNER && options.kind() != Join.Type.SEMI))) {
            throw new WrongOption(
                    "keepAll",
                    "without a range, it is never known that no more matches will come; give one, or choose inner or semi");
        }
        if (!givesTable && !joinsStreams && right.isOuter) {
            throw new WrongOption(
                    "type",
                    "a stream keeps no rows that a right row could be said not to match; choose inner, left, semi or anti");
        }
    }

    private List<Integer> pick() {
        EventSpec spec = right.input.spec();
        if (options.value() != null) {
            return List.of(spec.resolve(options.value()));
        }
        if (options.columns() != null) {
            return options.columns().stream().map(spec::resolve).distinct().toList();
        }
        if (options.into() == null && spec.getAttrs().stream().anyMatch(AttrSpec::isRest)) {
            throw new ConfigurationException(
                    "the right's undeclared fields could not be told from the left's attributes; list the columns to add, or nest them with \"into\"");
        }
        return IntStream.range(0, spec.getNoAttrs())
                .filter(i -> options.into() != null
                        || !repeatsTheLeft(spec.getAttr(i).getName()))
                .boxed()
                .toList();
    }

    private boolean repeatsTheLeft(String name) {
        return !right.isOuter
                && options.prefix() == null
                && IntStream.range(0, left.key.size())
                        .anyMatch(i -> name.equals(left.key.get(i).asAttribute())
                                && name.equals(right.key.get(i).asAttribute()));
    }

    private String addedNameOf(String name) {
        return requireNonNullElse(options.prefix(), "") + name;
    }

    void declare(PlanContext plan) {
        plan.output(outputSpec());
        WrongOption.in("on", () -> {
            Stream.of(left, right).forEach(side -> plan.partitionBy(side.name, side.key));
            return plan;
        });
        if (options.on().isEmpty() && !(left.isUnique() && right.isUnique())) {
            plan.warning("on", "no equality ties its inputs, so all their rows meet in one partition, each with each");
        }
        if (givesTable) {
            plan.keyType(anchor == null ? DataType.struct(pairKey) : anchor.input.keyType());
            plan.givesTable(anchor == null ? List.of(LEFT, RIGHT) : List.of(anchor.name), rowKey());
        } else {
            plan.keyType(left.input.keyType());
            plan.readsChanges();
        }
    }

    private EventSpec outputSpec() {
        List<AttrSpec> attrs = new ArrayList<>(nullableIf(right.isOuter, left.input.spec()));
        String into = options.into();
        DataType element = options.value() == null
                ? DataType.struct(added).withNullable(false)
                : added.getAttr(0).getType();
        DataType nested = nestsOne() && left.isOuter ? element.withNullable(true) : element;
        List<AttrSpec> more = into == null
                ? nullableIf(left.isOuter, added)
                : List.of(AttrSpec.of(
                        into, nestsOne() ? nested : DataType.array(nested).withNullable(false)));
        for (AttrSpec attr : more) {
            if (attrs.stream().anyMatch(other -> other.getName().equalsIgnoreCase(attr.getName()))) {
                throw new WrongOption(
                        into == null ? "" : "into",
                        "the left already has an attribute \"" + attr.getName() + "\"; "
                                + (into == null
                                        ? "give a \"prefix\", or choose among the right's with \"columns\""
                                        : "choose another name"));
            }
        }
        attrs.addAll(more);
        return EventSpec.of(attrs);
    }

    private static List<AttrSpec> nullableIf(boolean mayBeMissing, EventSpec spec) {
        return spec.getAttrs().stream()
                .map(attr -> mayBeMissing && !attr.isRest()
                        ? AttrSpec.of(attr.getName(), attr.getType().withNullable(true))
                        : attr)
                .toList();
    }

    /** None unless the output holds all of it, in every row. */
    private List<String> rowKey() {
        List<String> ofLeft = left.input.rowKey();
        List<String> ofRight = right.input.rowKey();
        if (left.equals(anchor)) {
            return ofLeft;
        }
        boolean isHeld = !ofRight.isEmpty()
                && ofRight.stream()
                        .allMatch(name -> picked.contains(right.input.spec().indexOf(name))
                                || (repeatsTheLeft(name) && !left.isOuter))
                && (anchor != null || !(ofLeft.isEmpty() || left.isOuter || right.isOuter));
        return isHeld
                ? Stream.concat(
                                anchor == null ? ofLeft.stream() : Stream.empty(),
                                ofRight.stream().map(this::addedNameOf))
                        .distinct()
                        .toList()
                : List.of();
    }

    boolean nestsOne() {
        return options.as() == Join.Nesting.STRUCT || options.as() == Join.Nesting.ONLY;
    }

    boolean hasCondition() {
        return where != null;
    }

    /** @throws BadValueException if the condition has no value for these two */
    boolean holdsFor(TableRow leftRow, TableRow rightRow) {
        return where == null || Objects.equals(where.apply(Struct.of(pair, leftRow.values(), rightRow.values())), true);
    }

    JoinSide otherThan(JoinSide side) {
        return side.equals(left) ? right : left;
    }
}
