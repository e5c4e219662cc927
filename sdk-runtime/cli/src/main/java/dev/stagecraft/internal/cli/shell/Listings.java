package dev.stagecraft.internal.cli.shell;

import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.connections.Causes;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.TableShape;
import dev.stagecraft.internal.core.script.Query;
import dev.stagecraft.internal.core.script.ScriptInput;
import dev.stagecraft.internal.core.script.Statement;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.YamlWriter;
import dev.stagecraft.internal.sql.steps.Step;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers {@code SHOW} and {@code DESCRIBE}. */
record Listings(Scope scope, RowPrinter.Form form) {
    private static final Logger LOG = LoggerFactory.getLogger(Listings.class);

    void showTopics(Location location) {
        list("topic", scope.topics(location));
    }

    /** Only a plan tells a table from a stream, so a name that no query could read is left out. */
    void showNames(boolean areTables, Location location) {
        List<String> names = new ArrayList<>();
        for (String name : scope.names()) {
            try {
                if ((shapeOf(name, location).table() != null) == areTables) {
                    names.add(name);
                }
            } catch (ProblemsException e) {
                if (e.isOutage()) {
                    throw e;
                }
                LOG.warn("Leaving out {}, which no query can read: {}", name, Causes.firstLine(e));
            }
        }
        list("name", names);
    }

    void describe(Statement.Name name, boolean isFile) {
        if (isFile || !scope.has(name.text())) {
            ScriptInput draft = scope.draft(name.text(), isFile, name.location());
            draft.options().computeIfPresent("path", (option, absolute) -> name.text());
            System.out.print(YamlWriter.write(Node.of(List.of(draft.step(Step.idFor(name.text()))), name.location())));
            return;
        }
        Shape shape = shapeOf(name.text(), name.location());
        TableShape table = shape.table();
        Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        keys.addAll(scope.script().keyColumnsOf(name.text()));
        keys.addAll(table == null ? List.of() : table.attributes());
        RowPrinter printer = new RowPrinter(form, List.of("column", "type", "key"));
        shape.spec().getAttrs().forEach(attribute -> {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            row.put("column", attribute.getName());
            row.put("type", attribute.getType().toString());
            row.put("key", keys.contains(attribute.getName()));
            printer.print(row);
        });
        printer.end();
    }

    private Shape shapeOf(String name, Location location) {
        Query all = Query.of(
                "SELECT * FROM " + Names.backticked(name), Dialect.STAGECRAFT, List.of(Step.idFor(name)), location);
        return QueryRun.shapeOf(Scope.QUERY, scope.plan(all));
    }

    private void list(String what, List<String> names) {
        RowPrinter printer = new RowPrinter(form, List.of(what));
        names.forEach(name -> printer.print(new HashMap<>(Map.of(what, name))));
        printer.end();
    }
}
