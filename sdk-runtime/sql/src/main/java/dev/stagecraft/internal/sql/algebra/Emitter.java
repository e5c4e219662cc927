package dev.stagecraft.internal.sql.algebra;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Input;
import dev.stagecraft.internal.sql.steps.Catalog;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Relation;
import dev.stagecraft.internal.sql.steps.Step;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the steps of one query. Two that would do the same work are one. */
public final class Emitter {
    private static final int MOST_STEPS = 500;
    private static final int LONGEST_NAME = 40;

    final boolean addsText;

    private final String queryId;
    private final Catalog catalog;
    private final FreeNames ids;
    private final Map<String, Step> steps = new LinkedHashMap<>();
    private final Map<String, String> fingerprints = new HashMap<>();
    private final Map<String, Relation> byWork = new HashMap<>();

    /** What a step does, without its name. */
    public record Work(String stage, List<Relation> from, List<String> inputNames, Map<String, Object> options) {
        static Work of(String stage, Relation from, Map<String, Object> options) {
            return new Work(stage, List.of(from), List.of(), options);
        }

        private List<String> edges() {
            return from.stream().map(Relation::edge).toList();
        }
    }

    /** @param addsText whether {@code +} also joins text */
    public Emitter(String queryId, Catalog catalog, boolean addsText) {
        this.addsText = addsText;
        this.queryId = queryId;
        this.catalog = catalog;
        this.ids = new FreeNames(List.of());
    }

    /** Adds the steps that give some fields of rows, and nothing else, to a stage. */
    public Relation give(Rows rows, List<Field> fields, String name, int position) {
        Output output = emit(rows, fields, null);
        return add(name, "select", output.relation(), output.selecting(fields), position);
    }

    /**
     * Adds the steps that give the query's result.
     *
     * @param key null to leave the events' keys as they are
     */
    public Relation finish(Rows rows, List<Field> fields, @Nullable Column key) {
        Output output = emit(rows, fields, key);
        Map<String, Object> options = output.selecting(fields);
        if (key != null) {
            options.put("key", output.text(Expr.of(key, 1)));
            options.remove("key", "_key");
        } else if (rows.kind() == Input.Kind.STREAM
                && output.relation().keyType().getKind() == DataType.Kind.STRUCT
                && hasWindows()) {
            // A sink would take a struct's fields for a primary key, and each window's results would replace the
            // last's.
            options.put("key", "TO_JSON(_key)");
        }
        return plan(queryId, Work.of("select", output.relation(), options), 1);
    }

    /** Those that lead to the result. */
    public List<Step> steps() {
        List<Step> all = List.copyOf(steps.values());
        Set<String> used = new HashSet<>(Set.of(queryId));
        for (int i = all.size() - 1; i >= 0; i--) {
            if (used.contains(all.get(i).id())) {
                all.get(i).from().forEach(edge -> used.add(stepOf(edge)));
            }
        }
        return all.stream().filter(step -> used.contains(step.id())).toList();
    }

    private boolean hasWindows() {
        return steps.values().stream()
                .anyMatch(step -> !Collections.disjoint(step.options().keySet(), Set.of("window", "months", "gap")));
    }

    private Output emit(Rows rows, List<Field> fields, @Nullable Column key) {
        Expr stray = rows.stray();
        if (stray != null) {
            throw new QueryException(
                    stray.position(),
                    "a subquery cannot read the outer row's " + stray
                            + " here; move the condition to the subquery's WHERE");
        }
        Set<Column> needed = Stream.concat(fields.stream().map(Field::column), Stream.ofNullable(key))
                .collect(toCollection(LinkedHashSet::new));
        rows.announce(needed);
        return rows.emit(needed, this);
    }

    Relation add(String name, String stage, Relation from, Map<String, Object> options, int position) {
        return add(name, Work.of(stage, from, options), position);
    }

    public Relation add(String name, Work work, int position) {
        String text = List.of(work.stage, work.edges(), work.inputNames, canonical(work.options, false))
                .toString();
        Relation done = byWork.get(text);
        if (done == null) {
            done = addAnew(name, work, position);
            byWork.put(text, done);
        }
        return done;
    }

    /** For work that must have an edge of its own. */
    Relation addAnew(String name, Work work, int position) {
        String plain = name.replaceAll("[^A-Za-z0-9_-]", "_").replaceFirst("-$", "");
        String id = queryId + Step.SEPARATOR + ids.take(plain.substring(0, Math.min(plain.length(), LONGEST_NAME)));
        return plan(id, work, position);
    }

    private Relation plan(String id, Work work, int position) {
        if (steps.size() == MOST_STEPS) {
            throw new QueryException(
                    position, "the query needs more than " + MOST_STEPS + " steps; split it into several");
        }
        List<String> upstream = work.edges().stream()
                .map(edge -> fingerprints.getOrDefault(stepOf(edge), stepOf(edge))
                        + edge.substring(stepOf(edge).length()))
                .toList();
        String fingerprint = UUID.nameUUIDFromBytes(
                        List.of(work.stage, upstream, work.inputNames, canonical(work.options, true))
                                .toString()
                                .getBytes(UTF_8))
                .toString();
        long tables = work.from.stream()
                .filter(input -> input.kind() == Input.Kind.TABLE)
                .count();
        Step step = new Step(
                id,
                work.stage,
                work.edges(),
                work.inputNames,
                work.options,
                position,
                tables == work.from.size() ? null : fingerprint,
                tables == 0 || !work.stage.equals("join"));
        steps.put(id, step);
        fingerprints.put(id, fingerprint);
        return catalog.plan(step);
    }

    /** Text that is the same only for the same options. */
    private static String canonical(Object value, boolean inAnyOrder) {
        if (value instanceof Step.Placed placed) {
            return canonical(placed.value(), inAnyOrder);
        }
        if (value instanceof Map<?, ?> map) {
            Stream<String> entries = map.entrySet().stream()
                    .map(entry -> canonical(entry.getKey(), false) + canonical(entry.getValue(), inAnyOrder));
            return (inAnyOrder ? entries.sorted() : entries).collect(joining("", "{", "}"));
        }
        return value instanceof List<?> list
                ? list.stream().map(item -> canonical(item, inAnyOrder)).collect(joining("", "[", "]"))
                : value.toString().length() + ":" + value;
    }

    private static String stepOf(String edge) {
        return edge.split("\\.", 2)[0];
    }

    /** @throws QueryException at the part of the query that is ill-typed */
    DataType typeOf(Expr overAttributes, EventSpec input, DataType keyType) {
        StringBuilder text = new StringBuilder();
        NavigableMap<Integer, Integer> positions = new TreeMap<>();
        overAttributes.write(text, positions);
        try {
            return catalog.typeOf(text.toString(), input, keyType);
        } catch (ConfigurationException e) {
            int length = text.codePointCount(0, text.length());
            throw QueryException.of(
                    e,
                    character -> positions
                            .floorEntry(text.offsetByCodePoints(0, Math.max(0, Math.min(character - 1, length))))
                            .getValue());
        }
    }
}
