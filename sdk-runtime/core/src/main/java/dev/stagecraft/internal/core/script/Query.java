package dev.stagecraft.internal.core.script;

import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A query of a script.
 *
 * @param reads the ids of what it names, the first of its {@code FROM} first
 * @param readsATable whether Lenses' {@code SELECT TABLE} says what the first of them is
 */
public record Query(Node.Scalar text, Dialect dialect, List<String> reads, boolean readsATable) {
    /** One that the script does not spell out. */
    public static Query of(String text, Dialect dialect, List<String> reads, Location location) {
        return new Query(new Node.Scalar(text, false, location), dialect, reads, false);
    }

    Map<String, Object> step(String id) {
        Map<String, Object> step = new LinkedHashMap<>(Map.of("id", id));
        if (dialect != Dialect.STAGECRAFT) {
            step.put("dialect", OptionScalars.choiceOf(dialect.name()));
        }
        step.put("sql", text);
        return step;
    }
}
