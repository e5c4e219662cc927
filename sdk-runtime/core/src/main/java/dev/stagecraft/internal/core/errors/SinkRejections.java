package dev.stagecraft.internal.core.errors;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Deferred;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.sources.SourceRecord;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Collects the records that sinks reject after they have passed, until a moment at which their letters can be sent. */
public final class SinkRejections {
    /** One try at one record. */
    private static final class Ticket {
        final SourceRecord record;
        final long flushes;
        boolean settled;

        Ticket(SourceRecord record, long flushes) {
            this.record = record;
            this.flushes = flushes;
        }
    }

    private record Rejection(Ticket ticket, String step, String reason) {}

    private final Queue<Rejection> rejections = new ArrayDeque<>();
    private @Nullable SourceRecord inHand;
    private @Nullable Ticket ticket;
    private long flushes;

    public void begin(SourceRecord record) {
        inHand = record;
        ticket = null;
    }

    /** The record has gone to its policy already, or will be tried again. */
    public void recordFailed() {
        if (ticket != null) {
            ticket.settled = true;
        }
    }

    public Deferred defer(String step) {
        Ticket own = ticket != null ? ticket : new Ticket(requireNonNull(inHand), flushes);
        ticket = own;
        return reason -> {
            if (own.flushes != flushes) {
                throw new IllegalStateException(
                        "the event was flushed, and may be committed, so it can no longer be rejected");
            }
            rejections.add(new Rejection(own, step, reason));
        };
    }

    public void handTo(BadRecords policies) {
        for (Rejection next = rejections.poll(); next != null; next = rejections.poll()) {
            if (!next.ticket().settled) {
                next.ticket().settled = true;
                policies.handleAfterPassing(
                        next.ticket().record, next.step(), Failure.of(new BadValueException(next.reason())));
            }
        }
    }

    public void flushed() {
        flushes++;
    }
}
