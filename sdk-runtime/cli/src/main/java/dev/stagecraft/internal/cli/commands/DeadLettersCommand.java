package dev.stagecraft.internal.cli.commands;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.cli.display.LetterSummary;
import dev.stagecraft.internal.cli.display.MessageText;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.kafkastreams.LetterChoice;
import dev.stagecraft.internal.kafkastreams.WaitingLetters;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "dead-letters", description = "Counts a pipeline's dead letters that wait, by step and cause.")
public final class DeadLettersCommand implements Runnable {
    @Mixin
    private PipelineArguments pipeline = new PipelineArguments();

    @Mixin
    private LetterArguments chosen = new LetterArguments();

    @Option(names = "--each", description = "Print each letter with its address instead, as JSON Lines.")
    private boolean each;

    @Override
    public void run() {
        LetterChoice choice = chosen.choice();
        try (Workspace workspace = new Workspace()) {
            Plan plan = pipeline.plan(workspace);
            WaitingLetters letters = new WaitingLetters(plan, workspace.surroundings(), choice);
            if (each) {
                PipelineServices services = plan.services();
                MessageText text = new MessageText(
                        workspace.surroundings().cluster(requireNonNull(services.inputConnection())),
                        format -> services.pluginFormat(format, PluginFormat.PLAIN),
                        null,
                        null);
                letters.forEach(letter -> System.out.println(text.lineOf(letter)));
            } else {
                LetterSummary summary = new LetterSummary();
                letters.forEach(summary::add);
                summary.lines().forEach(System.out::println);
            }
        }
    }
}
