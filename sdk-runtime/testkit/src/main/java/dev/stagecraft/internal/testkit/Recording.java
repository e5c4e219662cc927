package dev.stagecraft.internal.testkit;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.letters.Letter;
import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.core.sources.SourceRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a run has given so far. */
final class Recording implements RunObserver {
    private final Plan plan;
    private final Map<String, List<Event>> events = new LinkedHashMap<>();
    private final List<Rejection> rejections = new ArrayList<>();
    private final List<Letter> letters = new ArrayList<>();

    Recording(Plan plan) {
        this.plan = plan;
        plan.sources().forEach(source -> events.put(source.id(), new ArrayList<>()));
        for (PlannedStep step : plan.steps()) {
            step.outputs().keySet().stream()
                    .map(step::edgeOf)
                    .filter(Edge::isPublic)
                    .forEach(edge -> events.put(edge.toString(), new ArrayList<>()));
        }
    }

    @Override
    public void emitted(Edge edge, Event event) {
        events.computeIfAbsent(edge.toString(), unused -> new ArrayList<>()).add(event);
    }

    @Override
    public void rejected(SourceRecord record, String step, Failure failure) {
        boolean deadLetter = plan.definitions().stream()
                .anyMatch(known -> known.id().equals(step) && known.onError() instanceof ErrorPolicy.DeadLetter);
        rejections.add(new Rejection(step, failure.message(), record.position(), deadLetter));
        if (deadLetter) {
            letters.add(new Letter(
                    record.original(),
                    plan.definition().name(),
                    step,
                    failure.message(),
                    record.position(),
                    record.form()));
        }
    }

    /** Those that have come since the last call. */
    List<Letter> takeLetters() {
        List<Letter> taken = List.copyOf(letters);
        letters.clear();
        return taken;
    }

    /** A live view. */
    List<Event> events(String output) {
        List<Event> given = events.get(output);
        if (given == null) {
            throw new ConfigurationException(Names.unknown("step or output", output, events.keySet())
                    + "\nthe pipeline has: " + String.join(", ", events.keySet()));
        }
        return Collections.unmodifiableList(given);
    }

    List<Rejection> rejections() {
        return List.copyOf(rejections);
    }
}
