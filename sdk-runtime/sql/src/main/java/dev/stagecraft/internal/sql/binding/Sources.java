package dev.stagecraft.internal.sql.binding;

import dev.stagecraft.api.Input;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.sql.algebra.Scan;
import dev.stagecraft.internal.sql.steps.Catalog;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.steps.Relation;
import dev.stagecraft.internal.sql.steps.Step;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a name in {@code FROM} stands for. */
final class Sources {
    private Sources() {}

    static Selection read(String name, String alias, Surroundings around, int position) {
        Definition definition = definitionOf(name, around);
        return definition != null
                ? definition.read(alias)
                : scan(step(name, around, position), alias, around, position);
    }

    static @Nullable Definition definitionOf(String name, Surroundings around) {
        return around.definitions().get(name.toLowerCase(Locale.ROOT));
    }

    static Relation step(String name, Surroundings around, int position) {
        Catalog catalog = around.queries().catalog;
        if (catalog.steps().stream().noneMatch(name::equalsIgnoreCase)
                && catalog.steps().stream().anyMatch(Step.idFor(name)::equalsIgnoreCase)) {
            return QueryException.at(
                    position, () -> catalog.relation(Names.resolve("step", Step.idFor(name), catalog.steps())));
        }
        String step = name.split("\\.", 2)[0];
        if (catalog.steps().stream().noneMatch(step::equalsIgnoreCase)) {
            List<String> known = Stream.concat(
                            catalog.steps().stream().filter(id -> !id.contains(Step.SEPARATOR)),
                            around.definitions().keySet().stream().sorted())
                    .toList();
            throw new QueryException(
                    position,
                    Names.unknown("earlier step", step, known) + "\nit can read: " + String.join(", ", known));
        }
        return QueryException.at(
                position,
                () -> catalog.relation(Names.resolve("step", step, catalog.steps()) + name.substring(step.length())));
    }

    static Selection scan(Relation relation, String alias, Surroundings around, int position) {
        Scan scan = new Scan(
                relation,
                alias,
                relation.kind() == Input.Kind.STREAM && around.queries().catalog.readsLateEvents());
        return new Selection(scan, scan.fields(position));
    }
}
