package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.internal.checks.ValueCheck;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.api.internal.values.Values;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds one event for a step's output. */
public final class OutputBuilder implements EventBuilder {
    private final StageOutput output;
    private final RuntimeEvent inHand;
    private final @Nullable Object[] values;
    private Envelope envelope;
    private boolean carriedAreWhole;
    private boolean built;

    OutputBuilder(
            StageOutput output,
            RuntimeEvent inHand,
            @Nullable Object[] values,
            Envelope envelope,
            boolean carriedAreWhole) {
        this.carriedAreWhole = carriedAreWhole;
        this.output = output;
        this.inHand = inHand;
        this.values = values;
        this.envelope = envelope;
    }

    @Override
    public EventBuilder set(String name, @Nullable Object value) {
        return set(Attributes.indexOf(output.spec(), name), value);
    }

    @Override
    public EventBuilder set(int index, @Nullable Object value) {
        // Whether null is allowed depends on the delete mark, which may still change.
        return store(
                index, value == null ? null : ValueCheck.check(output.spec().getAttr(index), value));
    }

    @Override
    public EventBuilder setAbsent(String name) {
        return store(Attributes.indexOf(output.spec(), name), Absent.VALUE);
    }

    @Override
    public EventBuilder key(@Nullable Object key) {
        try {
            Object checked = key == null ? null : ValueCheck.check(output.keyType(), key);
            Envelope keyed = envelope.withKey(MessageKey.of(checked));
            return with(
                    output.partitionColumns().key() && !envelope.key().holds(checked)
                            ? keyed.withMovedBy(output.partitionColumns().step())
                            : keyed);
        } catch (BadValueException e) {
            throw e.inField("_key");
        }
    }

    @Override
    public EventBuilder time(Instant time) {
        return timeInNanos(Envelope.nanosOf(time));
    }

    EventBuilder timeInNanos(long time) {
        return with(envelope.withTime(time));
    }

    @Override
    public EventBuilder header(Header header) {
        return headers(
                Stream.concat(envelope.headers().stream(), Stream.of(header)).toList());
    }

    @Override
    public EventBuilder headers(List<Header> headers) {
        return with(envelope.withHeaders(headers));
    }

    @Override
    public EventBuilder delete(boolean delete) {
        return with(envelope.withDelete(delete));
    }

    @Override
    public EventBuilder row(List<byte @Nullable []> ids) {
        return with(envelope.withRow(RowMark.of(RowIds.of(ids))));
    }

    @Override
    public RuntimeEvent build() {
        requireUnbuilt();
        built = true;
        return output.finish(inHand, values, envelope, carriedAreWhole);
    }

    private EventBuilder store(int index, @Nullable Object value) {
        requireUnbuilt();
        if (output.partitionColumns().attributes().get(index) && !Values.equal(values[index], value)) {
            envelope = envelope.withMovedBy(output.partitionColumns().step());
        }
        carriedAreWhole &= value != null;
        values[index] = value;
        return this;
    }

    private EventBuilder with(Envelope changed) {
        requireUnbuilt();
        envelope = changed;
        return this;
    }

    private void requireUnbuilt() {
        if (built) {
            throw new IllegalStateException("this builder has built its event; call context.newEvent() for another");
        }
    }
}
