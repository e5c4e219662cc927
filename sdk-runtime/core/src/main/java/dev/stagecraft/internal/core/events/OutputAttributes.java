package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where each attribute of an output comes from. It is <em>carried</em> from upstream, <em>computed</em> by the host from
 * the stage's input, or <em>written</em> by the stage.
 */
final class OutputAttributes {
    private static final int NONE = -1;

    private final InputView view;
    private final EventSpec spec;
    private final int[] carriedFrom;
    private final @Nullable Feed[] computed;
    private final int[] written;
    private final int[] namesakeInInput;
    private final int[] required;
    private final int[] requiredAndNew;
    private final int[] notInPlace;

    /**
     * @param declared may hold {@code *}
     * @param feeds by attribute, over the events that the stage sees
     */
    OutputAttributes(InputView view, EventSpec declared, Map<String, Feed> feeds) {
        this.view = view;
        this.spec = carriesAll(declared) ? view.upstream() : declared.expand(view.upstreamAsIn(declared));
        List<String> names = Attributes.names(spec);
        this.carriedFrom = names.stream()
                .mapToInt(name -> declared.indexOf(name) < 0 ? view.upstream().indexOf(name) : NONE)
                .toArray();
        this.computed = names.stream().map(feeds::get).toArray(Feed[]::new);
        this.namesakeInInput = names.stream().mapToInt(view.spec()::indexOf).toArray();
        this.written = positions()
                .filter(i -> carriedFrom[i] == NONE && computed[i] == null)
                .toArray();
        this.required =
                positions().filter(i -> !spec.getAttr(i).getType().isNullable()).toArray();
        this.requiredAndNew = IntStream.of(required)
                .filter(i -> carriedFrom[i] == NONE || computed[i] != null)
                .toArray();
        this.notInPlace = positions()
                .filter(i -> carriedFrom[i] != i || computed[i] != null)
                .toArray();
    }

    static boolean carriesAll(EventSpec declared) {
        return declared.carriesUpstream() && declared.getNoAttrs() == 0;
    }

    EventSpec spec() {
        return spec;
    }

    /** The upstream attributes that the host fills one from; empty where the stage writes it. */
    Optional<List<String>> upstreamOf(int index) {
        if (carriedFrom[index] != NONE) {
            return Optional.of(List.of(spec.getAttr(index).getName()));
        }
        return Optional.ofNullable(computed[index]).map(feed -> view.upstreamOf(feed.attributes()));
    }

    /** The positions of those that equal one of these expressions over the step's input. */
    IntStream equalTo(Set<KeyExpression> expressions) {
        return positions()
                .filter(i -> expressionOf(i).filter(expressions::contains).isPresent());
    }

    /** The values that an output starts with: those that are carried or computed. */
    @Nullable
    Object[] startFrom(RuntimeEvent inHand) {
        RuntimeEvent upstream = inHand.upstream(view);
        @Nullable Object[] values = upstream.copyOfValues(carriedFrom.length);
        for (int i : notInPlace) {
            Feed feed = computed[i];
            values[i] =
                    feed != null ? feed.read(inHand) : carriedFrom[i] == NONE ? null : upstream.stored(carriedFrom[i]);
        }
        return values;
    }

    /** The values that a timer's output starts with: those that are parts of its partition key. */
    @Nullable
    Object[] startFrom(PartitionKey key, @Nullable Object[] parts) {
        @Nullable Object[] values = new Object[spec.getNoAttrs()];
        for (int i = 0; i < values.length; i++) {
            int part = expressionOf(i).map(key.expressions()::indexOf).orElse(NONE);
            values[i] = part == NONE ? null : parts[part];
        }
        return values;
    }

    void markWrittenAbsent(@Nullable Object[] values) {
        for (int index : written) {
            values[index] = Absent.VALUE;
        }
    }

    /** For an input that the stage passes on: what it would write keeps the input's value of the same name. */
    void copyWritten(RuntimeEvent input, OutputBuilder builder) {
        for (int index : written) {
            if (namesakeInInput[index] != NONE) {
                builder.set(index, input.get(namesakeInInput[index]));
            }
        }
    }

    /** A stage that rewrites a column reads an absent one as null, and must not turn it into a real null. */
    void keepAbsent(RuntimeEvent inHand, @Nullable Object[] values) {
        for (int index : written) {
            if (values[index] == null && namesakeInInput[index] != NONE && inHand.isAbsent(namesakeInInput[index])) {
                values[index] = Absent.VALUE;
            }
        }
    }

    /** @param carriedAreWhole whether the attributes that came from upstream are known to keep their {@code not null} */
    void checkNotNull(@Nullable Object[] values, boolean carriedAreWhole) {
        for (int index : carriedAreWhole ? requiredAndNew : required) {
            if (values[index] == null) {
                ValueCheck.check(spec.getAttr(index), null);
            }
        }
    }

    private Optional<KeyExpression> expressionOf(int index) {
        return carriedFrom[index] != NONE
                ? Optional.of(new KeyExpression.Attribute(spec.getAttr(index).getName()))
                : Optional.ofNullable(computed[index]).flatMap(feed -> feed.keyExpression(view::keyExpressionOf));
    }

    private IntStream positions() {
        return IntStream.range(0, spec.getNoAttrs());
    }
}
