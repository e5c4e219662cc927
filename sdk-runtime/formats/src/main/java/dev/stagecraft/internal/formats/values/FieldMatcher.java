package dev.stagecraft.internal.formats.values;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.Absent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Matches the names in data to declared fields: exactly, then by alias, then ignoring case. It is thread-safe. */
public final class FieldMatcher {
    /** Stands in an array of values for a field that the data lacks. */
    public enum Missing {
        VALUE
    }

    private static final int MOST_REMEMBERED = 4096;
    private static final int LONGEST_REMEMBERED = 200;

    private final List<String> names;
    private final Map<String, Integer> exact = new HashMap<>();
    private final Map<String, Match> byAlias = new HashMap<>();
    private final Map<String, Match> ignoringCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Match> remembered = new ConcurrentHashMap<>();
    private volatile @Nullable Layout lastLayout;

    /** For fields with these names, of which those that the predicate accepts can be matched. */
    private FieldMatcher(List<String> names, IntPredicate matchable) {
        this.names = List.copyOf(names);
        IntStream.range(0, names.size()).filter(matchable).forEach(field -> {
            exact.put(names.get(field), field);
            ignoringCase.merge(names.get(field), new Match(Closeness.CASE, field, -1), Match::rivalledBy);
        });
    }

    /** For a spec's attributes, at their positions. Nothing matches the one that holds undeclared fields. */
    public static FieldMatcher of(EventSpec spec) {
        return new FieldMatcher(
                Attributes.names(spec), field -> !spec.getAttr(field).isRest());
    }

    public static FieldMatcher of(List<String> names, IntFunction<Set<String>> aliasesOf) {
        FieldMatcher matcher = new FieldMatcher(names, field -> true);
        for (int field = 0; field < names.size(); field++) {
            for (String alias : aliasesOf.apply(field)) {
                matcher.byAlias.merge(alias, new Match(Closeness.ALIAS, field, -1), Match::rivalledBy);
            }
        }
        return matcher;
    }

    /** The field of exactly this name, or -1. */
    public int exactly(String name) {
        return exact.getOrDefault(name, -1);
    }

    /** Whether a name could mean some field. */
    public boolean knows(String name) {
        return fieldOf(name) >= 0;
    }

    /** The field that a name comes closest to, or -1. */
    public int fieldOf(String name) {
        return match(name).field();
    }

    /**
     * For each field, the position of the given name that feeds it, or -1.
     *
     * @throws BadValueException if a match is ambiguous
     */
    public int[] sourcesAmong(List<String> given) {
        int[] sources = new int[names.size()];
        Arrays.fill(sources, -1);
        boolean allExact = true;
        for (int i = 0; i < given.size(); i++) {
            int field = exactly(given.get(i));
            if (field < 0) {
                allExact = false;
            } else if (sources[field] >= 0) {
                throw new BadValueException(given.get(i), "the name appears twice");
            } else {
                sources[field] = i;
            }
        }
        if (!allExact) {
            matchLoosely(given, sources, Closeness.ALIAS);
            matchLoosely(given, sources, Closeness.CASE);
        }
        return sources;
    }

    /** The values of a map or struct in the fields' order, with {@link Missing} in the gaps. The others go to extras. */
    public @Nullable Object[] arrange(Object object, Containers.FieldVisitor<RuntimeException> extras) {
        if (object instanceof Struct struct) {
            Layout layout = layoutOf(struct.getSpec());
            if (!layout.spreads) {
                return pick(layout, index -> Containers.valueAt(struct, index), extras);
            }
        }
        List<String> given = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        Containers.forEachField(object, (name, value) -> {
            given.add(name);
            values.add(value);
        });
        return pick(new Layout(null, given, sourcesAmong(given), false), values::get, extras);
    }

    /** Whether a struct's attributes feed the fields one to one, in their order. */
    public boolean matchesInOrder(EventSpec given) {
        return layoutOf(given).inOrder;
    }

    /** The positions of the given names that feed no field. */
    public static int[] unused(int[] sources, int given) {
        boolean[] used = new boolean[given];
        int count = given;
        for (int source : sources) {
            if (source >= 0) {
                used[source] = true;
                count--;
            }
        }
        return count == 0
                ? new int[0]
                : IntStream.range(0, given).filter(i -> !used[i]).toArray();
    }

    /** Whether a struct's undeclared fields count one by one. They stay together if a field has their holder's name. */
    public boolean spreads(EventSpec given) {
        int rest = Containers.restOf(given);
        return rest >= 0 && !knows(given.getAttr(rest).getName());
    }

    private Layout layoutOf(EventSpec spec) {
        Layout layout = lastLayout;
        if (layout == null || !spec.equals(layout.spec)) {
            List<String> given = Attributes.names(spec);
            layout = new Layout(spec, given, sourcesAmong(given), spreads(spec));
            lastLayout = layout;
        }
        return layout;
    }

    private static @Nullable Object[] pick(
            Layout layout, ValueSource given, Containers.FieldVisitor<RuntimeException> extras) {
        @Nullable Object[] values = new Object[layout.sources.length];
        for (int field = 0; field < values.length; field++) {
            int source = layout.sources[field];
            values[field] = source < 0 ? Missing.VALUE : given.get(source);
        }
        for (int extra : layout.extras) {
            Object value = given.get(extra);
            if (!(value instanceof Absent)) {
                extras.visit(layout.given.get(extra), value);
            }
        }
        return values;
    }

    private void matchLoosely(List<String> given, int[] sources, Closeness closeness) {
        for (int i = 0; i < given.size(); i++) {
            String name = given.get(i);
            Match match = match(name);
            if (match.closeness() != closeness) {
                continue;
            }
            if (match.rival() >= 0) {
                throw new BadValueException(
                        name,
                        "the name could mean \"%s\" or \"%s\"; spell it exactly"
                                .formatted(names.get(match.field()), names.get(match.rival())));
            }
            int earlier = sources[match.field()];
            if (earlier < 0) {
                sources[match.field()] = i;
            } else if (match(given.get(earlier)).closeness() == closeness) {
                throw new BadValueException(
                        names.get(match.field()),
                        "both \"%s\" and \"%s\" match this field".formatted(given.get(earlier), name));
            }
        }
    }

    private Match match(String name) {
        Match match = remembered.get(name);
        if (match == null) {
            match = exact.containsKey(name)
                    ? new Match(Closeness.EXACT, exactly(name), -1)
                    : byAlias.getOrDefault(name, ignoringCase.getOrDefault(name, Match.NONE));
            if (remembered.size() < MOST_REMEMBERED && name.length() <= LONGEST_REMEMBERED) {
                remembered.put(name, match);
            }
        }
        return match;
    }

    private enum Closeness {
        EXACT,
        ALIAS,
        CASE,
        NONE
    }

    private record Match(Closeness closeness, int field, int rival) {
        static final Match NONE = new Match(Closeness.NONE, -1, -1);

        Match rivalledBy(Match other) {
            return new Match(closeness, field, other.field);
        }
    }

    private interface ValueSource {
        @Nullable
        Object get(int index);
    }

    /** Which of some given names feeds each field. */
    private static final class Layout {
        final @Nullable EventSpec spec;
        final List<String> given;
        final int[] sources;
        final int[] extras;
        final boolean spreads;
        final boolean inOrder;

        Layout(@Nullable EventSpec spec, List<String> given, int[] sources, boolean spreads) {
            this.spec = spec;
            this.given = given;
            this.sources = sources;
            this.extras = unused(sources, given.size());
            this.spreads = spreads;
            this.inOrder = spec != null
                    && !spreads
                    && extras.length == 0
                    && IntStream.range(0, sources.length).allMatch(i -> sources[i] == i);
        }
    }
}
