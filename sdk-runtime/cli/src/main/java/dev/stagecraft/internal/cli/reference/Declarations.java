package dev.stagecraft.internal.cli.reference;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.plugins.FunctionDeclaration;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.plugins.StageDeclaration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What the indexes of a catalog's plugins declare, and the sources, by name. */
public record Declarations(
        List<StageDeclaration> sources,
        List<StageDeclaration> stages,
        List<StageDeclaration> formats,
        List<FunctionDeclaration> functions) {
    public static Declarations of(PluginCatalog catalog) {
        Comparator<StageDeclaration> byName = Comparator.comparing(StageDeclaration::name);
        return new Declarations(
                PluginLoader.onClassPath(Declarations.class.getClassLoader()).stream()
                        .flatMap(plugin -> plugin.index().sources().stream())
                        .sorted(byName)
                        .toList(),
                catalog.plugins().stream()
                        .flatMap(plugin -> plugin.index().stages().stream())
                        .sorted(byName)
                        .toList(),
                catalog.plugins().stream()
                        .flatMap(plugin -> plugin.index().formats().stream())
                        .sorted(byName)
                        .toList(),
                catalog.plugins().stream()
                        .flatMap(plugin -> plugin.index().allFunctions())
                        .sorted(Comparator.comparing(FunctionDeclaration::signature))
                        .toList());
    }

    /** The stage, source or format of this name. */
    public StageDeclaration named(String name) {
        return find(
                "stage",
                name,
                Stream.of(stages, sources, formats).flatMap(List::stream).toList(),
                "");
    }

    public StageDeclaration stage(String name) {
        return find("stage", name, stages, "\nname the plugin that has it under plugins:, or give it with --plugins");
    }

    public StageDeclaration source(String name) {
        return find("source", name, sources, "");
    }

    private static StageDeclaration find(String kind, String name, List<StageDeclaration> known, String hint) {
        return known.stream()
                .filter(declared -> declared.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException(Names.unknown(
                                kind,
                                name,
                                known.stream().map(StageDeclaration::name).toList())
                        + hint));
    }
}
