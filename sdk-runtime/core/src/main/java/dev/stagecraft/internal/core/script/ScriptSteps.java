package dev.stagecraft.internal.core.script;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that a script has defined and the topics that it writes, which it puts in order as steps. */
final class ScriptSteps {
    /** @param queries several if others are inserted into it */
    record Derived(String id, List<Query> queries, Formats formats) {}

    /** @param value what of the rows is a message's value, as a query; null for all */
    record Sink(String from, String topic, @Nullable Query value, Map<String, Object> options, Location location) {}

    /** @param dialect that of its view */
    record Declared(String id, ScriptInput input, Dialect dialect) {}

    final Map<String, Declared> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    final Map<String, Derived> derived = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    final List<Sink> sinks = new ArrayList<>();

    boolean has(String id) {
        return declared.containsKey(id) || derived.containsKey(id);
    }

    List<String> ids() {
        return Stream.concat(declared.keySet().stream(), derived.keySet().stream())
                .toList();
    }

    Formats formatsOf(Query query) {
        String first = query.reads().isEmpty() ? "" : query.reads().get(0);
        Declared input = declared.get(first);
        Derived result = derived.get(first);
        return input != null ? Formats.of(input.input) : result != null ? result.formats : Formats.DEFAULT;
    }

    /** All that leads to a sink. */
    List<Node> ofPipeline() {
        Order order = new Order(true);
        sinks.forEach(order::add);
        return order.steps;
    }

    /** All that leads to one more query, which is the last. */
    List<Node> leadingTo(String id, Query query) {
        Order order = new Order(false);
        order.add(id, query);
        return order.steps;
    }

    private final class Order {
        private final boolean writes;
        private final List<Node> steps = new ArrayList<>();
        private final Set<String> done = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        private final Set<String> begun = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        private final Set<Sink> written = new HashSet<>();

        /** By topic: who reads it, and whether as a table. */
        private final Map<String, String> readers = new HashMap<>();

        private final Map<String, Boolean> areTables = new HashMap<>();

        Order(boolean writes) {
            this.writes = writes;
        }

        void add(Sink sink) {
            if (!written.add(sink)) {
                return;
            }
            read(sink.from, false, sink.location);
            String from = sink.from;
            if (sink.value != null) {
                from = sink.from + "-value";
                steps.add(Node.of(sink.value.step(from), sink.location));
            }
            Map<String, Object> step = new LinkedHashMap<>(Map.of("id", sink.from + "-write"));
            step.put("from", from);
            step.put("stage", "write-kafka");
            step.put("with", sink.options);
            steps.add(Node.of(step, sink.location));
        }

        void add(String id, Query query) {
            Location location = query.text().location();
            query.reads()
                    .forEach(name -> read(
                            name,
                            query.readsATable() && name.equals(query.reads().get(0)),
                            location));
            steps.add(Node.of(query.step(id), location));
        }

        private void read(String name, boolean asTable, Location location) {
            Declared input = declared.get(name);
            Derived result = derived.get(name);
            if (input != null) {
                add(input, asTable, location);
            } else if (result != null && !done.contains(name)) {
                if (!begun.add(name)) {
                    throw ProblemsException.at(
                            location,
                            name + " would be made from itself; declare a stream on its topic, and insert into that");
                }
                add(result);
                done.add(name);
            }
        }

        private void add(Derived result) {
            Query first = result.queries.get(0);
            if (result.queries.size() == 1) {
                add(result.id, first);
                return;
            }
            List<String> parts = new ArrayList<>();
            for (Query query : result.queries) {
                parts.add(result.id + "-" + (parts.size() + 1));
                add(parts.get(parts.size() - 1), query);
            }
            String union = parts.stream()
                    .map(part -> "SELECT * FROM " + Expr.quote(part))
                    .collect(joining(" UNION ALL "));
            add(
                    result.id,
                    Query.of(union, first.dialect(), List.of(), first.text().location()));
        }

        private void add(Declared given, boolean asTable, Location location) {
            ScriptInput input = given.input;
            String topic = input.option("topic");
            if (given.dialect == Dialect.LENSES && areTables.computeIfAbsent(given.id, unused -> asTable) != asTable) {
                throw ProblemsException.at(
                        location,
                        "the topic " + topic
                                + " is read as a stream and as a table, and a pipeline reads it once; read FROM changes(name) of the table");
            }
            // Its writers come first, so that its schema is known. One that reads it cannot.
            sinks.stream()
                    .filter(sink ->
                            writes && sink.topic.equals(topic) && !isMadeFrom(sink.from, given.id, new HashSet<>()))
                    .toList()
                    .forEach(this::add);
            if (!done.add(given.id)) {
                return;
            }
            String other = topic.isEmpty() ? null : readers.put(topic, given.id);
            if (other != null) {
                throw ProblemsException.at(
                        input.location(),
                        other + " reads the topic " + topic
                                + " too, and a pipeline reads it once; make one from the other with AS SELECT");
            }
            String source = input.view() == null ? given.id : given.id + "-source";
            Map<String, Object> step = input.step(source);
            if (asTable && given.dialect == Dialect.LENSES) {
                Map<String, Object> options = new LinkedHashMap<>(input.options());
                options.put("as", "table");
                options.remove("tombstones");
                step.put("with", options);
            }
            steps.add(Node.of(step, input.location()));
            if (input.view() != null) {
                add(
                        given.id,
                        Query.of(
                                input.view().replace("%s", Expr.quote(source)),
                                given.dialect,
                                List.of(),
                                input.location()));
            }
        }

        private boolean isMadeFrom(String name, String input, Set<String> seen) {
            Derived result = derived.get(name);
            Declared topic = declared.get(name);
            Stream<String> earlier = result != null
                    ? result.queries.stream().flatMap(query -> query.reads().stream())
                    : sinks.stream()
                            .filter(sink -> topic != null && sink.topic.equals(topic.input.option("topic")))
                            .map(Sink::from);
            return name.equalsIgnoreCase(input)
                    || (seen.add(name) && earlier.toList().stream().anyMatch(read -> isMadeFrom(read, input, seen)));
        }
    }
}
