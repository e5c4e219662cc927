package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.planning.Plan;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** How a command is told which pipeline to plan. */
final class PipelineArguments {
    @Parameters(
            index = "0",
            paramLabel = "PIPELINE",
            description = "The pipeline file, script or bundle, local or on HDFS.")
    private String pipeline = "";

    @Mixin
    private VariableArguments variables = new VariableArguments();

    @Mixin
    private PluginArguments plugins = new PluginArguments();

    @Mixin
    private KafkaArguments kafka = new KafkaArguments();

    Plan plan(Workspace workspace) {
        kafka.requireUseFor(pipeline);
        return workspace.plan(pipeline, kafka.addTo(variables.values()), plugins.locations());
    }

    /** Only its outline, for which no plugin or topic has to exist. */
    PipelineDefinition read(Workspace workspace) {
        kafka.requireUseFor(pipeline);
        return workspace.read(pipeline, kafka.addTo(variables.values()));
    }
}
