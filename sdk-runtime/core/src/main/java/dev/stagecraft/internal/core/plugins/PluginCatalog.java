package dev.stagecraft.internal.core.plugins;

import dev.stagecraft.api.AggregateFunction;
import dev.stagecraft.api.Codec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.index.BuiltInFormats;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.expressions.FunctionCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The stages, formats and functions that a pipeline can name. Their classes load only when it does. */
public final class PluginCatalog {
    private record Provider(String origin, Supplier<Class<?>> type) {}

    private final List<Plugin> plugins;
    private final Map<String, Provider> stages;
    private final FunctionCatalog functions;

    private PluginCatalog(List<Plugin> plugins, Map<String, Provider> stages, FunctionCatalog functions) {
        this.plugins = plugins;
        this.stages = stages;
        this.functions = functions;
    }

    public static PluginCatalog of(List<Plugin> plugins) {
        return new PluginCatalog(List.of(), Map.of(), FunctionCatalog.builtIn()).with(plugins);
    }

    /**
     * This catalog and more plugins.
     *
     * @throws ConfigurationException if two of them declare one name
     */
    public PluginCatalog with(List<Plugin> more) {
        List<Plugin> allPlugins = new ArrayList<>(plugins);
        Map<String, Provider> allStages = new TreeMap<>(stages);
        FunctionCatalog allFunctions = functions;
        for (Plugin plugin : more) {
            if (allPlugins.stream().noneMatch(known -> known.name().equals(plugin.name()))) {
                refuseSharedFunctions(plugin, allPlugins);
                refuseSharedFormats(plugin, allPlugins);
                allPlugins.add(plugin);
                addStages(plugin, allStages);
                allFunctions = addFunctions(plugin, allFunctions);
            }
        }
        return new PluginCatalog(List.copyOf(allPlugins), allStages, allFunctions);
    }

    /** This catalog and a stage that needs no index, in place of any of its name. */
    public PluginCatalog with(StageClass stage) {
        Map<String, Provider> all = new TreeMap<>(stages);
        all.put(stage.name(), new Provider(stage.type().getName(), stage::type));
        return new PluginCatalog(plugins, all, functions);
    }

    public List<Plugin> plugins() {
        return plugins;
    }

    public FunctionCatalog functions() {
        return functions;
    }

    public StageClass stage(String name) {
        Provider provider = stages.get(name);
        if (provider == null) {
            throw new ConfigurationException(Names.unknown("stage", name, stages.keySet()) + "\nthe stages are: "
                    + String.join(", ", stages.keySet()) + "; add others with --plugins");
        }
        return StageClass.of(provider.type().get());
    }

    /** @param builtIn the other formats that could stand in this place, for the message */
    public Codec format(String name, List<String> builtIn) {
        for (Plugin plugin : plugins) {
            for (StageDeclaration format : plugin.index().formats()) {
                if (format.name().equals(name)) {
                    return plugin.instanceOf(format.className(), Codec.class, "format");
                }
            }
        }
        List<String> known = Stream.concat(builtIn.stream(), plugins.stream().flatMap(PluginCatalog::formatsOf))
                .toList();
        String problem = builtIn.contains(name)
                ? "the format " + name + " takes no options"
                : BuiltInFormats.NAMES.contains(name)
                        ? "the format " + name + " is only for the values that a source reads"
                        : Names.unknown("format", name, known);
        throw new ConfigurationException(
                problem + "\nthe formats here are: " + String.join(", ", known) + "; add others with --plugins");
    }

    private static Stream<String> formatsOf(Plugin plugin) {
        return plugin.index().formats().stream().map(StageDeclaration::name);
    }

    private static void refuseSharedFormats(Plugin plugin, List<Plugin> earlier) {
        for (Plugin other : earlier) {
            formatsOf(plugin)
                    .filter(formatsOf(other).toList()::contains)
                    .findFirst()
                    .ifPresent(name -> {
                        throw clash("format", name, other.name(), plugin);
                    });
        }
    }

    private static void addStages(Plugin plugin, Map<String, Provider> stages) {
        for (StageDeclaration stage : plugin.index().stages()) {
            Provider earlier =
                    stages.put(stage.name(), new Provider(plugin.name(), () -> plugin.load(stage.className())));
            if (earlier != null) {
                throw clash("stage", stage.name(), earlier.origin(), plugin);
            }
        }
    }

    private static void refuseSharedFunctions(Plugin plugin, List<Plugin> earlier) {
        for (FunctionDeclaration function : plugin.index().allFunctions().toList()) {
            for (Plugin other : earlier) {
                if (other.index().allFunctions().anyMatch(known -> known.name().equalsIgnoreCase(function.name()))) {
                    throw clash("function", function.name(), other.name(), plugin);
                }
            }
        }
    }

    private static ConfigurationException clash(String kind, String name, String earlier, Plugin plugin) {
        return new ConfigurationException("the %s \"%s\" is in both %s and %s; remove or rename one"
                .formatted(kind, name, earlier, plugin.name()));
    }

    private static FunctionCatalog addFunctions(Plugin plugin, FunctionCatalog functions) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        plugin.index().functions().forEach(function -> names.add(function.name()));
        FunctionCatalog all = functions;
        for (FunctionDeclaration aggregate : plugin.index().aggregates()) {
            all = all.withAggregate(
                    aggregate.name(),
                    () -> plugin.instanceOf(aggregate.className(), AggregateFunction.class, "aggregate function"));
        }
        for (String name : names) {
            try {
                all = all.with(name, () -> plugin.methodsOf(name));
            } catch (ConfigurationException e) {
                throw new ConfigurationException("the plugin " + plugin.name() + ": " + e.getMessage(), e);
            }
        }
        return all;
    }
}
