package dev.stagecraft.stages.internal.join;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.stages.internal.OrderTerm;
import dev.stagecraft.stages.internal.tables.TableRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Joins two streams within a range of time. An event is kept until the watermark shows that no partner can come any more,
 * and is then given on its own if it needs to be. A pair has the later of its two times, and all else its event's own.
 */
final class StreamJoin implements Joiner {
    /** A range includes its end, so it is over only this much later. */
    static final Duration TICK = Duration.ofMillis(1);

    private static final String LATE = "late";

    /**
     * @param back how long before one of its events a partner may be; null without a range, as are the others
     * @param keptFor how long after its time an event can be needed
     */
    private record Side(
            JoinSide of,
            TimedEvents events,
            @Nullable Duration back,
            @Nullable Duration ahead,
            @Nullable Duration keptFor) {}

    private final JoinPlan join;
    private final Join.Type type;
    private final JoinOutput output;
    private final ProcessorContext context;
    private final Side left;
    private final Side right;
    private final boolean nests;

    StreamJoin(JoinPlan join, JoinOutput output, ProcessorContext context) {
        this.join = join;
        this.type = join.options.kind();
        this.output = output;
        this.context = context;
        this.nests = join.options.into() != null;
        Duration before = before(join.options);
        Duration after = after(join.options);
        Duration beyond = join.options.grace().plus(TICK);
        TimedEvents lefts = new TimedEvents(join.left, stateOf(join, join.left), context);
        TimedEvents rights = new TimedEvents(join.right, stateOf(join, join.right), context);
        boolean ends = join.options.hasRange();
        this.left = ends
                ? new Side(join.left, lefts, before, after, after.plus(beyond))
                : new Side(join.left, lefts, null, null, null);
        // Matches are nested only when the left event goes.
        this.right = ends
                ? new Side(
                        join.right,
                        rights,
                        after,
                        before,
                        before.plus(nests ? after : Duration.ZERO).plus(beyond))
                : new Side(join.right, rights, null, null, null);
    }

    static void declare(JoinPlan join, PlanContext plan) {
        Join.Options options = join.options;
        List<JoinSide> sides = List.of(join.left, join.right);
        sides.forEach(side -> TimedEvents.declare(side, stateOf(join, side), plan));
        if (options.hasRange()) {
            boolean leftStandsAlone = join.left.isOuter || options.kind().filters() || options.into() != null;
            plan.timers(TimeDomain.EVENT_TIME);
            // The host rounds the watermark down to a millisecond, and an event's time may be finer.
            plan.keepsTime(options.grace()
                    .plus(Collections.max(List.of(
                            leftStandsAlone ? after(options).plus(TICK) : Duration.ZERO,
                            join.right.isOuter ? before(options).plus(TICK) : Duration.ZERO))));
            plan.output(LATE, join.pair);
        }
    }

    private static Duration before(Join.Options options) {
        return requireNonNullElse(options.before(), requireNonNullElse(options.within(), Duration.ZERO));
    }

    private static Duration after(Join.Options options) {
        return requireNonNullElse(options.after(), requireNonNullElse(options.within(), Duration.ZERO));
    }

    /** Events that were kept or matched by other rules must not be read as these. */
    private static String stateOf(JoinPlan join, JoinSide side) {
        Join.Options options = join.options;
        return "the %s events of a %s join%s%s"
                .formatted(
                        side.name,
                        options.into() == null ? options.kind().name().toLowerCase(Locale.ROOT) : "nesting",
                        options.hasRange()
                                ? " from %s before to %s after with a grace of %s"
                                        .formatted(before(options), after(options), options.grace())
                                : "",
                        options.where() == null || options.into() != null ? "" : " where " + options.where());
    }

    @Override
    public void apply(Event event, TableRow row) {
        boolean isLeft = event.getInputName().equals(JoinPlan.LEFT);
        Side side = isLeft ? left : right;
        TimedEvents.Held held = side.events().hold(event, row);
        if (!side.of().canMatch(event)) {
            giveAlone(side, held, List.of());
        } else if (join.options.hasRange()
                && held.time()
                        .plus(join.options.grace())
                        .isBefore(context.timers().eventTime())) {
            context.emit(
                    LATE,
                    context.newEvent(LATE)
                            .key(isLeft ? row.key() : null)
                            .set(side.of().name, row.values())
                            .build());
        } else {
            boolean hasMatched = !nests && meetPartners(side, held);
            if (!(hasMatched && isLeft && type.filters())) {
                side.events().add(held, hasMatched);
                if (side.keptFor() != null) {
                    context.timers().set(TimeDomain.EVENT_TIME, held.time().plus(side.keptFor()));
                }
            }
        }
    }

    /** Says whether there was any. */
    private boolean meetPartners(Side side, TimedEvents.Held held) {
        boolean isLeft = side.equals(left);
        boolean[] any = {false};
        readMatches(side, held, partner -> {
            any[0] = true;
            TimedEvents.Held ofLeft = isLeft ? held : partner;
            if (!type.filters()) {
                output.speakFor(Collections.max(List.of(held.time(), partner.time())), ofLeft.headers());
                output.give(side.of(), held.row(), partner.row());
                if (otherThan(side).of().isOuter && !partner.hasMatched()) {
                    otherThan(side).events().put(partner, true);
                }
                return true;
            }
            if (type == Join.Type.SEMI) {
                output.speakFor(ofLeft.time(), ofLeft.headers());
                output.give(join.left, ofLeft.row(), null);
            }
            if (!isLeft) {
                left.events().remove(partner);
            }
            return !isLeft;
        });
        return any[0];
    }

    private void readMatches(Side side, TimedEvents.Held held, Predicate<TimedEvents.Held> reader) {
        otherThan(side)
                .events()
                .read(
                        side.back() == null ? null : held.time().minus(side.back()),
                        side.ahead() == null ? null : held.time().plus(side.ahead()),
                        partner -> !output.matches(side.of(), held.row(), partner.row()) || reader.test(partner));
    }

    @Override
    public void onTimer(Instant due) {
        for (Side side : List.of(left, right)) {
            Instant time = due.minus(requireNonNull(side.keptFor()));
            side.events().read(time, time, held -> {
                if (!held.hasMatched()) {
                    giveAlone(side, held, nests && side.equals(left) ? matchesInOrder(held) : List.of());
                }
                side.events().remove(held);
                return true;
            });
        }
    }

    private List<TableRow> matchesInOrder(TimedEvents.Held held) {
        List<TimedEvents.Held> matches = new ArrayList<>();
        readMatches(left, held, match -> matches.add(match) && matches.size() <= JoinOutput.MOST_NESTED);
        Comparator<Struct> order = new OrderTerm("", false).byColumn(0);
        for (int i = join.right.order.size(); i > 0; i--) {
            order = new OrderTerm("", join.right.order.get(i - 1).descending())
                    .byColumn(i)
                    .thenComparing(order);
        }
        return matches.stream()
                .sorted(Comparator.comparing(TimedEvents.Held::terms, order))
                .map(TimedEvents.Held::row)
                .toList();
    }

    /** For an event that is in no pair. */
    private void giveAlone(Side side, TimedEvents.Held held, List<TableRow> nested) {
        output.speakFor(held.time(), held.headers());
        if (side.equals(left)) {
            output.give(held.row(), nested);
        } else if (side.of().isOuter) {
            output.give(side.of(), held.row(), null);
        }
    }

    private Side otherThan(Side side) {
        return side.equals(left) ? right : left;
    }
}
