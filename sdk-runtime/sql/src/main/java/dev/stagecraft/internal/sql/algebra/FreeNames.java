package dev.stagecraft.internal.sql.algebra;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Gives out names that differ in more than their letter case. */
final class FreeNames {
    private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Integer> uses = new HashMap<>();

    FreeNames(Collection<String> taken) {
        this.taken.addAll(taken);
    }

    boolean isTaken(String name) {
        return taken.contains(name);
    }

    /** An attribute called {@code _time} would hide the event's own. */
    String takeFor(Column column) {
        return take(
                column.name().startsWith("_")
                        ? (column.owner().isEmpty() ? "event" : column.owner()) + column.name()
                        : column.name());
    }

    String take(String wanted) {
        String name = wanted;
        while (!taken.add(name)) {
            name = wanted + "_" + (uses.merge(wanted, 1, Integer::sum) + 1);
        }
        return name;
    }
}
