package dev.stagecraft.internal.core.yaml;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/** Writes nodes as YAML, with their variables unreplaced. */
public final class YamlWriter {
    private YamlWriter() {}

    public static String write(Node node) {
        return new Dump(DumpSettings.builder()
                        .setDefaultFlowStyle(FlowStyle.BLOCK)
                        .setIndicatorIndent(2)
                        .setIndentWithIndicator(true)
                        .setSplitLines(false)
                        .build())
                .dumpToString(plain(node));
    }

    private static @Nullable Object plain(Node node) {
        if (node instanceof Node.Mapping mapping) {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            mapping.entries().forEach((key, entry) -> values.put(key, plain(entry.value())));
            return values;
        }
        if (node instanceof Node.Sequence sequence) {
            return sequence.items().stream()
                    .<@Nullable Object>map(YamlWriter::plain)
                    .toList();
        }
        Node.Scalar scalar = (Node.Scalar) node;
        if (scalar.isNull()) {
            return null;
        }
        // As text, a number would get quotes.
        return scalar.written().matches("[1-9]\\d{0,8}")
                ? (Object) Integer.valueOf(scalar.written())
                : scalar.written();
    }
}
