package dev.stagecraft.schemaformats.internal.protobuf;

import dev.stagecraft.api.ConfigurationException;
import java.io.PrintWriter;
import java.util.Base64;
import java.util.spi.ToolProvider;

/**
 * Prints a schema as a descriptor in base64. Confluent's Python client asks a registry for that form, and the sandbox's
 * registry has no parser of its own. The only argument is the schema's text.
 */
public final class DescriptorTool implements ToolProvider {
    /** The service loader calls it. */
    public DescriptorTool() {}

    @Override
    public String name() {
        return "protobuf-descriptor";
    }

    @Override
    public int run(PrintWriter out, PrintWriter err, String... arguments) {
        try {
            out.print(Base64.getEncoder()
                    .encodeToString(ProtoFiles.parse("default", arguments[0]).toByteArray()));
            return 0;
        } catch (ConfigurationException e) {
            err.print(e.getMessage());
            return 1;
        }
    }
}
