package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.api.ConfigurationException;
import java.io.Console;
import picocli.CommandLine.Option;

/** How a command asks before it does what cannot be undone. */
final class Confirmation {
    @Option(
            names = {"-y", "--yes"},
            description = "Do it without asking.")
    private boolean yes;

    /** @throws ConfigurationException unless the flag or the user says yes */
    void require() {
        if (!yes && !isAnsweredYes()) {
            throw new ConfigurationException("nothing was changed; to go ahead, answer yes or add --yes");
        }
    }

    @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17 and 25.
    private static boolean isAnsweredYes() {
        Console terminal = System.console();
        String answer = terminal == null ? null : terminal.readLine("Go ahead? [yes/no] ");
        return answer != null && answer.strip().matches("(?i)y|yes");
    }
}
