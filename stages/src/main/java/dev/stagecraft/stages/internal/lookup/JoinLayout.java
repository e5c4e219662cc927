package dev.stagecraft.stages.internal.lookup;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.OrderTerm;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A lookup's options, resolved against its table's columns.
 *
 * @param added the columns that the output gains
 * @param matched the columns to match, each with its expression
 * @param rowSpec the columns to read: those that are added first, then any others that matching or ordering needs
 */
record JoinLayout(
        List<AttrSpec> added,
        List<AttrSpec> outputAttrs,
        Map<AttrSpec, Expression> matched,
        EventSpec rowSpec,
        Comparator<Struct> order) {

    private static final Set<DataType.Kind> NUMBERS = EnumSet.of(
            DataType.Kind.INT, DataType.Kind.LONG, DataType.Kind.FLOAT, DataType.Kind.DOUBLE, DataType.Kind.DECIMAL);

    /** The layout, or null after each problem has gone to {@code problems} with its option. */
    static @Nullable JoinLayout of(
            Lookup.Options options, Columns table, EventSpec input, BiConsumer<String, String> problems) {
        return new Resolver(options, table, input, problems).resolve();
    }

    EventSpec keySpec() {
        return EventSpec.of(List.copyOf(matched.keySet()));
    }

    private static final class Resolver {
        private final Lookup.Options options;
        private final Columns table;
        private final Set<String> inputNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        private final EventSpec columns;
        private final BiConsumer<String, String> problems;
        private boolean failed;

        Resolver(Lookup.Options options, Columns table, EventSpec input, BiConsumer<String, String> problems) {
            this.options = options;
            this.table = table;
            this.columns = table.spec();
            input.getAttrs().forEach(attr -> inputNames.add(attr.getName()));
            this.problems = problems;
        }

        @Nullable
        JoinLayout resolve() {
            Map<AttrSpec, Expression> matched = matched();
            List<String> names = options.columns() != null
                    ? options.columns()
                    : table.spec().getAttrs().stream()
                            .map(AttrSpec::getName)
                            .filter(name -> matched.keySet().stream()
                                    .noneMatch(key -> key.getName().equals(name)))
                            .toList();
            List<AttrSpec> added = names.stream()
                    .flatMap(name -> column("columns", name).stream())
                    .distinct()
                    .toList();
            Map<AttrSpec, OrderTerm> ordering = ordering();
            List<AttrSpec> outputAttrs =
                    failed ? List.of() : added.stream().map(this::outputAttr).toList();
            if (failed) {
                return null;
            }
            EventSpec rowSpec = EventSpec.of(Stream.of(added, matched.keySet(), ordering.keySet())
                    .flatMap(Collection::stream)
                    .distinct()
                    .toList());
            Comparator<Struct> order = ordering.entrySet().stream()
                    .map(column -> column.getValue()
                            .byColumn(rowSpec.indexOf(column.getKey().getName())))
                    .reduce(Comparator.comparingInt(unordered -> 0), Comparator::thenComparing);
            return new JoinLayout(added, outputAttrs, matched, rowSpec, order);
        }

        private Map<AttrSpec, Expression> matched() {
            Map<AttrSpec, Expression> matched = new LinkedHashMap<>();
            options.match()
                    .forEach((name, value) -> column("match." + name, name).ifPresent(column -> {
                        if (!canBeEqual(column.getType(), value.getType())) {
                            report(
                                    "match." + name,
                                    "the column is %s, but %s is %s; convert it with CAST"
                                            .formatted(column.getType(), value, value.getType()));
                        }
                        if (matched.put(column, value) != null) {
                            report("match." + name, "the column is matched twice");
                        }
                    }));
            return matched;
        }

        /** Structs with other fields would convert, and then match nothing. */
        private static boolean canBeEqual(DataType left, DataType right) {
            if (left.getKind() != DataType.Kind.STRUCT || right.getKind() != DataType.Kind.STRUCT) {
                return left.getKind() == right.getKind()
                        || (NUMBERS.contains(left.getKind()) && NUMBERS.contains(right.getKind()));
            }
            List<AttrSpec> others = right.getFields().getAttrs();
            return left.getFields().getNoAttrs() == others.size()
                    && left.getFields().getAttrs().stream()
                            .allMatch(field -> others.stream()
                                    .anyMatch(other -> other.getName().equalsIgnoreCase(field.getName())
                                            && canBeEqual(field.getType(), other.getType())));
        }

        private Map<AttrSpec, OrderTerm> ordering() {
            Map<AttrSpec, OrderTerm> ordering = new LinkedHashMap<>();
            options.orderBy().stream()
                    .map(OrderTerm::parse)
                    .forEach(term -> column("orderBy", term.subject()).ifPresent(column -> {
                        if (!OrderTerm.hasOrder(column.getType())) {
                            report("orderBy", column + " has no order");
                        }
                        ordering.putIfAbsent(column, term);
                    }));
            return ordering;
        }

        /** Names that differ only in letter case clash too: later steps ignore case, and would take the wrong one. */
        private AttrSpec outputAttr(AttrSpec column) {
            String name = requireNonNullElse(options.prefix(), "") + column.getName();
            if (inputNames.contains(name)) {
                report(
                        "columns",
                        "the input already has an attribute \"" + name
                                + "\"; leave the column out with \"columns\", or give a \"prefix\"");
            }
            return AttrSpec.of(name, column.getType());
        }

        private Optional<AttrSpec> column(String option, String name) {
            try {
                AttrSpec column = columns.getAttr(columns.resolve(name));
                table.obstacleTo(column.getName()).ifPresent(obstacle -> report(option, obstacle));
                return Optional.of(
                        AttrSpec.of(column.getName(), column.getType().withNullable(true)));
            } catch (ConfigurationException e) {
                report(option, e.getMessage() + "\nthe columns are: " + columns);
                return Optional.empty();
            }
        }

        private void report(String option, String message) {
            failed = true;
            problems.accept(option, message);
        }
    }
}
