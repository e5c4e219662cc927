package dev.stagecraft.internal.core.failures;

import java.util.stream.Stream;

/** Closes several things, each of them whatever the others throw. */
public final class Closing {
    private Closing() {}

    /** @throws RunFailedException the first failure, with the later ones as suppressed */
    public static void all(Stream<? extends AutoCloseable> parts, String context) {
        RunFailedException first = null;
        for (AutoCloseable part : parts.toList()) {
            try {
                part.close();
            } catch (Exception e) {
                if (first == null) {
                    first = RunFailedException.of(context, e);
                } else {
                    first.addSuppressed(e);
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }

    /** For what is closed because of a failure, which stays the one that is reported. */
    public static void after(Throwable failure, AutoCloseable part) {
        try {
            part.close();
        } catch (Exception e) {
            failure.addSuppressed(e);
        }
    }
}
