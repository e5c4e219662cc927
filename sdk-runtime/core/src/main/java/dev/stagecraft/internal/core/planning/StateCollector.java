package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.TimeDomain;
import dev.stagecraft.internal.core.state.StateDeclaration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects what a stage declares that it keeps between records. */
final class StateCollector {
    private final Map<String, StateDeclaration> states = new LinkedHashMap<>();
    private final Set<TimeDomain> timers = EnumSet.noneOf(TimeDomain.class);
    private @Nullable List<Expression> parts;
    private boolean groups;
    private @Nullable Batching batching;

    void partitionBy(List<Expression> keyParts, boolean alsoTheOutputKey) {
        parts = List.copyOf(keyParts);
        groups = alsoTheOutputKey;
    }

    StateDeclaration add(StateDeclaration state) {
        if (states.put(state.name(), state) != null) {
            throw new ConfigurationException("the stage declares the state \"" + state.name() + "\" twice");
        }
        return state;
    }

    void addTimers(TimeDomain domain) {
        timers.add(domain);
    }

    void batches(Batching sizes) {
        batching = sizes;
    }

    boolean isKeyed() {
        return parts != null || !states.isEmpty() || !timers.isEmpty();
    }

    /** Null for the event's key. */
    @Nullable
    List<Expression> parts() {
        return parts;
    }

    boolean groups() {
        return groups;
    }

    Map<String, StateDeclaration> states() {
        return states;
    }

    Set<TimeDomain> timers() {
        return timers;
    }

    @Nullable
    Batching batching() {
        return batching;
    }
}
