package dev.stagecraft.internal.core.failures;

/** Carries a host's own exception, such as its store's, past the stage and the error policy, and back to the host. */
public final class HostError extends Error {
    private static final long serialVersionUID = 1;

    private final RuntimeException original;

    public HostError(RuntimeException original) {
        super(original);
        this.original = original;
    }

    public RuntimeException original() {
        return original;
    }
}
