package dev.stagecraft.internal.testkit;

import dev.stagecraft.internal.core.pipeline.PipelineDefinition;
import dev.stagecraft.internal.core.pipeline.PipelineReader;
import dev.stagecraft.internal.core.script.Script;
import dev.stagecraft.internal.core.script.ScriptSettings;
import dev.stagecraft.internal.core.storage.LocalStorage;
import dev.stagecraft.internal.core.storage.TextFiles;
import dev.stagecraft.internal.core.surroundings.KafkaConnection;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.Variables;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Reads a pipeline as a run does, with the few changes that a test needs. */
public final class PipelineUnderTest {
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(1);

    private PipelineUnderTest() {}

    /** The environment is left out, so that a test gives the same result on every machine. */
    public static Node parse(String name, String text, Map<String, String> variables) {
        Map<String, String> defaults = new HashMap<>();
        variablesOfConnections(name, text).forEach(variable -> defaults.put(variable, ""));
        if (Script.isNamed(name)) {
            // A script names no connection, and every address leads to the stand-ins.
            defaults.put(ScriptSettings.KAFKA + KafkaConnection.BOOTSTRAP_SERVERS, StandInConnections.ADDRESS);
        }
        return StandInConnections.withoutUnsetVariables(
                Script.readAnyPipeline(name, text, new Variables(variables, defaults)),
                new Variables(variables, Map.of()));
    }

    private static Set<String> variablesOfConnections(String name, String text) {
        try {
            return StandInConnections.ownVariables(Script.readAnyPipeline(name, text, Variables.KEPT));
        } catch (ProblemsException e) {
            // The reading that follows reports it, unless a variable's value mends it.
            return Set.of();
        }
    }

    public static String textOf(Path file) {
        URI uri = file.toAbsolutePath().toUri();
        return TextFiles.decode(uri, new LocalStorage().read(uri));
    }

    /** @param loadPlugins false where the class path holds the stages, whose jars may not be built yet */
    public static PipelineDefinition define(Node root, URI base, boolean loadPlugins) {
        PipelineDefinition written = PipelineReader.read(root, base);
        Map<String, Node> document = Nodes.childrenOf(root);
        if (!loadPlugins) {
            document.remove("plugins");
        }
        if (written.settings().retryFor().compareTo(LONGEST_RETRY) > 0) {
            Map<String, Node> settings = Nodes.childrenOf(document.get("settings"));
            settings.put("retryFor", Node.of(LONGEST_RETRY, root.location()));
            document.put("settings", Node.of(settings, root.location()));
        }
        return PipelineReader.read(Node.of(document, root.location()), base);
    }
}
