package dev.stagecraft.internal.formats.avro;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.formats.values.Json;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The state of writing one message: its bytes, how deep it is, and the trials by which unions choose a branch. */
public final class Encoding {
    /** How a trial went: what writing the value would change, or why it cannot be written. */
    record Outcome(long cost, @Nullable BadValueException failure) {}

    public final AvroOutput output = new AvroOutput();

    // Without these two, unions inside unions would take exponential time.
    private final IdentityHashMap<DatumWriter, IdentityHashMap<Object, Outcome>> outcomes = new IdentityHashMap<>();
    private final IdentityHashMap<String, @Nullable Object> parsedTexts = new IdentityHashMap<>();

    private int depth;
    private boolean trial;
    private long cost;

    void start() {
        output.clear();
        depth = 0;
        if (!outcomes.isEmpty()) {
            outcomes.clear();
            parsedTexts.clear();
        }
    }

    void enter() {
        Limit.checkNesting(++depth);
    }

    void leave() {
        depth--;
    }

    /** Opens an array or a map. */
    void startBlock(int count) {
        enter();
        if (count > 0) {
            output.writeLong(count);
        }
    }

    void endBlock() {
        output.writeLong(0);
        leave();
    }

    /** Whether what is written now will be taken back. */
    public boolean isTrial() {
        return trial;
    }

    public void charge(long change) {
        cost += change;
    }

    /** The value, or what it spells if it is JSON text. */
    @Nullable
    Object parsed(@Nullable Object value) {
        if (!(value instanceof String text) || text.isBlank()) {
            return value;
        }
        charge(Costs.CHANGED_KIND);
        return outcomes.isEmpty() ? Json.parse(text) : parsedTexts.computeIfAbsent(text, Json::parse);
    }

    public Outcome attempt(DatumWriter writer, @Nullable Object value) {
        IdentityHashMap<Object, Outcome> known = outcomes.computeIfAbsent(writer, unused -> new IdentityHashMap<>());
        Outcome outcome = known.get(value);
        if (outcome == null) {
            outcome = tryOut(writer, value);
            known.put(value, outcome);
        }
        return outcome;
    }

    private Outcome tryOut(DatumWriter writer, @Nullable Object value) {
        int position = output.position();
        int outerDepth = depth;
        boolean outerTrial = trial;
        long outerCost = cost;
        trial = true;
        cost = 0;
        try {
            writer.write(value, this);
            return new Outcome(cost, null);
        } catch (BadValueException e) {
            return new Outcome(Long.MAX_VALUE, e);
        } finally {
            output.rewind(position);
            depth = outerDepth;
            trial = outerTrial;
            cost = outerCost;
        }
    }
}
