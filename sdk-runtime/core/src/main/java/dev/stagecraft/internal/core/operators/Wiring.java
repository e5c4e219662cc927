package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.PlannedStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Who takes the events of each edge within one instance of a chain. */
public final class Wiring {
    private final Map<Edge, List<Consumer<RuntimeEvent>>> readers = new HashMap<>();

    /** A live view, so that a step can be made before those that read it. */
    public List<Consumer<RuntimeEvent>> readersOf(Edge edge) {
        return readers.computeIfAbsent(edge, unused -> new ArrayList<>());
    }

    public void connect(PlannedStep step, List<RuntimeEvent> inbox) {
        step.inlets()
                .forEach(inlet -> readersOf(inlet.edge())
                        .add(event -> inbox.add(inlet.adapter().apply(event))));
    }
}
