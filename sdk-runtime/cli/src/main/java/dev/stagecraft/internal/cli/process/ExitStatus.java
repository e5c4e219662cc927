package dev.stagecraft.internal.cli.process;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.failures.RunFailedException;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import java.io.PrintWriter;

/** Turns a failure into a message, and a status that tells a supervisor whether a restart is worth it. */
public final class ExitStatus {
    public static final int SUCCESS = 0;
    public static final int BAD_DATA_OR_BUG = 1;
    public static final int WRONG_CALL = 2;
    static final int OUTAGE = 3;

    private ExitStatus() {}

    public static int report(Throwable thrown, boolean verbose, PrintWriter err) {
        if (thrown instanceof ProblemsException problems) {
            err.println(problems.getMessage());
            return problems.isOutage() ? OUTAGE : WRONG_CALL;
        }
        Failure failure = thrown instanceof RunFailedException run
                ? new Failure(run.kind(), String.valueOf(run.getMessage()), requireNonNullElse(run.getCause(), run))
                : Failure.of(thrown);
        err.println("stagecraft: " + failure.message());
        if (verbose || failure.kind() == Failure.Kind.UNEXPECTED) {
            failure.cause().printStackTrace(err);
        }
        err.flush();
        return switch (failure.kind()) {
            case BAD_DATA, UNEXPECTED -> BAD_DATA_OR_BUG;
            case CONFIGURATION -> WRONG_CALL;
            case OUTAGE -> OUTAGE;
        };
    }
}
