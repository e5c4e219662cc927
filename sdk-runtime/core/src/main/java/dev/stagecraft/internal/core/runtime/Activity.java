package dev.stagecraft.internal.core.runtime;

import dev.stagecraft.internal.core.events.RecordPosition;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The call that a chain is in, for another thread to look at. Noting it costs no lock and no clock. */
public final class Activity {
    /** One try at a record or a batch, or a stage's start, flush or close. */
    public static final class Call {
        final Thread thread = Thread.currentThread();
        final @Nullable RecordPosition position;

        /** Read without a lock: a thread that hangs has long since written it. */
        public String step;

        private Call(String step, @Nullable RecordPosition position) {
            this.step = step;
            this.position = position;
        }
    }

    private final AtomicReference<@Nullable Call> current = new AtomicReference<>();

    private final ServerWait sending = new ServerWait();

    /** The chain's waits for pooled producers. */
    public ServerWait sending() {
        return sending;
    }

    /** @param position null for a call that is about no record */
    public Call begin(String step, @Nullable RecordPosition position) {
        Call call = new Call(step, position);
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
