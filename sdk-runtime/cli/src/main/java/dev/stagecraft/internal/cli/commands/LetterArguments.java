package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.kafkastreams.LetterChoice;
import java.util.HashSet;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flags that choose among the dead letters that wait. */
final class LetterArguments {
    @Option(
            names = "--step",
            paramLabel = "STEP",
            description = "Only the letters that failed in this step. May be repeated.")
    private Set<String> steps = new HashSet<>();

    @Option(
            names = "--cause",
            paramLabel = "ID",
            description = "Only the letters with this cause, as dead-letters shows it. May be repeated.")
    private Set<String> causes = new HashSet<>();

    @Option(
            names = "--letter",
            paramLabel = "TOPIC:PARTITION:OFFSET",
            description = "Only this letter, as dead-letters --each shows it. May be repeated.")
    private Set<String> addresses = new HashSet<>();

    LetterChoice choice() {
        return new LetterChoice(steps, causes, addresses);
    }
}
