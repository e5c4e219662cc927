package dev.stagecraft.internal.core.script;

import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads {@code CREATE TABLE ... FORMAT (...)} and {@code WITH name AS (...)}, as Lenses spells them. */
final class LensesStatements {
    private final Script script;
    private final Statement statement;

    LensesStatements(Script script, Statement statement) {
        this.script = script;
        this.statement = statement;
    }

    /** It declares a topic. Each query says whether that is a stream or a table. */
    Command create() {
        statement.expect("TABLE");
        Statement.Name name = statement.name();
        List<Columns.Column> columns = Columns.of(statement, Dialect.LENSES);
        statement.expect("FORMAT");
        List<String> formats = statement.list(() -> Formats.named(statement.value()));
        if (formats.size() != 2) {
            throw statement.problem("expected FORMAT (key format, value format)");
        }
        List<Columns.Column> keys =
                columns.stream().filter(column -> column.name().equals("_key")).toList();
        List<Columns.Column> values = columns.stream()
                .filter(column -> !keys.contains(column))
                .map(column ->
                        column.name().equals("_value") && column.path().size() > 1 ? Columns.inner(column) : column)
                .toList();
        Map<String, Object> options = new LinkedHashMap<>(Map.of("topic", name.text()));
        options.put("format", formats.get(1));
        if (!values.isEmpty()) {
            options.put("spec", Columns.specOf(values).toString());
        }
        options.put("keyFormat", formats.get(0));
        if (!keys.isEmpty() && Formats.holdsAnyType(formats.get(0))) {
            options.put("keyType", Columns.typeOf(keys));
        }
        options.put("tombstones", "drop");
        Map<String, Object> newTopic = new LinkedHashMap<>();
        if (statement.take("PROPERTIES")) {
            statement.list(() -> property(newTopic));
        }
        List<String> names =
                columns.stream().map(column -> String.join(".", column.path())).toList();
        ScriptInput input = new ScriptInput("kafka", options, names, List.of(), null, newTopic, name.location());
        String id = script.claim(name.text(), false, name.location());
        script.steps.declared.put(id, new ScriptSteps.Declared(id, input, Dialect.LENSES));
        return new Command.Create(input);
    }

    private Node.Scalar property(Map<String, Object> newTopic) {
        Statement.Name name = statement.name();
        statement.expect("=");
        Node.Scalar value = statement.value();
        switch (name.text().toLowerCase(Locale.ROOT)) {
            case "partitions" -> newTopic.put("partitions", value);
            case "replication" -> newTopic.put("replicationFactor", value);
            case "compacted" ->
                newTopic.put(
                        "config",
                        Map.of("cleanup.policy", value.text().equalsIgnoreCase("true") ? "compact" : "delete"));
            default ->
                throw ProblemsException.at(
                        name.location(), "expected partitions, replication or compacted, found " + name.text());
        }
        return value;
    }

    Command define() {
        statement.expect("WITH");
        Statement.Name name = statement.name();
        statement.expect("AS", "(");
        Query query = script.query(statement, 1);
        statement.expect(")");
        String id = script.claim(name.text(), false, name.location());
        script.steps.derived.put(id, new ScriptSteps.Derived(id, List.of(query), script.steps.formatsOf(query)));
        return new Command.None();
    }
}
