package dev.stagecraft.internal.testkit;

import dev.stagecraft.internal.core.yaml.Node;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes pipeline files apart. */
public final class Nodes {
    private Nodes() {}

    /** A node's keys and values; none unless it is a mapping. */
    public static Map<String, Node> childrenOf(@Nullable Node node) {
        Map<String, Node> children = new LinkedHashMap<>();
        if (node instanceof Node.Mapping mapping) {
            mapping.entries().forEach((key, entry) -> children.put(key, entry.value()));
        }
        return children;
    }
}
