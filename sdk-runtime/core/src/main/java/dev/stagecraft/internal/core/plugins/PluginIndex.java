package dev.stagecraft.internal.core.plugins;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.index.PluginIndexFormat;
import dev.stagecraft.internal.core.storage.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the annotation processor wrote about a jar. Reading it runs none of the jar's code. */
public record PluginIndex(
        List<StageDeclaration> stages,
        List<StageDeclaration> sources,
        List<StageDeclaration> formats,
        List<FunctionDeclaration> functions,
        List<FunctionDeclaration> aggregates) {
    /** Scalar functions and aggregates, which share their names. */
    public Stream<FunctionDeclaration> allFunctions() {
        return Stream.concat(functions.stream(), aggregates.stream());
    }

    /** @param plugin its name in messages */
    static PluginIndex read(String plugin, InputStream content) throws IOException {
        Section index =
                new Section(entriesOf(plugin, TextFiles.contentOf(URI.create(PluginIndexFormat.PATH), content)), "");
        String api = index.text("api");
        if (!api.matches("\\d{1,9}")) {
            throw damaged(plugin);
        }
        if (Integer.parseInt(api) > PluginIndexFormat.API_VERSION) {
            throw new ConfigurationException(
                    "the plugin %s was built for version %s of the API, and this Stagecraft has version %s; upgrade Stagecraft"
                            .formatted(plugin, api, PluginIndexFormat.API_VERSION));
        }
        return new PluginIndex(
                index.each("stage", PluginIndex::stage),
                index.each("source", PluginIndex::stage),
                index.each("format", PluginIndex::stage),
                index.each("function", PluginIndex::function),
                index.each("aggregate", PluginIndex::function));
    }

    private static Map<String, String> entriesOf(String plugin, byte[] content) {
        URI file = URI.create(PluginIndexFormat.PATH);
        try {
            return TextFiles.properties(file, TextFiles.decode(file, content));
        } catch (ConfigurationException e) {
            throw damaged(plugin);
        }
    }

    private static ConfigurationException damaged(String plugin) {
        return new ConfigurationException("the index of the plugin " + plugin + " is damaged; build the plugin again");
    }

    private static StageDeclaration stage(Section stage) {
        return new StageDeclaration(
                stage.text("name"),
                stage.text("class"),
                stage.text("description"),
                stage.text("doc"),
                stage.text("inputSpec"),
                stage.text("outputSpec"),
                stage.flag("seesDeletes"),
                stage.flag("freeOptions"),
                stage.each("option", PluginIndex::option));
    }

    private static OptionDeclaration option(Section option) {
        String choices = option.text("choices");
        return new OptionDeclaration(
                option.text("name"),
                option.text("type"),
                option.flag("required"),
                option.find("default"),
                option.text("doc"),
                choices.isEmpty() ? List.of() : List.of(choices.split(",\\s*")),
                option.each("option", PluginIndex::option));
    }

    private static FunctionDeclaration function(Section function) {
        return new FunctionDeclaration(
                function.text("name"),
                function.text("class"),
                function.text("method"),
                function.text("description"),
                function.text("signature"));
    }

    private record Section(Map<String, String> entries, String prefix) {
        @Nullable
        String find(String key) {
            return entries.get(prefix + key);
        }

        String text(String key) {
            return requireNonNullElse(find(key), "");
        }

        boolean flag(String key) {
            return Boolean.parseBoolean(text(key));
        }

        <T> List<T> each(String kind, Function<Section, T> reader) {
            return Stream.iterate(0, number -> number + 1)
                    .map(number -> new Section(entries, prefix + kind + "." + number + "."))
                    .takeWhile(section -> section.find("name") != null)
                    .map(reader)
                    .toList();
        }
    }
}
