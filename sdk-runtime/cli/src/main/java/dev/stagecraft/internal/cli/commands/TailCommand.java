package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.internal.cli.display.MessageText;
import dev.stagecraft.internal.cli.process.Termination;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.connections.TopicReader;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tail", description = "Prints a topic's committed messages from its beginning, decoded, as JSON Lines.")
public final class TailCommand implements Runnable {
    @Parameters(paramLabel = "TOPIC", description = "The topic to print.")
    private String topic = "";

    @Mixin
    private KafkaArguments kafka = new KafkaArguments();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "The values' format: json, avro, text, int, long, bytes or a plugin's, such as protobuf. By default, what each looks like.")
    private @Nullable String format;

    @Option(names = "--key-format", paramLabel = "FORMAT", description = "The keys' format, likewise.")
    private @Nullable String keyFormat;

    @Mixin
    private PluginArguments plugins = new PluginArguments();

    @Option(
            names = {"-f", "--follow"},
            description = "Wait for more messages at the end.")
    private boolean follow;

    @Option(
            names = {"-n", "--max-messages"},
            paramLabel = "N",
            description = "Stop after this many messages.")
    private long limit = Long.MAX_VALUE;

    @Override
    public void run() {
        try (Workspace workspace = new Workspace()) {
            KafkaCluster cluster = workspace.surroundings().cluster(kafka.connection(workspace.surroundings()));
            MessageText text = new MessageText(
                    cluster, workspace.formats(plugins.locations()), choiceOf(keyFormat), choiceOf(format));
            cluster.require(topic, "");
            AtomicLong left = new AtomicLong(limit);
            Termination.onSignal(() -> left.set(0));

            try (TopicReader reader = new TopicReader(cluster.connection())) {
                reader.read(topic, follow, () -> left.get() > 0 && !System.out.checkError(), received -> {
                    System.out.println(text.lineOf(received));
                    left.decrementAndGet();
                });
            }
        }
    }

    private static @Nullable FormatChoice choiceOf(@Nullable String name) {
        return name == null ? null : FormatChoice.of(name);
    }
}
