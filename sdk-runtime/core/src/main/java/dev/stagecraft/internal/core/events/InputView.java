package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows a stage the attributes that it asked for. */
public final class InputView {
    private final EventSpec upstream;
    private final EventSpec spec;
    private final @Nullable List<Feed> feeds;

    private final @Nullable NamedInputs named;
    private final boolean timestampsAsNanos;

    private InputView(
            EventSpec upstream,
            EventSpec spec,
            @Nullable List<Feed> feeds,
            @Nullable NamedInputs named,
            boolean timestampsAsNanos) {
        this.timestampsAsNanos = timestampsAsNanos;
        this.named = named;
        this.upstream = upstream;
        this.spec = spec;
        this.feeds = feeds;
    }

    /** For a stage that sees everything. */
    public static InputView whole(EventSpec upstream) {
        return new InputView(upstream, upstream, null, null, false);
    }

    /** For a stage that sees each event with its own input's spec. */
    public static InputView of(NamedInputs inputs) {
        EventSpec wrapped = inputs.shape().spec();
        return new InputView(wrapped, wrapped, null, inputs, false);
    }

    public @Nullable NamedInputs named() {
        return named;
    }

    /** The name of the input that an upstream event came by; empty where inputs have none. */
    public String inputOf(RuntimeEvent event) {
        return named == null ? "" : named.nameOf(event);
    }

    /** @param feeds one for each attribute of the spec */
    public static InputView of(EventSpec upstream, EventSpec spec, List<Feed> feeds) {
        return new InputView(upstream, spec, List.copyOf(feeds), null, false);
    }

    /** This view for a stage that declares {@code timestampsAsNanos}. */
    public InputView withTimestampsAsNanos() {
        return new InputView(upstream, spec, feeds, named, true);
    }

    boolean timestampsAsNanos() {
        return timestampsAsNanos;
    }

    public EventSpec spec() {
        return spec;
    }

    public EventSpec upstream() {
        return upstream;
    }

    /** The upstream attributes behind some that the stage sees. */
    public List<String> upstreamOf(List<String> attributes) {
        List<Feed> sources = feeds;
        return sources == null
                ? attributes
                : attributes.stream()
                        .flatMap(name -> sources.get(spec.indexOf(name)).attributes().stream())
                        .toList();
    }

    /** What an expression over the stage's input is made from, in the upstream events. */
    public KeyExpression keyExpressionOf(Expression expression) {
        return KeyExpression.of(expression, this::keyExpressionOf);
    }

    public KeyExpression keyExpressionOf(String attribute) {
        if (feeds == null) {
            return new KeyExpression.Attribute(attribute);
        }
        // An expression of the step's map must not pass for one with the same text over the stage's input.
        return feeds.get(spec.indexOf(attribute))
                .keyExpression(KeyExpression.Attribute::new)
                .filter(found -> !(found instanceof KeyExpression.Computed))
                .orElse(new KeyExpression.Mapped(attribute));
    }

    /** The upstream attributes, where those that the stage reads and writes in another letter case have its spelling. */
    EventSpec upstreamAsIn(EventSpec output) {
        List<AttrSpec> attrs = new ArrayList<>(upstream.getAttrs());
        for (String name : Attributes.names(spec)) {
            List<String> read = upstreamOf(List.of(name));
            if (output.indexOf(name) >= 0
                    && upstream.indexOf(name) < 0
                    && read.size() == 1
                    && read.get(0).equalsIgnoreCase(name)
                    && output.indexOf(read.get(0)) < 0) {
                attrs.set(upstream.indexOf(read.get(0)), output.getAttr(name));
            }
        }
        return EventSpec.of(attrs);
    }

    public RuntimeEvent show(RuntimeEvent event) {
        if (feeds == null) {
            return named == null ? event : named.unwrap(event, this);
        }
        @Nullable Object[] values = new Object[feeds.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = feeds.get(i).read(event);
            AttrSpec attr = spec.getAttr(i);
            if ((values[i] == null || values[i] == Absent.VALUE)
                    && !attr.getType().isNullable()
                    && !event.isDelete()) {
                throw new BadValueException(
                        attr.getName(),
                        "the stage needs a value, and "
                                + (values[i] == null ? "this is null" : "the change did not capture this column"));
            }
        }
        return new RuntimeEvent(spec, values, event.envelope(), this, event);
    }
}
