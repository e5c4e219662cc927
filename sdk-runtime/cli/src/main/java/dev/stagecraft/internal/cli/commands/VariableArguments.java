package dev.stagecraft.internal.cli.commands;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flag that sets variables. */
final class VariableArguments {
    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "The value of $${NAME}, in place of the environment's. May be repeated.")
    private Map<String, String> values = new LinkedHashMap<>();

    Map<String, String> values() {
        return values;
    }
}
