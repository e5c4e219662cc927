package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.process.ExitStatus;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.testkit.yaml.CaseResult;
import dev.stagecraft.internal.testkit.yaml.JUnitXml;
import dev.stagecraft.internal.testkit.yaml.PipelineTests;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "test", description = "Runs YAML pipeline tests. They need no server, and do not read the environment.")
public final class TestCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..*",
            paramLabel = "PATH",
            description = "A *.test.yaml file, or a folder that has some at any depth; by default the working folder.")
    private List<Path> paths = List.of(Path.of("."));

    @Mixin
    private VariableArguments variables = new VariableArguments();

    @Mixin
    private PluginArguments plugins = new PluginArguments();

    @Option(names = "--junit-xml", paramLabel = "FILE", description = "Also write the results there, for a CI server.")
    private @Nullable Path report;

    @Override
    public Integer call() {
        List<CaseResult> results = new ArrayList<>();
        try (Workspace workspace = new Workspace()) {
            PipelineTests.Context context =
                    new PipelineTests.Context(workspace.catalog(plugins.locations()), variables.values(), true);
            List<PipelineTests.Pending> cases = paths.stream()
                    .flatMap(path -> PipelineTests.find(path, context).stream())
                    .toList();
            for (PipelineTests.Pending pending : cases) {
                CaseResult result = run(pending);
                results.add(result);
                System.out.printf(
                        "%-6s  %s: %s%n", result.status(), result.file().normalize(), result.name());
                System.out.print(result.passed() ? "" : result.message().indent(8));
            }
        }
        if (report != null) {
            JUnitXml.write(results, report);
        }
        long failed = count(results, CaseResult.Status.FAILED);
        long wrong = count(results, CaseResult.Status.ERROR);
        System.out.println(count(results, CaseResult.Status.PASSED) + " passed, " + failed + " failed"
                + (wrong > 0 ? ", " + wrong + " could not run" : ""));
        return failed > 0 ? ExitStatus.BAD_DATA_OR_BUG : wrong > 0 ? ExitStatus.WRONG_CALL : ExitStatus.SUCCESS;
    }

    /** What the stages print is not a result here. */
    private static CaseResult run(PipelineTests.Pending pending) {
        PrintStream results = System.out;
        System.setOut(System.err);
        try {
            return pending.run().get();
        } finally {
            System.setOut(results);
        }
    }

    private static long count(List<CaseResult> results, CaseResult.Status status) {
        return results.stream().filter(result -> result.status() == status).count();
    }
}
