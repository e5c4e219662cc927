package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.host.Exits;
import dev.stagecraft.internal.core.planning.Edge;
import java.util.ArrayList;
import java.util.List;

/** Hands the host the events of an output that no step reads. */
public final class ExitOperator implements Operator {
    private final String step;
    private final Edge edge;
    private final Exits exits;
    private final Outbox outbox;
    private final List<RuntimeEvent> inbox = new ArrayList<>();

    public ExitOperator(String step, Edge edge, Exits exits, ChainContext chain) {
        this.step = step;
        this.edge = edge;
        this.exits = exits;
        this.outbox = chain.outbox();
        chain.wiring().readersOf(edge).add(inbox::add);
    }

    @Override
    public String id() {
        return step;
    }

    @Override
    public List<RuntimeEvent> inbox() {
        return inbox;
    }

    @Override
    public void run(Arrival arrival) {
        for (RuntimeEvent event : inbox) {
            outbox.add(exits.prepare(edge, event));
        }
    }

    @Override
    public void recordPassed(Arrival arrival) {
        inbox.clear();
    }

    @Override
    public void recordFailed() {
        inbox.clear();
    }
}
