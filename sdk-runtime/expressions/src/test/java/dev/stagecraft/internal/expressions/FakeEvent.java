package dev.stagecraft.internal.expressions;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.SourcePosition;
import dev.stagecraft.api.internal.values.Absent;
import java.time.Instant;
import java.util.List;

/** An event whose values nobody has checked against its spec. */
record FakeEvent(EventSpec spec, List<Object> values, boolean delete) implements Event, SourcePosition {
    @Override
    public EventSpec getSpec() {
        return spec;
    }

    @Override
    public Object get(int index) {
        return isAbsent(index) ? null : values.get(index);
    }

    @Override
    public Object getKey() {
        return "north";
    }

    @Override
    public long getTime() {
        return 1_616_893_200_000_000_001L;
    }

    @Override
    public List<Header> getHeaders() {
        return List.of(Header.ofText("trace", "t1"), Header.of("empty", null), Header.ofText("trace", "t2"));
    }

    @Override
    public SourcePosition getPosition() {
        return this;
    }

    @Override
    public boolean isDelete() {
        return delete;
    }

    @Override
    public boolean isAbsent(int index) {
        return values.get(index) == Absent.VALUE;
    }

    @Override
    public String getTopic() {
        return "orders";
    }

    @Override
    public int getPartition() {
        return 2;
    }

    @Override
    public long getOffset() {
        return 41;
    }

    @Override
    public Instant getTimestamp() {
        return Instant.ofEpochMilli(1_700_000_000_007L);
    }
}
