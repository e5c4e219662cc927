package dev.stagecraft.internal.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.graph.Graph;
import dev.stagecraft.internal.cli.support.LocalPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StepSheetTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT c.name, o.total FROM customers c JOIN orders o ON o.customer = c.id WHERE o.total > 1",
                "SELECT customer, SUM(total) AS spent FROM orders WHERE total > 1 GROUP BY customer",
                "SELECT id FROM customers UNION ALL SELECT customer FROM orders",
                "SELECT * FROM orders WHERE total > 1 ORDER BY total LIMIT 3"
            })
    void queryOnTablesFoldsWithTheStepsThatKeepItsRows(String sql) throws IOException {
        Files.writeString(folder.resolve("in.jsonl"), "");
        try (LocalPipeline pipeline = new LocalPipeline(folder, """
                steps:
                  - {id: customers, source: file, with: {path: in.jsonl, spec: "id:int, name:string", as: table, primaryKey: id}}
                  - {id: orders, source: file, with: {path: in.jsonl, spec: "id:int, customer:int, total:int", as: table, primaryKey: id}}
                  - {id: first, sql: "%s"}
                  - {id: second, sql: "SELECT COUNT(*) + 1 AS more FROM first"}
                  - {id: show, stage: print}
                """.formatted(sql))) {
            Graph graph = Graph.of(pipeline.plan());
            Map<String, StepSheet> sheets = StepSheet.of(pipeline.plan(), graph);

            assertThat(graph.folded("").steps())
                    .map(Graph.Step::name)
                    .containsExactly("customers", "orders", "customers.rows", "orders.rows", "first", "second", "show");
            assertThat(graph.folded("").links())
                    .map(link -> link.from() + " " + link.to())
                    .contains("orders.rows sql:first", "sql:first sql:second", "sql:second show");
            assertThat(sheets.get("sql:first").outline()).containsEntry("sql", sql);
            assertThat(sheets.get("sql:second").inputs())
                    .isEqualTo(sheets.get("sql:first").outputs());
            assertThat(graph.steps())
                    .filteredOn(step -> step.type().equals("recomputed rows"))
                    .isNotEmpty()
                    .allSatisfy(step -> assertThat(
                                    sheets.get(step.id()).outline().get("specs").toString())
                            .contains("nothing"));
        }
    }
}
