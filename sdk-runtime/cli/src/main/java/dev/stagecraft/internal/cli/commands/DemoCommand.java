package dev.stagecraft.internal.cli.commands;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.internal.cli.demo.Example;
import dev.stagecraft.internal.cli.demo.ExampleFeed;
import dev.stagecraft.internal.cli.demo.OpenSandbox;
import dev.stagecraft.internal.cli.display.MessageText;
import dev.stagecraft.internal.cli.display.TableText;
import dev.stagecraft.internal.cli.process.ExitStatus;
import dev.stagecraft.internal.cli.process.Termination;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.cli.run.Monitoring;
import dev.stagecraft.internal.cli.run.PipelineRun;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.connections.TopicReader;
import dev.stagecraft.internal.core.codecs.PluginFormat;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.kafkastreams.RunOptions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "demo",
        description =
                "Starts the sandbox, runs an example, and prints what it wrote. With --console it runs until it is stopped.")
public final class DemoCommand implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "JOB", description = "The example to run; by default customers.")
    private String job = "customers";

    @Mixin
    private MonitoringArguments watching = new MonitoringArguments();

    @Override
    public Integer call() throws Exception {
        Example example = Example.named(job);
        // Before the run has begun, a signal only has to wait for the demo to clean up.
        Termination.onSignal(() -> System.err.println("Stopping ..."));
        try (Monitoring monitoring = watching.open();
                OpenSandbox sandbox = OpenSandbox.start();
                Workspace workspace = new Workspace()) {
            List<Message> input = example.loadInto(sandbox);
            System.err.println("Running " + example.pipeline() + " with its configuration at "
                    + sandbox.variables().get("CONFIG_URI"));
            Plan plan = workspace.plan(example.pipeline(), sandbox.variables(), List.of());
            KafkaCluster cluster = workspace.surroundings().cluster(sandbox.connection());
            Function<FormatChoice, PluginFormat> formats = workspace.formats(List.of());
            Optional<String> console = monitoring.consoleUrl();
            PipelineRun.Choices choices =
                    new PipelineRun.Choices(RunOptions.in(sandbox.stateDir()), console.isEmpty(), Set.of());
            if (console.isPresent()) {
                System.err.println("Sending the example's messages over and over. Watch at " + console.get()
                        + " and end with Ctrl-C.");
                ExampleFeed feed = new ExampleFeed(cluster.openSender(), input);
                try (feed) {
                    PipelineRun.run(plan, workspace, choices, monitoring);
                }
            } else {
                PipelineRun.run(plan, workspace, choices, monitoring);
                printResults(example, cluster, formats, sandbox.jdbcUrl());
                List<Message> later = example.continueIn(sandbox);
                if (!later.isEmpty()) {
                    for (Message message : later) {
                        System.out.println("\nThen, on " + message.topic() + ":");
                        print(message, new MessageText(cluster, formats, null, null));
                    }
                    PipelineRun.run(plan, workspace, choices, new Monitoring());
                    printResults(example, cluster, formats, sandbox.jdbcUrl());
                }
            }
        }
        return ExitStatus.SUCCESS;
    }

    private static void printResults(
            Example example, KafkaCluster cluster, Function<FormatChoice, PluginFormat> formats, String jdbcUrl)
            throws SQLException {
        try (TopicReader reader = new TopicReader(cluster.connection())) {
            for (Example.Shown shown : example.shown()) {
                if (shown.topic() != null) {
                    cluster.require(shown.topic(), "");
                    print(
                            shown.topic(),
                            shown.latest(),
                            reader,
                            new MessageText(cluster, formats, shown.keyFormat(), shown.format()));
                } else {
                    print(requireNonNull(shown.table()), jdbcUrl);
                }
            }
        }
    }

    private static void print(String table, String jdbcUrl) throws SQLException {
        System.out.println("\n" + table + ", read back from the database:");
        try (Connection database = DriverManager.getConnection(jdbcUrl)) {
            TableText.linesOf(database, table).forEach(line -> System.out.println("  " + line));
        }
    }

    private static void print(String topic, boolean onlyLatest, TopicReader reader, MessageText text) {
        System.out.println("\n" + topic + ", read back from Kafka" + (onlyLatest ? ", the latest of each key:" : ":"));
        Map<String, Message> latest = new TreeMap<>();
        reader.read(topic, false, () -> true, received -> {
            if (onlyLatest) {
                latest.put(Json.write(text.keyOf(received.message())), received.message());
            } else {
                print(received.message(), text);
            }
        });
        latest.values().stream().filter(message -> message.value() != null).forEach(message -> print(message, text));
    }

    private static void print(Message message, MessageText text) {
        String key = message.key() == null ? "" : Json.write(text.keyOf(message)) + "  ";
        System.out.println("  " + key + (message.value() == null ? "(tombstone)" : Json.write(text.valueOf(message))));
        message.headers().stream()
                .filter(header -> header.getName().equals("stagecraft.error"))
                .forEach(header -> System.out.println("    " + header.getText()));
    }
}
