package dev.stagecraft.internal.core.runtime;

import dev.stagecraft.internal.core.events.RecordPosition;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The call that a chain is in, for another thread to look at. Noting it costs no lock and no clock. */
public final class Activity {
    /** One try at a record or a batch, or a stage's start, flush or close. */
    public static final class Call {
        final Thread thread = Thread.currentThread();
        private final @Nullable RecordPosition position;
        private final String purpose;

        /** Read without a lock: a thread that hangs has long since written it. */
        public String step;

        private Call(String step, @Nullable RecordPosition position, String purpose) {
            this.step = step;
            this.position = position;
            this.purpose = purpose;
        }

        /** The record that it is at, or else what it is for. */
        String subject() {
            return position == null ? "to " + purpose : "at " + position;
        }
    }

    private final AtomicReference<@Nullable Call> current = new AtomicReference<>();

    private final ServerWait sending = new ServerWait();

    /** The chain's waits for pooled producers. */
    public ServerWait sending() {
        return sending;
    }

    public Call begin(String step, RecordPosition position) {
        return begin(new Call(step, position, "process"));
    }

    /** @param purpose of a call that is about no record, as a verb */
    public void begin(String step, String purpose) {
        begin(new Call(step, null, purpose));
    }

    private Call begin(Call call) {
        current.lazySet(call);
        return call;
    }

    public void end() {
        current.lazySet(null);
    }

    @Nullable
    Call current() {
        return current.get();
    }
}
