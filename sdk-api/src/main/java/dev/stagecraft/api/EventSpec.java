package dev.stagecraft.api;

import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.syntax.SpecParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The immutable, ordered attributes of an event or a struct.
 *
 * <p>As text it is {@code [name,] attribute:type [not null], ...}, with backticks around odd names:
 *
 * <pre>{@code
 * order, id:long not null, `unit price`:decimal(9,2), lines:array<struct<sku:string, qty:int>>, ...others
 * }</pre>
 *
 * <p>In an output spec, {@code *} stands for the upstream attributes. One that the spec also declares is replaced where
 * it stood. The leading name is a label: specs that differ only in it are equal.
 */
public sealed class EventSpec permits TupleEventSpec {
    private static final int NO_STAR = -1;

    private final String name;
    private final List<AttrSpec> attrs;

    /** The same, for the calls that each event makes. */
    private final AttrSpec[] byIndex;

    private final int starPosition;
    private final Map<String, Integer> positions = new HashMap<>();

    /** Made when a name first needs it. */
    private volatile @Nullable Map<String, List<String>> byFoldedName;

    /** Each event's spec is compared, and mostly with the same equal one. Any thread may see any earlier value. */
    private @Nullable EventSpec lastEqual;

    private EventSpec(String name, List<AttrSpec> attrs, int starPosition) {
        this.name = name;
        this.attrs = List.copyOf(attrs);
        this.byIndex = attrs.toArray(AttrSpec[]::new);
        this.starPosition = starPosition;
        for (AttrSpec attr : this.attrs) {
            // A name in a stage's code is then the same object, and is not compared.
            if (positions.put(attr.getName().intern(), positions.size()) != null) {
                throw new ConfigurationException("the attribute \"" + attr.getName() + "\" is declared twice");
            }
        }
        if (this.attrs.stream().filter(AttrSpec::isRest).count() > 1) {
            throw new ConfigurationException("only one attribute can hold the undeclared fields");
        }
    }

    EventSpec(EventSpec original) {
        this(original.name, original.attrs, original.starPosition);
    }

    /**
     * Reads a spec.
     *
     * @throws ConfigurationException if it is malformed
     */
    public static EventSpec parse(String text) {
        SpecParser.Parsed parsed = SpecParser.parseSpec(text);
        return new EventSpec(
                parsed.name(), parsed.attrs(), parsed.starPosition().orElse(NO_STAR));
    }

    /**
     * A spec of these attributes.
     *
     * @throws ConfigurationException if a name repeats
     */
    public static EventSpec of(List<AttrSpec> attrs) {
        return new EventSpec("", attrs, NO_STAR);
    }

    /** An output spec of {@code *} and then these attributes. */
    public static EventSpec upstreamAnd(List<AttrSpec> attrs) {
        return new EventSpec("", attrs, 0);
    }

    /** The label before the attributes; empty if there is none. */
    public String getName() {
        return name;
    }

    /** The declared attributes, in order. */
    public List<AttrSpec> getAttrs() {
        return attrs;
    }

    /** The number of declared attributes. */
    public int getNoAttrs() {
        return byIndex.length;
    }

    /** The attribute at a position, from 0. */
    public AttrSpec getAttr(int index) {
        return byIndex[index];
    }

    /**
     * The attribute of exactly this name.
     *
     * @throws IllegalArgumentException if there is none
     */
    public AttrSpec getAttr(String attribute) {
        return attrs.get(Attributes.indexOf(this, attribute));
    }

    /** The position of the attribute of exactly this name, or -1. */
    public int indexOf(String attribute) {
        return positions.getOrDefault(attribute, -1);
    }

    /**
     * The position of the attribute that a user means by a name: the exact match, or else the only one that differs in
     * letter case.
     *
     * @throws ConfigurationException if there is none or several; it suggests the nearest name
     */
    public int resolve(String attribute) {
        int exact = indexOf(attribute);
        if (exact >= 0) {
            return exact;
        }
        List<String> alike = namesIgnoringCase(attribute);
        return indexOf(Names.resolve("attribute", attribute, alike.isEmpty() ? Attributes.names(this) : alike));
    }

    private List<String> namesIgnoringCase(String attribute) {
        Map<String, List<String>> names = byFoldedName;
        if (names == null) {
            names = attrs.stream()
                    .map(AttrSpec::getName)
                    .collect(Collectors.groupingBy(
                            known -> known, () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER), Collectors.toList()));
            byFoldedName = names;
        }
        return names.getOrDefault(attribute, List.of());
    }

    /** Whether the spec holds {@code *}. */
    public boolean carriesUpstream() {
        return starPosition != NO_STAR;
    }

    /** This spec with {@code *} replaced by the given attributes. */
    public EventSpec expand(EventSpec upstream) {
        if (!carriesUpstream()) {
            return this;
        }
        Predicate<AttrSpec> added = attr -> upstream.indexOf(attr.getName()) < 0;
        List<AttrSpec> all = new ArrayList<>();
        attrs.subList(0, starPosition).stream().filter(added).forEach(all::add);
        for (AttrSpec attr : upstream.attrs) {
            int declared = indexOf(attr.getName());
            all.add(declared < 0 ? attr : attrs.get(declared));
        }
        attrs.subList(starPosition, attrs.size()).stream().filter(added).forEach(all::add);
        return new EventSpec(name, all, NO_STAR);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        if (!(other instanceof EventSpec spec)) {
            return false;
        }
        if (spec != this && spec != lastEqual) {
            if (starPosition != spec.starPosition || !attrs.equals(spec.attrs)) {
                return false;
            }
            lastEqual = spec;
        }
        return true;
    }

    @Override
    public final int hashCode() {
        return 31 * attrs.hashCode() + starPosition;
    }

    /** The attributes as {@link #parse} reads them, without the label. */
    @Override
    public String toString() {
        List<String> parts = attrs.stream().map(AttrSpec::toString).collect(Collectors.toCollection(ArrayList::new));
        if (carriesUpstream()) {
            parts.add(starPosition, "*");
        }
        return String.join(", ", parts);
    }
}
