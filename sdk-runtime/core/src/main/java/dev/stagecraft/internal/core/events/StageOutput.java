package dev.stagecraft.internal.core.events;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One output of a step. It makes that output's events from their {@link OutputAttributes} and {@link OutputKeys}. */
public final class StageOutput {
    private final InputView view;
    private final OutputAttributes attributes;
    private final OutputKeys keys;
    private final PartitionColumns partitionColumns;
    private final boolean inheritsKeys;
    private final boolean changesNothing;

    /**
     * Lays an output out.
     *
     * @param declared may hold {@code *}
     * @param feeds by attribute, over the events that the stage sees
     * @param partitionedBy the expressions that equal a part of the input's partition key
     */
    public StageOutput(
            String step,
            InputView view,
            EventSpec declared,
            Map<String, Feed> feeds,
            OutputKeys keys,
            Set<KeyExpression> partitionedBy) {
        this.view = view;
        this.attributes = new OutputAttributes(view, declared, feeds);
        this.keys = keys;
        this.inheritsKeys = keys.areInherited();
        this.changesNothing = OutputAttributes.carriesAll(declared) && inheritsKeys;
        this.partitionColumns = new PartitionColumns(
                step,
                attributes.equalTo(partitionedBy).collect(BitSet::new, BitSet::set, BitSet::or),
                !Collections.disjoint(keys.expressions(view), partitionedBy));
    }

    public EventSpec spec() {
        return attributes.spec();
    }

    public DataType keyType() {
        return keys.type();
    }

    public boolean numbersKeys() {
        return keys.areNumbered();
    }

    /** Whether an event keeps its key unless the stage sets another. */
    public boolean inheritsKeys() {
        return inheritsKeys;
    }

    /** The upstream attributes that the host fills one from; empty where the stage writes it. */
    public Optional<List<String>> upstreamOf(int index) {
        return attributes.upstreamOf(index);
    }

    /** This output's attributes, and perhaps its key, that hold the value of one of these expressions over the input. */
    public Set<KeyExpression> equalsOf(Set<KeyExpression> input) {
        Set<KeyExpression> output = new HashSet<>();
        attributes
                .equalTo(input)
                .forEach(i ->
                        output.add(new KeyExpression.Attribute(spec().getAttr(i).getName())));
        if (!Collections.disjoint(keys.expressions(view), input)) {
            output.add(KeyExpression.EVENT_KEY);
        }
        return output;
    }

    /**
     * Starts an event from a timer, with the values that its partition key gives.
     *
     * @param inHand stands for the timer, and has no attributes set
     */
    public OutputBuilder newEvent(RuntimeEvent inHand, PartitionKey key, @Nullable Object[] parts) {
        Envelope envelope = inHand.envelope().withKey(keys.keyOfTimer(view, key, parts));
        return new OutputBuilder(this, inHand, attributes.startFrom(key, parts), envelope, false);
    }

    public OutputBuilder newEvent(RuntimeEvent inHand) {
        return new OutputBuilder(this, inHand, attributes.startFrom(inHand), envelopeFor(inHand), !inHand.isDelete());
    }

    /** What a delete becomes that the stage does not see. */
    public RuntimeEvent around(RuntimeEvent delete) {
        if (changesNothing) {
            return delete;
        }
        RuntimeEvent seen = view.show(delete);
        @Nullable Object[] values = attributes.startFrom(seen);
        attributes.markWrittenAbsent(values);
        return new RuntimeEvent(spec(), values, envelopeFor(seen), this, null);
    }

    /** What an event becomes that the stage passes on: one that it built, or one of its inputs. */
    public RuntimeEvent adopt(Event emitted) {
        RuntimeEvent event = RuntimeEvent.of(emitted);
        if (event.wasMadeBy(this)) {
            return event;
        }
        if (!event.getSpec().equals(view.spec())) {
            throw new IllegalArgumentException("the event (" + event.getSpec()
                    + ") is neither an input nor built for this output (" + spec() + ")");
        }
        if (changesNothing) {
            return event.upstream(view);
        }
        OutputBuilder builder = newEvent(event);
        attributes.copyWritten(event, builder);
        return builder.build();
    }

    PartitionColumns partitionColumns() {
        return partitionColumns;
    }

    /** @param carriedAreWhole whether the attributes that came from upstream are known to keep their {@code not null} */
    RuntimeEvent finish(RuntimeEvent inHand, @Nullable Object[] values, Envelope envelope, boolean carriedAreWhole) {
        attributes.keepAbsent(inHand, values);
        if (!envelope.delete()) {
            attributes.checkNotNull(values, carriedAreWhole);
        }
        return new RuntimeEvent(spec(), values, envelope, this, null);
    }

    private Envelope envelopeFor(RuntimeEvent inHand) {
        return inheritsKeys ? inHand.envelope() : inHand.envelope().withKey(keys.keyOf(inHand));
    }
}
