package dev.stagecraft.internal.cli.commands;

import static java.util.stream.Collectors.toSet;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.kafkastreams.Replay;
import dev.stagecraft.internal.kafkastreams.RunOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The flags of the commands that run a pipeline. */
final class RunArguments {
    static final Path DEFAULT_STATE_DIR =
            Path.of(System.getProperty("java.io.tmpdir"), "stagecraft-" + System.getProperty("user.name"));

    private static final Pattern ADDRESS = Pattern.compile("(.+):(\\d{1,9}):(\\d{1,18})");

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "Where local state is kept; by default in the temporary folder.")
    private Path stateDir = DEFAULT_STATE_DIR;

    @Option(
            names = "--skip",
            paramLabel = "TOPIC:PARTITION:OFFSET",
            description = "A record to leave out, unread. May be repeated.")
    private List<String> skipped = new ArrayList<>();

    @Option(
            names = "--accept-gap",
            description = "Go on where input was deleted before the pipeline read it, and log what is lost.")
    private boolean acceptsGaps;

    @Option(
            names = "--keep-rows",
            paramLabel = "STEP",
            description =
                    "Take this step's edit, though the rows that its table already has stay as they were. May be repeated.")
    private Set<String> keepingRows = new HashSet<>();

    RunOptions options(Set<String> discardable) {
        return new RunOptions(stateDir, discardable, keepingRows, acceptsGaps);
    }

    /** A topic that the pipeline never reads is refused, since the flag would do nothing. */
    Set<String> skipped(Plan plan) {
        Set<String> topics = new TreeSet<>(plan.tables().keySet());
        plan.sources().forEach(source -> {
            if (source instanceof TopicSource read) {
                topics.add(read.topic());
            }
        });
        topics.addAll(Replay.topicsOf(plan));
        return skipped.stream().map(text -> addressOf(text, topics, plan)).collect(toSet());
    }

    private static String addressOf(String text, Set<String> topics, Plan plan) {
        Matcher parts = ADDRESS.matcher(text.strip());
        if (!parts.matches()) {
            throw new ConfigurationException(
                    "--skip: expected TOPIC:PARTITION:OFFSET, such as orders:0:1234, found " + text);
        }
        if (!topics.contains(parts.group(1)) && plan.sourceOf(parts.group(1)).isEmpty()) {
            throw new ConfigurationException(
                    "--skip: the pipeline reads " + Names.unknown("topic", parts.group(1), topics));
        }
        return new RecordPosition(
                        parts.group(1), Integer.parseInt(parts.group(2)), Long.parseLong(parts.group(3)), 0, false)
                .address();
    }
}
