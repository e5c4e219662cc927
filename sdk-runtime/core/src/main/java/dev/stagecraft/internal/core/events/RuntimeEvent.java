package dev.stagecraft.internal.core.events;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.Attr;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.SourcePosition;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.values.Absent;
import dev.stagecraft.api.internal.values.NamedValue;
import dev.stagecraft.api.internal.values.Values;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An event over an array of values that its maker has checked and will not change. */
public final class RuntimeEvent implements Event {
    private final EventSpec spec;
    private final @Nullable Object[] values;
    private final Envelope envelope;
    private final @Nullable Object maker;
    private final @Nullable RuntimeEvent viewed;

    /** @param values in the spec's order, with {@link Absent#VALUE} for those that were not captured */
    public RuntimeEvent(EventSpec spec, @Nullable Object[] values, Envelope envelope) {
        this(spec, values, envelope, null, null);
    }

    public RuntimeEvent(
            EventSpec spec,
            @Nullable Object[] values,
            Envelope envelope,
            @Nullable Object maker,
            @Nullable RuntimeEvent viewed) {
        this.spec = spec;
        this.values = values;
        this.envelope = envelope;
        this.maker = maker;
        this.viewed = viewed;
    }

    /** The host's own event behind one that a stage hands back. */
    public static RuntimeEvent of(Event event) {
        if (event instanceof RuntimeEvent own) {
            return own;
        }
        throw new IllegalArgumentException(
                "expected an event from the host or from context.newEvent(), found " + event);
    }

    /** The event once a shuffle has put it where it belongs, whatever a stage did to its key. */
    public RuntimeEvent placed() {
        return envelope.movedBy() == null ? this : new RuntimeEvent(spec, values, envelope.withMovedBy(null));
    }

    /** @param time in nanoseconds */
    public RuntimeEvent at(long time) {
        return new RuntimeEvent(spec, values, envelope.withTime(time));
    }

    public RuntimeEvent in(Envelope other) {
        return new RuntimeEvent(spec, values, other);
    }

    /** @param row null for an event of a stream */
    public RuntimeEvent marked(@Nullable RowMark row) {
        return in(envelope.withRow(row));
    }

    /** For an event of a table. */
    public RowMark row() {
        return requireNonNull(envelope.row());
    }

    /** This row as it is deleted, at the time and place of a change. */
    public RuntimeEvent deletedBy(RuntimeEvent change, RowMark row) {
        return in(change.envelope.withKey(envelope.key()).withDelete(true).withRow(row));
    }

    /** A delete that says no more than its mark does. */
    public static RuntimeEvent bareDelete(EventSpec spec, RuntimeEvent cause, RowMark row) {
        Object[] none = new Object[spec.getNoAttrs()];
        Arrays.fill(none, Absent.VALUE);
        return new RuntimeEvent(
                spec,
                none,
                cause.envelope.withKey(MessageKey.NONE).withDelete(true).withRow(row));
    }

    /** Whether no reader of a table could tell the two apart, but by when and where they were read. */
    public boolean isSameRowAs(RuntimeEvent other) {
        for (int i = 0; i < values.length; i++) {
            if (!Values.equal(values[i], other.values[i])) {
                return false;
            }
        }
        return Values.equal(getKey(), other.getKey());
    }

    public boolean hasAbsent() {
        for (Object value : values) {
            if (value == Absent.VALUE) {
                return true;
            }
        }
        return false;
    }

    public Envelope envelope() {
        return envelope;
    }

    /** The value, or {@link Absent#VALUE}. */
    @Nullable
    public Object stored(int index) {
        return values[index];
    }

    public @Nullable Object[] copyOfValues(int length) {
        return Arrays.copyOf(values, length);
    }

    boolean wasMadeBy(Object candidate) {
        return maker == candidate;
    }

    /** The whole event, of which this one may be the part that a stage sees. */
    public RuntimeEvent upstream(InputView view) {
        return viewed != null && wasMadeBy(view) ? viewed : this;
    }

    @Override
    public EventSpec getSpec() {
        return spec;
    }

    @Override
    public @Nullable Object get(int index) {
        Object value = values[index];
        return value == Absent.VALUE ? null : value;
    }

    @Override
    public Attr getAttr(int index) {
        Object value = get(index);
        String name = spec.getAttr(index).getName();
        if (!(value instanceof Instant time && maker instanceof InputView view && view.timestampsAsNanos())) {
            return new NamedValue(name, value);
        }
        try {
            return new NamedValue(name, Envelope.nanosOf(time));
        } catch (BadValueException e) {
            throw new BadValueException(name, e.getProblem());
        }
    }

    @Override
    public Attr getAttr(String name) {
        return getAttr(Attributes.indexOf(spec, name));
    }

    @Override
    public boolean isAbsent(int index) {
        return values[index] == Absent.VALUE;
    }

    @Override
    public @Nullable Object getKey() {
        return envelope.key().value();
    }

    @Override
    public long getTime() {
        return envelope.time();
    }

    @Override
    public List<Header> getHeaders() {
        return envelope.headers();
    }

    @Override
    public SourcePosition getPosition() {
        return envelope.position();
    }

    @Override
    public boolean isDelete() {
        return envelope.delete();
    }

    @Override
    public @Nullable Event getBefore() {
        RowMark row = envelope.row();
        if (row == null || isDelete()) {
            return row == null ? null : this;
        }
        RuntimeEvent before = row.before();
        return before != null && maker instanceof InputView view ? view.show(before) : before;
    }

    @Override
    public byte @Nullable [] getRowId() {
        RowMark row = envelope.row();
        return row == null ? null : row.id();
    }

    @Override
    public String getInputName() {
        return viewed != null && maker instanceof InputView view ? view.inputOf(viewed) : "";
    }

    @Override
    public String toString() {
        return IntStream.range(0, values.length)
                .mapToObj(i -> spec.getAttr(i).getName() + "=" + (isAbsent(i) ? "(absent)" : Values.show(values[i])))
                .collect(joining(", ", isDelete() ? "delete {" : "{", "}"));
    }
}
