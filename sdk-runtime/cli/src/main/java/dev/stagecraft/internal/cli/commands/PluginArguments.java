package dev.stagecraft.internal.cli.commands;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flag that adds plugins. */
final class PluginArguments {
    @Option(
            names = "--plugins",
            paramLabel = "URI",
            description = "A plugin jar, or a folder of jars, local or on HDFS. May be repeated.")
    private List<String> locations = new ArrayList<>();

    List<String> locations() {
        return locations;
    }
}
