package dev.stagecraft.internal.sql.binding;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a query stands within the whole.
 *
 * @param alias what the names of its steps are made from
 * @param definitions of {@code WITH}, by their names in lower case
 * @param outer the query in whose expression it stands, however far in
 * @param correlation null unless it is that subquery itself
 */
record Surroundings(
        QueryBinder queries,
        String alias,
        Map<String, Definition> definitions,
        @Nullable Scope outer,
        @Nullable Correlation correlation) {
    /** For a query within this one that cannot read an outer row. */
    Surroundings inner(String innerAlias) {
        return new Surroundings(queries, innerAlias, definitions, outer, null);
    }

    Surroundings with(String name, Definition definition) {
        Map<String, Definition> more = new HashMap<>(definitions);
        more.put(name.toLowerCase(Locale.ROOT), definition);
        return new Surroundings(queries, alias, more, outer, correlation);
    }
}
