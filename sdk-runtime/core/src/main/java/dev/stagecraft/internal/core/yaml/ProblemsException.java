package dev.stagecraft.internal.core.yaml;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;

/** Everything that is wrong with a file, in the order of its lines. */
public final class ProblemsException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean outage;

    ProblemsException(List<Problem> problems) {
        super(problems.stream()
                .sorted(Comparator.comparingInt(problem -> problem.location().line()))
                .map(Problem::toString)
                .distinct()
                .collect(joining("\n")));
        this.outage = problems.stream().allMatch(Problem::outage);
    }

    /** Whether nothing is wrong but the surroundings, so that another try may succeed. */
    public boolean isOutage() {
        return outage;
    }

    /** Of one problem. */
    public static ProblemsException at(Location location, String message) {
        return new ProblemsException(List.of(new Problem(location, message, false)));
    }
}
