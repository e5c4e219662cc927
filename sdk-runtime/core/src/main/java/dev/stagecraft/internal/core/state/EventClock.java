package dev.stagecraft.internal.core.state;

import dev.stagecraft.internal.core.stored.Packer;
import dev.stagecraft.internal.core.stored.StoredForm;
import dev.stagecraft.internal.core.stored.Unpacker;

/** How far event time has come for one instance of a step, in nanoseconds. It never goes back, also over a restart. */
public final class EventClock {
    private final ByteStore store;
    private long time = Long.MIN_VALUE;
    private long inherited = Long.MIN_VALUE;

    public EventClock(ByteStore store) {
        this.store = store;
        byte[] stored = store.get(Region.EVENT_CLOCK.prefix());
        if (stored != null) {
            Unpacker in = Unpacker.versioned(StoredForm.EVENT_TIME, stored);
            time = in.number();
            inherited = in.number();
        }
    }

    public long time() {
        return time;
    }

    /**
     * The latest event that a release without watermarks saw here. Its sources kept no time, so this is what the open
     * windows go on from if input stays quiet after the upgrade.
     */
    public long inherited() {
        return inherited;
    }

    public void reach(long newTime) {
        if (newTime > time) {
            time = newTime;
            store.put(
                    Region.EVENT_CLOCK.prefix(),
                    Packer.versioned(StoredForm.EVENT_TIME)
                            .number(time)
                            .number(inherited)
                            .toBytes());
        }
    }
}
