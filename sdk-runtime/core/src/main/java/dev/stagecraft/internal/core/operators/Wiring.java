package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.PlannedStep;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/** Who takes the events of each edge within one instance of a chain. */
public final class Wiring {
    record Detached(Entrance entrance, RuntimeEvent event) {}

    /** The events whose own record has passed, and that have yet to enter their steps. */
    final Queue<Detached> detached = new ArrayDeque<>();

    private final Map<Edge, List<Consumer<RuntimeEvent>>> readers = new HashMap<>();

    /** A live view, so that a step can be made before those that read it. */
    public List<Consumer<RuntimeEvent>> readersOf(Edge edge) {
        return readers.computeIfAbsent(edge, unused -> new ArrayList<>());
    }

    public void fuse(PlannedStep.Inlet inlet, List<RuntimeEvent> inbox) {
        readersOf(inlet.edge()).add(event -> inbox.add(inlet.adapter().apply(event)));
    }

    public void detach(PlannedStep.Inlet inlet, Entrance entrance, Outbox outbox) {
        readersOf(inlet.edge()).add(event -> {
            Detached next = new Detached(entrance, inlet.adapter().apply(event));
            outbox.add(() -> detached.add(next));
        });
    }
}
