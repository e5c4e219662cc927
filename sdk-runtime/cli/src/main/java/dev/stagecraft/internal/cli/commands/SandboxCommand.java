package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.internal.cli.demo.Example;
import dev.stagecraft.internal.cli.demo.OpenSandbox;
import dev.stagecraft.internal.cli.process.ExitStatus;
import dev.stagecraft.internal.cli.process.Termination;
import dev.stagecraft.internal.cli.process.Workspace;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "sandbox",
        description =
                "Runs Kafka, HDFS and a development registry on loopback until stopped, and prints their addresses.")
public final class SandboxCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "An example whose files, tables and input topics are loaded.")
    private @Nullable String job;

    @Override
    public Integer call() throws Exception {
        Example example = job == null ? null : Example.named(job);
        CountDownLatch stop = new CountDownLatch(1);
        Termination.onSignal(stop::countDown);
        try (Workspace workspace = new Workspace();
                OpenSandbox sandbox = OpenSandbox.start()) {
            sandbox.compileProtobufWith(workspace.catalog(List.of()));
            if (example != null) {
                example.loadInto(sandbox);
            }
            sandbox.variables()
                    .forEach((name, value) ->
                            System.out.println("export " + name + "='" + value.replace("'", "'\\''") + "'"));
            System.err.println(
                    "The sandbox is up. Paste the lines above into another shell. Ctrl-C stops it, and its data goes with it.");
            stop.await();
        }
        return ExitStatus.SUCCESS;
    }
}
