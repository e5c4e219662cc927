package dev.stagecraft.internal.kafkastreams;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.Plan;
import java.util.HashSet;
import java.util.Set;

/** The dead letters that have one of these steps, one of these causes and one of these addresses. An empty set allows any. */
public record LetterChoice(Set<String> steps, Set<String> causes, Set<String> addresses) {
    public static final LetterChoice ALL = new LetterChoice(Set.of(), Set.of(), Set.of());

    /** @throws ConfigurationException if a cause is no id */
    public LetterChoice {
        for (String cause : causes) {
            if (!LetterCause.ID.matcher(cause).matches()) {
                throw new ConfigurationException(
                        "--cause: expected an id of 8 characters, as stagecraft dead-letters shows it, found "
                                + Names.quote(cause));
            }
        }
    }

    /** With the steps of each query that is among its own. */
    LetterChoice withQueriesOf(Plan plan) {
        Set<String> all = new HashSet<>(steps);
        for (StepDefinition step : plan.definitions()) {
            if (step.queryId().filter(steps::contains).isPresent()) {
                all.add(step.id());
            }
        }
        return new LetterChoice(all, causes, addresses);
    }

    boolean includes(WaitingLetter letter) {
        return (steps.isEmpty()
                        || steps.contains(letter.step())
                        || steps.contains(Edge.parse(letter.step()).step()))
                && (addresses.isEmpty() || addresses.contains(letter.position().address()))
                && (causes.isEmpty() || causes.contains(letter.cause()));
    }
}
