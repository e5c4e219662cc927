package dev.stagecraft.internal.core.yaml;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects problems, so that the user sees them all at once. */
public final class Problems {
    private final List<Problem> found;
    private final Set<String> serversDown;
    private final String subject;

    public Problems() {
        this(new ArrayList<>(), new HashSet<>(), "");
    }

    private Problems(List<Problem> found, Set<String> serversDown, String subject) {
        this.serversDown = serversDown;
        this.found = found;
        this.subject = subject;
    }

    /** A view that adds to the same collection, and starts each message with its subject, such as a step. */
    public Problems about(String kind, String name) {
        return new Problems(found, serversDown, kind + " \"" + name + "\": ");
    }

    public void add(Location location, String message) {
        found.add(new Problem(location, subject + message, false));
    }

    public void addOutage(Location location, String message) {
        found.add(new Problem(location, subject + message, true));
    }

    /** The action's result, or null after its failure was added as a problem. */
    public <T> @Nullable T attempt(Location location, Supplier<T> action) {
        try {
            return action.get();
        } catch (ConfigurationException e) {
            add(location, String.valueOf(e.getMessage()));
        } catch (TransientException e) {
            addOutage(location, String.valueOf(e.getMessage()));
        }
        return null;
    }

    /** Like {@link #attempt}, but a server that was down is not waited for a second time. */
    public <T> @Nullable T attemptOn(String server, Location location, Supplier<T> action) {
        if (serversDown.contains(server)) {
            return null;
        }
        return attempt(location, () -> {
            try {
                return action.get();
            } catch (TransientException e) {
                serversDown.add(server);
                throw e;
            }
        });
    }

    /** Without their places. */
    public List<String> messages() {
        return found.stream().map(Problem::message).toList();
    }

    public int count() {
        return found.size();
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw toException();
        }
    }

    public ProblemsException toException() {
        return new ProblemsException(found);
    }
}
