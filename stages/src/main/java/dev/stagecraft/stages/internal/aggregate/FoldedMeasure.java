package dev.stagecraft.stages.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Struct;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An aggregate that folds its values into a total. It keeps them too for {@code DISTINCT}, or to fold them anew. */
final class FoldedMeasure extends Measure {
    private final Fold fold;
    private final boolean mayFoldAnew;
    private final @Nullable ValueBag values;

    FoldedMeasure(AggregateCall call, Fold fold, boolean mayFoldAnew) {
        super(call);
        this.fold = fold;
        this.mayFoldAnew = mayFoldAnew;
        AttrSpec value = sampleSpec.getAttr(0);
        this.values = call.isDistinct() || mayFoldAnew
                ? new ValueBag(toString(), List.of(value), Set.of(), value.getType())
                : null;
    }

    @Override
    DataType storedType() {
        return fold.storedType();
    }

    @Override
    DataType resultType() {
        return fold.resultType();
    }

    @Override
    @Nullable
    ValueBag values() {
        return values;
    }

    @Override
    @Nullable
    Object add(@Nullable Object kept, Struct sample, byte @Nullable [] row, Instant window) {
        Object value = requireNonNull(sample.get(0));
        return values != null && values.count(window, List.of(value), value, 1) > 1 && call.isDistinct()
                ? kept
                : fold.add(kept, value);
    }

    @Override
    @Nullable
    Object remove(Object kept, Struct sample, byte[] row, Instant window) {
        Object value = requireNonNull(sample.get(0));
        if (values != null && values.count(window, List.of(value), value, -1) > 0 && call.isDistinct()) {
            return kept;
        }
        Object rest = fold.remove(kept, value);
        return rest == null && mayFoldAnew ? foldAnew(window) : rest;
    }

    @Override
    @Nullable
    Object merge(@Nullable Object kept, Instant window, Object part, Instant partId, int sign) {
        ValueBag bag = values;
        if (bag == null) {
            return fold.merge(kept, part, sign);
        }
        @Nullable Object[] merged = {kept};
        bag.read(partId, Long.MAX_VALUE, held -> {
            Object value = requireNonNull(held.value());
            long now = bag.count(window, List.of(value), value, sign * held.count());
            boolean comesOrGoes = now == (sign > 0 ? held.count() : 0);
            for (long left = !call.isDistinct() ? held.count() : comesOrGoes ? 1 : 0; left > 0; left--) {
                Object before = merged[0];
                merged[0] = sign > 0 ? fold.add(before, value) : before == null ? null : fold.remove(before, value);
            }
        });
        return merged[0] == null && mayFoldAnew ? foldAnew(window) : merged[0];
    }

    private @Nullable Object foldAnew(Instant window) {
        @Nullable Object[] kept = {null};
        requireNonNull(values).read(window, Long.MAX_VALUE, held -> {
            for (long left = call.isDistinct() ? 1 : held.count(); left > 0; left--) {
                kept[0] = fold.add(kept[0], requireNonNull(held.value()));
            }
        });
        return kept[0];
    }

    @Override
    @Nullable
    Object result(@Nullable Object kept, Instant window) {
        return fold.result(kept);
    }
}
