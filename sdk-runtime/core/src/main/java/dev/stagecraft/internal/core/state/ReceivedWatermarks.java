package dev.stagecraft.internal.core.state;

import dev.stagecraft.internal.core.stored.StoredWatermark;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The last watermark from each task that feeds a shuffle. They are stored, since a sender tells each only once, and does not
 * know when its receiver restarts.
 */
public final class ReceivedWatermarks {
    private final ByteStore store;
    private final Map<String, Long> bySender = new HashMap<>();
    private final Map<String, Long> stored = new HashMap<>();
    private long lowest;

    /** @param senders one that has not been heard yet holds time back */
    public ReceivedWatermarks(ByteStore store, List<String> senders) {
        this.store = store;
        for (String sender : senders) {
            byte[] last = store.get(keyOf(sender));
            stored.put(
                    sender,
                    last == null ? Long.MIN_VALUE : StoredWatermark.read(last).time());
        }
        bySender.putAll(stored);
        this.lowest = Collections.min(bySender.values());
    }

    /** Takes one that was sent on its own. */
    public void add(byte[] message) {
        StoredWatermark watermark = StoredWatermark.read(message);
        if (watermark.time() > stored.getOrDefault(watermark.sender(), Long.MIN_VALUE)) {
            stored.put(watermark.sender(), watermark.time());
            store.put(keyOf(watermark.sender()), message);
        }
        reach(watermark.sender(), watermark.time());
    }

    /**
     * Takes one that came with an event, and says whether the lowest has moved. It is not stored, as the same will come on its
     * own. A sender that has restarted may know less than it has said.
     */
    public boolean reach(String sender, long time) {
        long before = bySender.getOrDefault(sender, Long.MIN_VALUE);
        if (time <= before) {
            return false;
        }
        bySender.put(sender, time);
        if (before > lowest) {
            return false;
        }
        lowest = Collections.min(bySender.values());
        return lowest > before;
    }

    public long lowest() {
        return lowest;
    }

    private static byte[] keyOf(String sender) {
        return Region.WATERMARKS.key().text(sender).toBytes();
    }
}
