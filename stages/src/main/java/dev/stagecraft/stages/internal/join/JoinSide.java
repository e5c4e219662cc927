package dev.stagecraft.stages.internal.join;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AggregateCall;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.ValueState;
import dev.stagecraft.stages.internal.tables.OrderedRows;
import dev.stagecraft.stages.internal.tables.TableRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One input of a join, and its rows under the partition key in hand. */
final class JoinSide {
    final String name;
    final Input input;
    final List<Expression> key;
    final List<AggregateCall.Order> order;
    final OrderedRows rows;

    /** Whether a row without a match is given. */
    final boolean isOuter;

    /** How many of the rows are gone, and kept only until their partners have been told. Null where none ever is. */
    private @Nullable ValueState<Long> gone;

    JoinSide(String name, Input input, List<Expression> key, List<AggregateCall.Order> order, boolean isOuter) {
        this.name = name;
        this.input = input;
        this.key = key;
        this.order = order;
        this.rows = new OrderedRows(name, input, order);
        this.isOuter = isOuter;
    }

    void declareGoneRows(PlanContext plan) {
        plan.valueState("gone from " + name, DataType.LONG);
    }

    void openGoneRows(ProcessorContext context) {
        gone = context.valueState("gone from " + name, Long.class);
    }

    boolean isUnique() {
        return input.isUniqueBy(key);
    }

    boolean canMatch(Event event) {
        for (Expression part : key) {
            if (part.evaluate(event) == null) {
                return false;
            }
        }
        return true;
    }

    boolean hasRows() {
        long size = rows.size();
        return size > 0 && size > goneCount();
    }

    void keepAsGone(byte[] id) {
        rows.putGone(id);
        requireNonNull(gone).set(goneCount() + 1);
    }

    /** Does nothing for a row that is not gone. */
    void forgetIfGone(byte[] id) {
        TableRow row = gone == null ? null : rows.get(id);
        if (row != null && row.isGone()) {
            rows.remove(id);
            if (goneCount() == 1) {
                requireNonNull(gone).clear();
            } else {
                requireNonNull(gone).set(goneCount() - 1);
            }
        }
    }

    private long goneCount() {
        return gone == null ? 0 : requireNonNullElse(gone.get(), 0L);
    }
}
