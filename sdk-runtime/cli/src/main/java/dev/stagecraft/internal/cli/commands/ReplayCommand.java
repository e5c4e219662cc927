package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.cli.run.Monitoring;
import dev.stagecraft.internal.cli.run.PipelineRun;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.kafkastreams.Replay;
import dev.stagecraft.internal.kafkastreams.RunOptions;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "replay",
        description =
                "Feeds a pipeline's waiting dead letters back through it, each once. If no copy is running, it then runs one as run --drain does.")
public final class ReplayCommand implements Runnable {
    @Mixin
    private PipelineArguments pipeline = new PipelineArguments();

    @Mixin
    private LetterArguments chosen = new LetterArguments();

    @Mixin
    private RunArguments flags = new RunArguments();

    @Override
    public void run() {
        try (Workspace workspace = new Workspace()) {
            Plan plan = pipeline.plan(workspace);
            Set<String> skipped = flags.skipped(plan);
            RunOptions options = flags.options(Set.of());
            Replay replay = new Replay(plan, workspace.surroundings(), chosen.choice(), skipped, options.keepingRows());
            replay.queueLetters();
            System.out.println("Dead letters queued: " + replay.queued()
                    + (replay.passedOver() == 0 ? "" : "; other messages passed over: " + replay.passedOver()));
            if (replay.isPipelineRunning()) {
                System.out.println("The running pipeline takes them from here.");
            } else {
                PipelineRun.run(plan, workspace, new PipelineRun.Choices(options, true, skipped), new Monitoring());
            }
        }
    }
}
