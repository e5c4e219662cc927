package dev.stagecraft.stages.internal.join;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.SortedState;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.api.Timers;
import dev.stagecraft.stages.internal.tables.TableRow;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins two tables. A change starts a <em>scan</em> of the rows on the other side, which gives each result that it touches as
 * that is now. The host drops those that have not changed, so giving one again does no harm.
 *
 * <p>A scan reads one page in the change's own record, and each further page from a timer. Other changes come in between. So a
 * deleted row stays, as gone, until its scan ends: a partner that is deleted before its turn then still finds their pair.
 */
final class TableJoin implements Joiner {
    private static final String SCANS = "scans";
    private static final String MATCHES = "matches";
    private static final EventSpec SCAN = EventSpec.parse("side:string, row:bytes");
    private static final EventSpec PROGRESS = EventSpec.parse("after:bytes, time:timestamp");
    private static final EventSpec MATCH = EventSpec.parse("side:string, row:bytes, partner:bytes");
    private static final byte[] NO_ROW = new byte[0];

    /**
     * One page of a scan.
     *
     * @param mayHaveGiven false if the row is known to be in no result yet
     * @param mayFlip whether a partner's having a match may have changed, where that is not noted pair by pair
     */
    private record Visit(JoinSide side, TableRow row, boolean mayHaveGiven, boolean mayFlip, Instant time) {}

    private final JoinPlan join;
    private final JoinOutput output;
    private final Timers timers;
    private final SortedState<Struct, Struct> scans;

    /** Which pairs meet the condition, so that the loss of one match need not read a row's other partners. */
    private final @Nullable SortedState<Struct, Boolean> matches;

    TableJoin(JoinPlan join, JoinOutput output, ProcessorContext context) {
        this.join = join;
        this.output = output;
        Stream.of(join.left, join.right).forEach(side -> side.rows.open(context));
        this.timers = context.timers();
        this.scans = context.sortedState(SCANS, Struct.class, Struct.class);
        this.matches = notesMatches(join) ? context.sortedState(MATCHES, Struct.class, Boolean.class) : null;
        if (visitsPairs(join)) {
            Stream.of(join.left, join.right).forEach(side -> side.openGoneRows(context));
        }
    }

    static void declare(JoinPlan join, PlanContext plan) {
        Stream.of(join.left, join.right).forEach(side -> side.rows.declare(plan));
        plan.timers(TimeDomain.WALL_CLOCK);
        plan.sortedState(SCANS, DataType.struct(SCAN), Set.of(), DataType.struct(PROGRESS));
        if (notesMatches(join)) {
            plan.sortedState(MATCHES, DataType.struct(MATCH), Set.of(), DataType.BOOLEAN);
        }
        if (visitsPairs(join)) {
            Stream.of(join.left, join.right).forEach(side -> side.declareGoneRows(plan));
        }
    }

    private static boolean notesMatches(JoinPlan join) {
        return join.hasCondition() && (asksForAMatch(join, join.left) || asksForAMatch(join, join.right));
    }

    /** Whether a row of this side gives one of its own, by whether it has any match. */
    private static boolean asksForAMatch(JoinPlan join, JoinSide side) {
        return join.anchor == null ? side.isOuter : join.options.kind().filters() && side.equals(join.left);
    }

    private static boolean visitsPairs(JoinPlan join) {
        return join.anchor == null || notesMatches(join);
    }

    @Override
    public void apply(Event change, TableRow row) {
        JoinSide side = change.getInputName().equals(JoinPlan.LEFT) ? join.left : join.right;
        boolean existed = change.getBefore() != null;
        if (!side.canMatch(change)) {
            giveOwn(side, row, existed);
            return;
        }
        if (side.equals(join.anchor) && !visitsPairs(join)) {
            side.rows.apply(change, row);
            giveOwn(side, row, existed);
            return;
        }
        boolean countsRows = matches == null && asksForAMatch(join, join.otherThan(side));
        boolean hadRows = countsRows && side.hasRows();
        boolean wasScanning = scans.get(scanOf(side, row)) != null;
        if (wasScanning) {
            side.forgetIfGone(row.id());
        }
        side.rows.apply(change, row);
        boolean flips = countsRows && hadRows != side.hasRows();
        if (visitsPairs(join) || flips || !countsRows) {
            Visit first = new Visit(
                    side, row, existed || wasScanning, flips || wasScanning, Instant.EPOCH.plusNanos(change.getTime()));
            if (!scan(first, null)) {
                if (row.isGone() && visitsPairs(join)) {
                    side.keepAsGone(row.id());
                }
            } else if (wasScanning) {
                scans.remove(scanOf(side, row));
            }
        }
    }

    /** Reads the next page of one scan. */
    @Override
    public void onTimer(Instant due) {
        for (Map.Entry<Struct, Struct> next : scans.after(null, 1)) {
            JoinSide side = JoinPlan.LEFT.equals(next.getKey().get(0)) ? join.left : join.right;
            byte[] id = requireNonNull(next.getKey().getBytes("row"));
            Instant time = requireNonNull(next.getValue().getInstant("time"));
            TableRow row = visitsPairs(join) ? requireNonNull(side.rows.get(id)) : new TableRow(id, null, null);
            output.begin(time);
            if (scan(new Visit(side, row, true, true, time), next.getValue().getBytes("after"))) {
                scans.remove(next.getKey());
                side.forgetIfGone(id);
            }
        }
        if (scans.size() > 0) {
            wakeUp();
        }
    }

    /** Says whether the page was the last. */
    private boolean scan(Visit visit, byte @Nullable [] after) {
        JoinSide other = join.otherThan(visit.side());
        List<TableRow> partners = other.rows.after(after, JoinOutput.PAGE);
        for (TableRow partner : partners) {
            if (visitsPairs(join)) {
                visitPair(visit, other, partner);
            } else {
                giveOwn(other, partner, true);
            }
        }
        if (partners.size() < JoinOutput.PAGE) {
            giveOwn(visit.side(), visit.row(), visit.mayHaveGiven());
            return true;
        }
        scans.put(
                scanOf(visit.side(), visit.row()),
                Struct.of(PROGRESS, partners.get(JoinOutput.PAGE - 1).id(), visit.time()));
        wakeUp();
        return false;
    }

    private void visitPair(Visit visit, JoinSide other, TableRow partner) {
        TableRow row = visit.row();
        boolean isMatch = !row.isGone() && !partner.isGone() && output.matches(visit.side(), row, partner);
        if (join.anchor == null && isMatch) {
            output.give(visit.side(), row, partner);
        } else if (join.anchor == null && visit.mayHaveGiven()) {
            output.delete(visit.side(), row, partner);
        }
        note(visit.side(), row, partner, isMatch);
        boolean mayFlip = matches == null ? visit.mayFlip() : note(other, partner, row, isMatch);
        // A partner whose own scan is under way has not noted all its matches yet.
        if (mayFlip && !partner.isGone() && (matches == null || scans.get(scanOf(other, partner)) == null)) {
            giveOwn(other, partner, true);
        }
    }

    /** Says whether that is news. */
    private boolean note(JoinSide side, TableRow row, TableRow partner, boolean isMatch) {
        if (matches == null || !asksForAMatch(join, side)) {
            return false;
        }
        Struct match = Struct.of(MATCH, side.name, row.id(), partner.id());
        if (!isMatch) {
            return matches.remove(match);
        }
        boolean isNew = matches.get(match) == null;
        if (isNew) {
            matches.put(match, true);
        }
        return isNew;
    }

    /** Sets or deletes the result that is named after this row alone, if its side has such. */
    private void giveOwn(JoinSide side, TableRow row, boolean mayHaveGiven) {
        boolean isGiven;
        if (asksForAMatch(join, side)) {
            isGiven = !row.isGone() && hasMatch(side, row) == (join.options.kind() == Join.Type.SEMI);
            if (isGiven) {
                output.give(side, row, null);
            }
        } else if (side.equals(join.anchor)) {
            isGiven = !row.isGone() && output.giveMatchesOf(row);
        } else {
            return;
        }
        if (!isGiven && mayHaveGiven) {
            output.delete(side, row, null);
        }
    }

    private boolean hasMatch(JoinSide side, TableRow row) {
        return matches == null
                ? join.otherThan(side).hasRows()
                : matches.after(Struct.of(MATCH, side.name, row.id(), NO_ROW), 1).stream()
                        .anyMatch(first -> side.name.equals(first.getKey().get(0))
                                && Arrays.equals(first.getKey().getBytes("row"), row.id()));
    }

    /** Where a scan does not depend on its row, all of a side's are one. */
    private Struct scanOf(JoinSide side, TableRow row) {
        return Struct.of(SCAN, side.name, visitsPairs(join) ? row.id() : NO_ROW);
    }

    /** A time that has passed is due as soon as the host has time. */
    private void wakeUp() {
        timers.set(TimeDomain.WALL_CLOCK, Instant.EPOCH);
    }
}
