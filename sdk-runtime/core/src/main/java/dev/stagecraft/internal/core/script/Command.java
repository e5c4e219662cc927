package dev.stagecraft.internal.core.script;

import dev.stagecraft.internal.core.yaml.Node;
import java.util.List;

/** What a statement asks for beyond adding to a pipeline. Only the shell does these. */
public sealed interface Command {
    /** A declaration, or a setting. */
    record None() implements Command {}

    /** A query that writes a topic once the script runs as a pipeline. */
    record Writes(String topic) implements Command {}

    /** A declaration that also makes its topic. */
    record Create(ScriptInput topic) implements Command {}

    record Select(Query query) implements Command {}

    record Describe(Statement.Name name, boolean isFile) implements Command {}

    record ShowTopics() implements Command {}

    /** @param areTables false for streams */
    record ShowNames(boolean areTables) implements Command {}

    /**
     * @param columns none for all, in their order
     * @param rows of expressions
     */
    record Insert(ScriptInput topic, List<Statement.Name> columns, List<List<Node.Scalar>> rows) implements Command {}
}
