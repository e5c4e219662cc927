package dev.stagecraft.internal.cli.commands;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.internal.cli.display.KeyMatch;
import dev.stagecraft.internal.cli.display.MessageText;
import dev.stagecraft.internal.cli.process.Termination;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.connections.KafkaCluster;
import dev.stagecraft.internal.connections.TopicExcerpt;
import dev.stagecraft.internal.core.pipeline.Start;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tail", description = "Prints a topic's committed messages, decoded, as JSON Lines.")
public final class TailCommand implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(TailCommand.class);
    private static final int MOST_LAST = 100_000;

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

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description =
                    "Where to begin: earliest (the default), latest, a day, or a time such as 2026-03-02T09:00:00Z.")
    private @Nullable String from;

    @Option(names = "--partition", paramLabel = "N", description = "Read only this partition.")
    private @Nullable Integer partition;

    @Option(names = "--offset", paramLabel = "N", description = "Begin at this offset of the partition.")
    private @Nullable Long offset;

    @Option(
            names = "--last",
            paramLabel = "N",
            description = "Print only the last N of the messages that the other flags choose.")
    private @Nullable Integer last;

    @Option(names = "--key", paramLabel = "KEY", description = "Print only the messages with this key, as it is shown.")
    private @Nullable String key;

    @Override
    public void run() {
        if (from != null && offset != null) {
            throw new ConfigurationException("--from and --offset both say where to begin; give one of them");
        }
        if (limit < 0) {
            throw new ConfigurationException("--max-messages: expected 0 or more, found " + limit);
        }
        if (last != null && (last < 0 || last > MOST_LAST)) {
            throw new ConfigurationException(
                    "--last: expected 0 to " + MOST_LAST + ", found " + last + "; for more, use --from");
        }
        Start start = from == null ? Start.End.EARLIEST : Start.ofFlag("--from", from);
        try (Workspace workspace = new Workspace()) {
            KafkaCluster cluster = workspace.surroundings().cluster(kafka.connection(workspace.surroundings()));
            MessageText text = new MessageText(
                    cluster, workspace.formats(plugins.locations()), choiceOf(keyFormat), choiceOf(format));
            cluster.require(topic, "");
            AtomicLong left = new AtomicLong(limit);
            Termination.onSignal(() -> left.set(0));

            KeyMatch match = key == null ? null : new KeyMatch(text, key);
            new TopicExcerpt(topic, partition, start, offset, last, match == null ? message -> true : match)
                    .read(cluster.connection(), follow, () -> left.get() > 0 && !System.out.checkError(), received -> {
                        System.out.println(text.lineOf(received));
                        left.decrementAndGet();
                    });
            if (match != null && match.mayNeedAnotherFormat()) {
                LOG.warn("No key matched, and some could not be decoded; name their format, as in --key-format int");
            }
        }
    }

    private static @Nullable FormatChoice choiceOf(@Nullable String name) {
        return name == null ? null : FormatChoice.of(name);
    }
}
