package dev.stagecraft.internal.connections;

import static java.util.Objects.requireNonNullElse;

import java.util.Objects;
import java.util.stream.Stream;

/** Looks into the chains of exceptions that clients throw. */
public final class Causes {
    /** A chain can be a circle. */
    private static final int MOST = 20;

    private Causes() {}

    /** The exception itself first. */
    public static Stream<Throwable> of(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MOST);
    }

    public static boolean include(Throwable thrown, Class<? extends Throwable> kind) {
        return of(thrown).anyMatch(kind::isInstance);
    }

    static String rootLine(Throwable thrown) {
        return firstLine(of(thrown).reduce(thrown, (outer, inner) -> inner));
    }

    public static String firstLine(Throwable thrown) {
        return requireNonNullElse(thrown.getMessage(), thrown.toString())
                .lines()
                .findFirst()
                .orElse("");
    }
}
