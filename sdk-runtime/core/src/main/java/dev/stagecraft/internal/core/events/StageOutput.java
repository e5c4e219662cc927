package dev.stagecraft.internal.core.events;

import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.Absent;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One output of a step. Each attribute is <em>carried</em> from upstream, <em>computed</em> by the host from the stage's
 * input, or <em>written</em> by the stage.
 */
public final class StageOutput {
    private static final int NONE = -1;

    private final InputView view;
    private final EventSpec spec;
    private final DataType keyType;
    private final @Nullable OutputKey keyRule;
    private final List<String> keyTerms;
    private final Pins pins;
    private final int[] carriedFrom;
    private final @Nullable Feed[] computed;
    private final int[] written;
    private final int[] namesakeInInput;
    private final int[] required;
    private final int[] requiredAndNew;
    private final int[] notInPlace;
    private final boolean inheritsKeys;
    private final boolean changesNothing;

    /**
     * How an output is keyed.
     *
     * @param inputType null where an output never starts with the input's key
     * @param rule null where events keep their key, or the stage sets it
     * @param setByStage whether the stage declared that it sets keys
     */
    public record Keys(
            DataType type,
            @Nullable DataType inputType,
            @Nullable OutputKey rule,
            boolean setByStage) {}

    /**
     * Lays an output out.
     *
     * @param declared may hold {@code *}
     * @param feeds by attribute, over the events that the stage sees
     * @param locating the terms that say which partition the stage's input is in
     */
    public StageOutput(
            String step, InputView view, EventSpec declared, Map<String, Feed> feeds, Keys keys, Set<String> locating) {
        boolean carriesAll = declared.carriesUpstream() && declared.getNoAttrs() == 0;
        OutputKey rule = keys.rule();
        this.view = view;
        this.spec = carriesAll ? view.upstream() : declared.expand(view.upstreamAsIn(declared));
        this.keyType = keys.type();
        this.keyRule = rule;
        this.inheritsKeys = rule == null
                && keys.inputType() != null
                && keyType.withNullable(true).equals(keys.inputType().withNullable(true));
        this.keyTerms = keys.setByStage() ? List.of() : rule == null ? List.of(Terms.KEY) : rule.terms(view);
        this.changesNothing = carriesAll && inheritsKeys;
        List<String> names = Attributes.names(spec);
        this.carriedFrom = names.stream()
                .mapToInt(name -> declared.indexOf(name) < 0 ? view.upstream().indexOf(name) : NONE)
                .toArray();
        this.computed = names.stream().map(feeds::get).toArray(Feed[]::new);
        this.namesakeInInput = names.stream().mapToInt(view.spec()::indexOf).toArray();
        this.written = IntStream.range(0, names.size())
                .filter(i -> carriedFrom[i] == NONE && computed[i] == null)
                .toArray();
        this.required = IntStream.range(0, names.size())
                .filter(i -> !spec.getAttr(i).getType().isNullable())
                .toArray();
        this.requiredAndNew = IntStream.of(required)
                .filter(i -> carriedFrom[i] == NONE || computed[i] != null)
                .toArray();
        this.notInPlace = IntStream.range(0, names.size())
                .filter(i -> carriedFrom[i] != i || computed[i] != null)
                .toArray();
        this.pins = new Pins(
                step,
                IntStream.range(0, names.size())
                        .filter(i -> termOf(i).filter(locating::contains).isPresent())
                        .boxed()
                        .collect(toSet()),
                keyTerms.stream().anyMatch(locating::contains));
    }

    public EventSpec spec() {
        return spec;
    }

    public DataType keyType() {
        return keyType;
    }

    /** Whether an event keeps its key unless the stage sets another. */
    public boolean inheritsKeys() {
        return inheritsKeys;
    }

    /** The upstream attributes that the host fills one from; empty where the stage writes it. */
    public Optional<List<String>> upstreamOf(int index) {
        if (carriedFrom[index] != NONE) {
            return Optional.of(List.of(spec.getAttr(index).getName()));
        }
        return Optional.ofNullable(computed[index]).map(feed -> view.upstreamOf(feed.attributes()));
    }

    /** The terms of this output's events from which one of the given upstream terms can be told. */
    public Set<String> termsFor(Set<String> upstreamTerms) {
        Set<String> terms = new HashSet<>();
        for (int i = 0; i < spec.getNoAttrs(); i++) {
            if (termOf(i).filter(upstreamTerms::contains).isPresent()) {
                terms.add(Terms.attribute(spec.getAttr(i).getName()));
            }
        }
        if (keyTerms.stream().anyMatch(upstreamTerms::contains)) {
            terms.add(Terms.KEY);
        }
        return terms;
    }

    /**
     * Starts an event from a timer, with whatever its partition key tells.
     *
     * @param inHand stands for the timer, and has no attributes set
     */
    public OutputBuilder newEvent(RuntimeEvent inHand, PartitionKey key, @Nullable Object[] parts) {
        @Nullable Object[] values = new Object[spec.getNoAttrs()];
        for (int i = 0; i < values.length; i++) {
            int part = termOf(i).map(key.terms()::indexOf).orElse(NONE);
            values[i] = part == NONE ? null : parts[part];
        }
        int keyPart = keyTerms.size() == 1 ? key.terms().indexOf(keyTerms.get(0)) : NONE;
        Object keyValue =
                keyRule instanceof PartitionKey ? key.valueOf(parts) : keyPart == NONE ? null : parts[keyPart];
        return new OutputBuilder(this, inHand, values, inHand.envelope().withKey(MessageKey.of(keyValue)), false);
    }

    public OutputBuilder newEvent(RuntimeEvent inHand) {
        return new OutputBuilder(this, inHand, prefill(inHand), envelopeFor(inHand), !inHand.isDelete());
    }

    /** What a delete becomes that the stage does not see. */
    public RuntimeEvent around(RuntimeEvent delete) {
        if (changesNothing) {
            return delete;
        }
        RuntimeEvent seen = view.show(delete);
        @Nullable Object[] values = prefill(seen);
        for (int index : written) {
            values[index] = Absent.VALUE;
        }
        return new RuntimeEvent(spec, values, envelopeFor(seen), this, null);
    }

    /** What an event becomes that the stage passes on: one that it built, or one of its inputs. */
    public RuntimeEvent adopt(Event emitted) {
        RuntimeEvent event = RuntimeEvent.of(emitted);
        if (event.wasMadeBy(this)) {
            return event;
        }
        if (!event.getSpec().equals(view.spec())) {
            throw new IllegalArgumentException(
                    "the event (" + event.getSpec() + ") is neither an input nor built for this output (" + spec + ")");
        }
        if (changesNothing) {
            return event.upstream(view);
        }
        OutputBuilder builder = newEvent(event);
        for (int index : written) {
            if (namesakeInInput[index] != NONE) {
                builder.set(index, event.get(namesakeInInput[index]));
            }
        }
        return builder.build();
    }

    Pins pins() {
        return pins;
    }

    private Optional<String> termOf(int index) {
        return carriedFrom[index] != NONE
                ? Optional.of(Terms.attribute(spec.getAttr(index).getName()))
                : Optional.ofNullable(computed[index]).flatMap(feed -> feed.term(view::termOfAttribute));
    }

    /** @param carriedAreWhole whether the attributes that came from upstream are known to keep their {@code not null} */
    RuntimeEvent finish(RuntimeEvent inHand, @Nullable Object[] values, Envelope envelope, boolean carriedAreWhole) {
        for (int index : written) {
            // A stage that rewrites a column reads an absent one as null, and must not turn it into a real null.
            if (values[index] == null && namesakeInInput[index] != NONE && inHand.isAbsent(namesakeInInput[index])) {
                values[index] = Absent.VALUE;
            }
        }
        if (!envelope.delete()) {
            for (int index : carriedAreWhole ? requiredAndNew : required) {
                if (values[index] == null) {
                    ValueCheck.check(spec.getAttr(index), null);
                }
            }
        }
        return new RuntimeEvent(spec, values, envelope, this, null);
    }

    private @Nullable Object[] prefill(RuntimeEvent inHand) {
        RuntimeEvent upstream = inHand.upstream(view);
        @Nullable Object[] values = upstream.copyOfValues(carriedFrom.length);
        for (int i : notInPlace) {
            Feed feed = computed[i];
            values[i] =
                    feed != null ? feed.read(inHand) : carriedFrom[i] == NONE ? null : upstream.stored(carriedFrom[i]);
        }
        return values;
    }

    private Envelope envelopeFor(RuntimeEvent inHand) {
        if (inheritsKeys) {
            return inHand.envelope();
        }
        return inHand.envelope().withKey(keyRule == null ? MessageKey.NONE : keyRule.keyOf(inHand));
    }
}
