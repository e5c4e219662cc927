package dev.stagecraft.internal.core.script;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.sql.algebra.Expr;
import dev.stagecraft.internal.sql.steps.Step;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads {@code INSERT INTO}, of a query or of values. */
final class Insertion {
    private final Script script;
    private final Statement statement;
    private final Statement.Name target;

    Insertion(Script script, Statement statement) {
        this.script = script;
        this.statement = statement;
        this.target = statement.name();
    }

    Command read() {
        List<Statement.Name> columns = statement.isAt("(") ? statement.list(statement::name) : List.of();
        if (statement.take("VALUES")) {
            return values(columns);
        }
        if (!columns.isEmpty()) {
            throw statement.problem("expected VALUES; a query's columns go by their names, so give those with AS");
        }
        UnaryOperator<Formats> stored = stored();
        Query query = script.query(statement, 0);
        String id = Step.idFor(target.text());
        ScriptSteps.Derived result = script.steps.derived.get(id);
        if (result != null) {
            if (script.steps.sinks.stream().noneMatch(sink -> sink.from().equals(result.id()))) {
                throw ProblemsException.at(
                        target.location(), "\"" + target.text() + "\" is a query of WITH, and no topic");
            }
            result.queries().add(query);
            return new Command.Writes(target.text());
        }
        ScriptInput declared = script.defines(target.text())
                ? requireNonNull(script.steps.declared.get(id)).input()
                : null;
        if (declared == null && script.dialect() == Dialect.KSQL) {
            throw ProblemsException.at(
                    target.location(),
                    Names.unknown("stream", target.text(), script.names())
                            + "\ndeclare it before, or write CREATE STREAM ... AS SELECT");
        }
        // As in Lenses, a new key takes the format of its type.
        Formats formats = stored.apply(
                declared == null ? script.steps.formatsOf(query).withKey(Formats.PLAIN) : Formats.declaredBy(declared));
        String topic = declared == null ? target.text() : declared.option("topic");
        String own = Stream.iterate(1, n -> n + 1)
                .map(n -> "to-" + id + (n == 1 ? "" : "-" + n))
                .filter(free -> !script.steps.has(free))
                .findFirst()
                .orElseThrow();
        script.steps.derived.put(own, new ScriptSteps.Derived(own, List.of(query), formats));
        Map<String, Object> newTopic =
                new LinkedHashMap<>(declared == null || declared.newTopic() == null ? Map.of() : declared.newTopic());
        newTopic.putAll(script.settings.newTopic(topic));
        List<String> valueColumns = declared == null
                ? List.of()
                : declared.columns().stream()
                        .filter(name -> !declared.keyColumns().contains(name))
                        .toList();
        return write(
                script,
                own,
                topic,
                formats,
                valueColumns,
                newTopic.isEmpty() ? Map.of() : Map.of("newTopic", newTopic),
                target.location());
    }

    /** Lenses' {@code STORE [KEY | VALUE] AS format}. */
    private UnaryOperator<Formats> stored() {
        boolean isThere = statement.take("STORE");
        String key = statement.take("KEY", "AS") ? Formats.named(statement.value()) : null;
        String value = isThere && (statement.take("VALUE", "AS") || statement.take("AS"))
                ? Formats.named(statement.value())
                : null;
        if (isThere == (key == null && value == null)) {
            throw statement.unexpected("STORE KEY AS, STORE VALUE AS, or a query");
        }
        return formats -> formats.withKey(requireNonNullElse(key, formats.key()))
                .withValue(requireNonNullElse(value, formats.value()));
    }

    private Command values(List<Statement.Name> columns) {
        List<List<Node.Scalar>> rows = new ArrayList<>();
        do {
            rows.add(statement.list(statement::untilComma));
        } while (statement.take(","));
        ScriptSteps.Declared topic =
                script.steps.declared.get(script.resolve(target.text(), false, false, target.location()));
        if (topic == null) {
            throw ProblemsException.at(
                    target.location(),
                    "a query writes " + target.text() + "; insert into its topic, or into what it reads");
        }
        Formats.declaredBy(topic.input());
        return new Command.Insert(topic.input(), columns, rows);
    }

    /**
     * Adds the sink of a query's result.
     *
     * @param valueColumns those that the topic is declared with; none for all that the query gives
     */
    static Command write(
            Script script,
            String from,
            Object topic,
            Formats formats,
            List<String> valueColumns,
            Map<String, Object> more,
            Location location) {
        Map<String, Object> options = new LinkedHashMap<>(Map.of("topic", topic));
        options.put("format", formats.value());
        if (!formats.key().isEmpty()) {
            options.put("keyFormat", formats.key());
        }
        options.putAll(more);
        Query value = null;
        if (script.dialect() == Dialect.KSQL) {
            // Any other format holds one column, which write-kafka checks.
            String format = Map.of("json", "JSON", "text", "KAFKA").getOrDefault(formats.value(), "AVRO");
            String columns = valueColumns.isEmpty()
                    ? "*"
                    : valueColumns.stream().map(Names::backticked).collect(joining(", "));
            value = Query.of(
                    "SELECT AS " + format + " " + columns + " FROM " + Expr.quote(from),
                    Dialect.KSQL,
                    List.of(),
                    location);
        }
        script.steps.sinks.add(new ScriptSteps.Sink(from, ScriptInput.textOf(topic), value, options, location));
        return new Command.Writes(ScriptInput.textOf(topic));
    }
}
