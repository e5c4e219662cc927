package dev.stagecraft.stages.internal;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Every expression reads the input as it came. The output starts as the input, and then {@code rename}, {@code drop},
 * {@code keep} and {@code set} apply, in that order.
 *
 * <p>Deletes are reshaped in the same way. What is computed from a column that a change did not capture is itself absent.
 */
@Stage(
        name = "select",
        description = "Renames, reorders, computes and drops attributes, and sets the key and the time.",
        options = Select.Options.class)
public final class Select implements EventProcessor {
    /**
     * @param rename new names, by old name
     * @param drop attributes to leave out
     * @param keep the only attributes to carry along, in this order, under their new names; {@code []} for none
     * @param set attributes to compute. One that exists is replaced where it stands. A constant is an expression too: {@code "'crm'"}.
     * @param key the new key
     * @param time the new event time, a timestamp. Set it before any shuffle, while each partition still has its order.
     */
    public record Options(
            @Default("{}") Map<String, String> rename,
            @Default("[]") List<String> drop,
            @Nullable List<String> keep,
            @Default("{}") Map<String, Expression> set,
            @Nullable Expression key,
            @Nullable Expression time) {}

    private record Column(AttrSpec attr, Expression value) {}

    private ProcessorContext context;
    private @Nullable Expression time;

    @Override
    public void plan(PlanContext plan) {
        Options options = plan.options(Options.class);
        List<Column> columns = renamed(plan, options.rename());
        Set<Column> dropped = new HashSet<>(find(plan, "drop", columns, options.drop()));
        columns.removeIf(dropped::contains);
        if (options.keep() != null) {
            columns = find(plan, "keep", columns, options.keep());
        }
        set(columns, options.set());
        plan.output(specOf(columns));
        plan.outputsPerEvent(PlanContext.Outputs.AT_MOST_ONE);
        plan.dependsOnlyOn(List.of());
        columns.forEach(column -> plan.compute(column.attr().getName(), column.value()));
        if (options.time() == null) {
            plan.keepsTime();
        } else {
            plan.setsTime(options.time());
        }
        if (options.key() != null) {
            plan.key(options.key());
        }
        if (options.time() != null && options.time().getType().getKind() != DataType.Kind.TIMESTAMP) {
            plan.problem(
                    "time",
                    "expected a timestamp, but " + options.time() + " is "
                            + options.time().getType() + "; convert it with CAST");
        }
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) {
        this.context = context;
        this.time = context.options(Options.class).time();
    }

    @Override
    public Event processEvent(Event event) {
        if (time == null) {
            return context.newEvent().build();
        }
        if (!(Expressions.evaluateCaptured(time, event) instanceof Instant instant)) {
            throw new BadValueException("_time", time + " is null");
        }
        return context.newEvent().time(instant).build();
    }

    private static List<Column> renamed(PlanContext plan, Map<String, String> renames) {
        Map<AttrSpec, String> names = new HashMap<>();
        renames.forEach((old, name) -> Expressions.find(plan, "rename." + old, plan.inputSpec(), old)
                .ifPresent(attr -> names.put(attr, name)));
        Map<String, Long> uses = plan.inputSpec().getAttrs().stream()
                .collect(groupingBy(attr -> names.getOrDefault(attr, attr.getName()), counting()));
        List<Column> columns = new ArrayList<>();
        for (AttrSpec attr : plan.inputSpec().getAttrs()) {
            String name = names.getOrDefault(attr, attr.getName());
            if (names.containsKey(attr) && uses.getOrDefault(name, 0L) > 1) {
                plan.problem(
                        "rename." + attr.getName(),
                        "there is already an attribute \"" + name + "\"; rename that too, or replace it with set");
                continue;
            }
            AttrSpec renamed = attr.isRest() ? AttrSpec.rest(name) : AttrSpec.of(name, attr.getType());
            columns.add(new Column(renamed, Expressions.attribute(plan, attr)));
        }
        return columns;
    }

    /** Each replaces the carried column of its name, matched exactly or else as the only one in another letter case. */
    private static void set(List<Column> columns, Map<String, Expression> values) {
        Map<String, List<Integer>> carried = IntStream.range(0, columns.size())
                .boxed()
                .collect(groupingBy(
                        i -> columns.get(i).attr().getName(),
                        () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
                        toList()));
        values.forEach((name, value) -> {
            Column computed = new Column(AttrSpec.of(name, value.getType()), value);
            List<Integer> alike = carried.getOrDefault(name, List.of());
            alike.stream()
                    .filter(i ->
                            alike.size() == 1 || columns.get(i).attr().getName().equals(name))
                    .findFirst()
                    .ifPresentOrElse(i -> columns.set(i, computed), () -> columns.add(computed));
        });
    }

    private static List<Column> find(PlanContext plan, String option, List<Column> columns, List<String> names) {
        EventSpec spec = specOf(columns);
        return names.stream()
                .flatMap(name -> Expressions.find(plan, option, spec, name).stream())
                .map(attr -> columns.get(spec.indexOf(attr.getName())))
                .collect(toCollection(ArrayList::new));
    }

    private static EventSpec specOf(List<Column> columns) {
        return EventSpec.of(columns.stream().map(Column::attr).toList());
    }
}
