package dev.stagecraft.internal.core.operators;

import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.runtime.RunObserver;

/** Tells an observer of an event, once it is known what became of its record. Running it says that the record passed. */
record EventReport(RunObserver observer, Edge edge, RuntimeEvent event) implements Runnable {
    @Override
    public void run() {
        observer.emitted(edge, event);
    }

    void undo(String failedIn) {
        observer.undone(edge, event, failedIn);
    }
}
