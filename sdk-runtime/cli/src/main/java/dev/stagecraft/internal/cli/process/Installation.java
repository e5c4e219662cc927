package dev.stagecraft.internal.cli.process;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import java.nio.file.Path;

/** The folders of the distribution that this program runs from. */
public final class Installation {
    private Installation() {}

    public static String version() {
        return requireNonNullElse(Installation.class.getPackage().getImplementationVersion(), "unknown");
    }

    public static Path builtInStages() {
        return home().resolve("stages");
    }

    public static Path sdk() {
        return home().resolve("sdk");
    }

    public static Path examples() {
        return home().resolve("examples");
    }

    private static Path home() {
        String home = System.getProperty("stagecraft.home");
        if (home == null) {
            throw new ConfigurationException(
                    "start this program with bin/stagecraft, or set -Dstagecraft.home to its folder");
        }
        return Path.of(home);
    }
}
