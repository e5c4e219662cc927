package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.graph.Direction;
import dev.stagecraft.internal.cli.graph.Graph;
import dev.stagecraft.internal.cli.graph.Mermaid;
import dev.stagecraft.internal.cli.graph.Svg;
import dev.stagecraft.internal.cli.process.Workspace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "graph", description = "Checks a pipeline, and prints a drawing of its steps. It writes nothing else.")
public final class GraphCommand implements Runnable {
    enum Format {
        MERMAID,
        SVG
    }

    @Mixin
    private PipelineArguments pipeline = new PipelineArguments();

    @Option(names = "--format", paramLabel = "FORMAT", description = "mermaid (the default) or svg.")
    private Format format = Format.MERMAID;

    @Option(names = "--direction", paramLabel = "WAY", description = "Where events flow: right (the default) or down.")
    private Direction direction = Direction.RIGHT;

    @Override
    public void run() {
        try (Workspace workspace = new Workspace()) {
            Graph graph = Graph.of(pipeline.plan(workspace));
            System.out.print(format == Format.SVG ? Svg.file(graph, direction) : Mermaid.of(graph, direction));
        }
    }
}
