package dev.stagecraft.internal.core.failures;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DatabaseErrors;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.api.internal.checks.SqlBlame;
import dev.stagecraft.internal.core.secrets.Redaction;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** An exception from a stage or a service, and what it means for the run. */
public record Failure(Kind kind, String message, Throwable cause) {
    /** Whose fault it is. */
    public enum Kind {
        /** The record's. */
        BAD_DATA,
        /** The stage threw something that it does not explain. It counts against the record, and has a stack trace. */
        UNEXPECTED,
        CONFIGURATION,
        OUTAGE
    }

    private static final int MOST_CAUSES = 20;

    /** The message goes into logs and dead letters, and a stage or its library may have quoted a secret in it. */
    public Failure {
        message = Redaction.apply(message);
    }

    /** Looks through wrappers, such as a future's or a cache's, so that an outage is never taken for a bad record. */
    public static Failure of(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .map(Failure::recognise)
                .flatMap(Optional::stream)
                .findFirst()
                .orElseGet(() -> new Failure(Kind.UNEXPECTED, thrown.toString(), thrown));
    }

    public boolean blamesTheRecord() {
        return kind == Kind.BAD_DATA || kind == Kind.UNEXPECTED;
    }

    /** Where an unexpected exception was thrown. */
    public Optional<StackTraceElement> origin() {
        return kind == Kind.UNEXPECTED ? Arrays.stream(cause.getStackTrace()).findFirst() : Optional.empty();
    }

    private static Optional<Failure> recognise(Throwable thrown) {
        String message = String.valueOf(thrown.getMessage());
        if (thrown instanceof BadValueException) {
            return Optional.of(new Failure(Kind.BAD_DATA, message, thrown));
        }
        if (thrown instanceof ConfigurationException) {
            return Optional.of(new Failure(Kind.CONFIGURATION, message, thrown));
        }
        if (thrown instanceof TransientException) {
            return Optional.of(new Failure(Kind.OUTAGE, message, thrown));
        }
        if (thrown instanceof InterruptedException) {
            return Optional.of(new Failure(Kind.OUTAGE, "interrupted", thrown));
        }
        if (thrown instanceof OutOfMemoryError) {
            return Optional.of(new Failure(
                    Kind.CONFIGURATION,
                    "out of memory (%s) with a heap of %s MB; give Java more, as with STAGECRAFT_OPTS=-Xmx2g"
                            .formatted(message, Runtime.getRuntime().maxMemory() >> 20),
                    thrown));
        }
        return thrown instanceof SQLException sql
                ? Optional.of(new Failure(kindOf(sql), "the database: " + DatabaseErrors.reason(sql), sql))
                : Optional.empty();
    }

    /** Stages use the host's pools, so the host knows these exceptions for them. */
    private static Kind kindOf(SQLException thrown) {
        return switch (SqlBlame.of(thrown)) {
            case DATA -> Kind.BAD_DATA;
            case SETUP -> Kind.CONFIGURATION;
            case OUTAGE, UNKNOWN -> Kind.OUTAGE;
        };
    }
}
