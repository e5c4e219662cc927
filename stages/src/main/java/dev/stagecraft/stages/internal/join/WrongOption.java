package dev.stagecraft.stages.internal.join;

import dev.stagecraft.api.ConfigurationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A problem that belongs to one option. */
final class WrongOption extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String option;

    WrongOption(String option, @Nullable String message) {
        super(message);
        this.option = option;
    }

    /** Gives what an option leads to, and blames the option if that is refused. */
    static <T> T in(String option, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (ConfigurationException e) {
            throw new WrongOption(option, e.getMessage());
        }
    }
}
