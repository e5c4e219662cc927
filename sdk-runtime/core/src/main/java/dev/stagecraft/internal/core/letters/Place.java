package dev.stagecraft.internal.core.letters;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where an event or a timer stands within a running pipeline.
 *
 * @param chain the origin of its chain
 * @param partition of that chain's input
 * @param before the step that it is about to enter, or null
 * @param after the {@code step} or {@code step.output} that it has just left, or null
 */
public record Place(
        String chain,
        int partition,
        @Nullable String before,
        @Nullable String after) {
    /** The step that it enters, or has left. */
    public Optional<PlannedStep> stepIn(Plan plan) {
        return Stream.concat(
                        plan.stepsIn(chain).stream(),
                        plan.shufflesAfter(chain).stream()
                                .filter(step -> step.id().equals(before)))
                .filter(step -> step.id().equals(before) || outputOf(step).isPresent())
                .findFirst();
    }

    /** The output of a step that it has left. */
    public Optional<String> outputOf(PlannedStep step) {
        return step.outputs().keySet().stream()
                .filter(name -> step.edgeOf(name).toString().equals(after))
                .findFirst();
    }

    /**
     * Where a letter goes back in.
     *
     * @throws ConfigurationException if the pipeline no longer has that place
     */
    public static Place of(Letter letter, Plan plan) {
        RecordPosition position = letter.position();
        if (letter.form().equals(Letter.RECORD)) {
            String source = plan.sourceOf(position.topic())
                    .orElseThrow(() -> new ConfigurationException(
                            "it was read from " + position.topic() + ", which is no longer a source"))
                    .id();
            return new Place(source, position.partition(), null, source);
        }
        Place place = LetterBody.of(letter).place();
        if (place.stepIn(plan).isEmpty()) {
            throw new ConfigurationException(
                    "it belongs at step \"%s\" in the chain of \"%s\", which the pipeline no longer has"
                            .formatted(place.before() != null ? place.before() : place.after(), place.chain()));
        }
        return place;
    }
}
