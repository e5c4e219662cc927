package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.display.LetterSummary;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.kafkastreams.LetterChoice;
import dev.stagecraft.internal.kafkastreams.WaitingLetters;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "dismiss", description = "Gives up a pipeline's dead letters for good, after showing which.")
public final class DismissCommand implements Runnable {
    @Mixin
    private PipelineArguments pipeline = new PipelineArguments();

    @Mixin
    private LetterArguments chosen = new LetterArguments();

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Override
    public void run() {
        LetterChoice choice = chosen.choice();
        try (Workspace workspace = new Workspace()) {
            WaitingLetters letters = new WaitingLetters(pipeline.plan(workspace), workspace.surroundings(), choice);
            LetterSummary summary = new LetterSummary();
            letters.forEach(summary::add);
            summary.lines().forEach(System.out::println);
            if (summary.total() > 0) {
                System.out.println("Once dismissed, these can never be replayed.");
                confirmation.require();
                System.out.println("Dead letters dismissed: " + letters.dismiss());
            }
        }
    }
}
