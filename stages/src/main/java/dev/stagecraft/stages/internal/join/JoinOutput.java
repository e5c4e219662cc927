package dev.stagecraft.stages.internal.join;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.stages.internal.tables.OrderedRows;
import dev.stagecraft.stages.internal.tables.TableRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the events of one call of a join. Deletes go last, so that a group after it is not emptied by a row that is replaced. */
final class JoinOutput {
    /** How many rows are read, and so given, at once. */
    static final int PAGE = 256;

    static final int MOST_NESTED = 100_000;

    private final JoinPlan join;
    private final ProcessorContext context;
    private final List<Event> deletes = new ArrayList<>();

    private @Nullable Instant time;
    private @Nullable List<Header> headers;

    /** The first rows that the anchor's can match, which are the same for all of them. */
    private @Nullable List<TableRow> firstPage;

    JoinOutput(JoinPlan join, ProcessorContext context) {
        this.join = join;
        this.context = context;
    }

    /** @param changedAt null for the time of the event in hand */
    void begin(@Nullable Instant changedAt) {
        time = changedAt;
        headers = null;
        firstPage = null;
        deletes.clear();
    }

    /** Has what follows take the time and headers of an event that was kept. */
    void speakFor(Instant eventTime, List<Header> eventHeaders) {
        time = eventTime;
        headers = eventHeaders;
    }

    void end() {
        deletes.forEach(context::emit);
    }

    /** A pair for which the condition fails is a bad record and no match, whichever of the two came last. */
    boolean matches(JoinSide side, TableRow row, TableRow other) {
        try {
            return side.equals(join.left) ? join.holdsFor(row, other) : join.holdsFor(other, row);
        } catch (BadValueException e) {
            if (!join.givesTable) {
                throw e;
            }
            context.defer()
                    .reject("where, for the rows with the keys " + row.key() + " and " + other.key() + ": "
                            + e.getMessage());
            return false;
        }
    }

    /** For a row of the anchor or an event of a stream: gives all that it leads to, and says whether that is anything. */
    boolean giveMatchesOf(TableRow row) {
        boolean wantsOne = join.options.kind().filters() || join.options.as() == Join.Nesting.STRUCT;
        return give(row, matchesOf(ownSide(), row, wantsOne ? 1 : join.nestsOne() ? 2 : MOST_NESTED + 1));
    }

    private JoinSide ownSide() {
        return join.givesTable ? requireNonNull(join.anchor) : join.left;
    }

    /** Like {@link #giveMatchesOf}, where they are known. */
    boolean give(TableRow row, List<TableRow> matches) {
        JoinSide side = ownSide();
        Join.Type type = join.options.kind();
        if (matches.size() > 1 && join.options.as() == Join.Nesting.ONLY) {
            context.defer()
                    .reject("the row with the key " + row.key() + " has several matches, where it may have only one");
            return false;
        }
        if (matches.size() > MOST_NESTED) {
            context.defer()
                    .reject("the row with the key " + row.key() + " has more than " + MOST_NESTED
                            + " matches, which are too many to hold at once");
            return false;
        }
        if (matches.isEmpty() ? !side.isOuter && type != Join.Type.ANTI : type == Join.Type.ANTI) {
            return false;
        }
        if (join.options.into() != null) {
            List<@Nullable Object> nested = matches.stream().map(this::nestedOf).toList();
            context.emit(start(row, null)
                    .set(join.options.into(), !join.nestsOne() ? nested : nested.isEmpty() ? null : nested.get(0))
                    .build());
        } else if (matches.isEmpty()) {
            give(side, row, null);
        } else {
            matches.forEach(match -> give(side, row, match));
        }
        return true;
    }

    private @Nullable Object nestedOf(TableRow match) {
        return join.options.value() != null
                ? match.get(join.picked.get(0))
                : Struct.of(join.added, join.picked.stream().map(match::get).toArray());
    }

    private List<TableRow> matchesOf(JoinSide side, TableRow row, int most) {
        OrderedRows candidates = join.otherThan(side).rows;
        int size = join.hasCondition() ? PAGE : most;
        firstPage = requireNonNullElseGet(firstPage, () -> candidates.after(null, size));
        List<TableRow> matches = new ArrayList<>();
        for (List<TableRow> page = firstPage;
                ;
                page = candidates.after(page.get(size - 1).id(), size)) {
            for (int i = 0; i < page.size() && matches.size() < most; i++) {
                if (matches(side, row, page.get(i))) {
                    matches.add(page.get(i));
                }
            }
            if (page.size() < size || matches.size() == most) {
                return matches;
            }
        }
    }

    /** @param other null for a row that stands alone */
    void give(JoinSide side, TableRow row, @Nullable TableRow other) {
        TableRow right = side.equals(join.left) ? other : row;
        EventBuilder event = start(side.equals(join.left) ? row : other, right);
        int first = join.left.input.spec().getNoAttrs();
        for (int i = 0; right != null && i < join.picked.size(); i++) {
            event.set(first + i, right.get(join.picked.get(i)));
        }
        context.emit(event.build());
    }

    void delete(JoinSide side, TableRow row, @Nullable TableRow other) {
        deletes.add((side.equals(join.left) ? named(row, other) : named(other, row))
                .delete(true)
                .build());
    }

    private EventBuilder start(@Nullable TableRow left, @Nullable TableRow right) {
        JoinSide anchor = join.givesTable ? join.anchor : join.left;
        Object leftKey = left == null ? null : left.key();
        Object rightKey = right == null ? null : right.key();
        EventBuilder event = named(left, right)
                .delete(false)
                .key(
                        anchor == null
                                ? Struct.of(join.pairKey, leftKey, rightKey)
                                : anchor.equals(join.left) ? leftKey : rightKey);
        for (int i = 0; left != null && i < join.left.input.spec().getNoAttrs(); i++) {
            event.set(i, left.get(i));
        }
        return event;
    }

    private EventBuilder named(@Nullable TableRow left, @Nullable TableRow right) {
        EventBuilder event =
                time == null ? context.newEvent() : context.newEvent().time(time);
        if (!join.givesTable) {
            return headers == null ? event : event.headers(headers);
        }
        List<byte @Nullable []> ids = Arrays.asList(left == null ? null : left.id(), right == null ? null : right.id());
        return event.row(
                join.anchor == null ? ids : join.anchor.equals(join.left) ? ids.subList(0, 1) : ids.subList(1, 2));
    }
}
