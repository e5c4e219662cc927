package dev.stagecraft.internal.cli.demo;

import dev.stagecraft.internal.core.plugins.PluginCatalog;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ServiceLoader;
import java.util.spi.ToolProvider;

/** Lends the sandbox's registry the parser of the plugin that has the format {@code protobuf}. */
final class ProtobufCompiler {
    private static final String TOOL = "protobuf-descriptor";

    private ProtobufCompiler() {}

    /** From {@code .proto} text to a descriptor in base64. */
    static String compile(String text, PluginCatalog catalog) {
        ToolProvider tool = catalog.plugins().stream()
                .flatMap(plugin -> ServiceLoader.load(ToolProvider.class, plugin.classLoader()).stream())
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.name().equals(TOOL))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("the distribution lacks the plugin of the format protobuf"));
        StringWriter out = new StringWriter();
        if (tool.run(new PrintWriter(out), new PrintWriter(out), text) != 0) {
            throw new IllegalArgumentException(out.toString());
        }
        return out.toString();
    }
}
