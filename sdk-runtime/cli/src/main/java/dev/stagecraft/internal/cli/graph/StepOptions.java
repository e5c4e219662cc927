package dev.stagecraft.internal.cli.graph;

import dev.stagecraft.internal.core.pipeline.ErrorPolicy;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.plugins.OptionDeclaration;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginIndex;
import dev.stagecraft.internal.core.plugins.StageDeclaration;
import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.core.secrets.SecretShapes;
import dev.stagecraft.internal.core.yaml.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A step's options as they may be shown.
 *
 * @param values maps, lists and text, with {@link Redaction#HIDDEN} for each secret
 * @param secrets the values that were hidden whole
 */
public record StepOptions(Map<String, @Nullable Object> values, List<String> secrets) {
    /** An option is secret by its declared type or by its name, however short its value is. */
    public static StepOptions of(StepDefinition step, PluginCatalog catalog) {
        Reader reader = new Reader(catalog);
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        values.put(
                "with",
                step.with() instanceof Node.Mapping with
                        ? reader.fieldsOf(
                                with, reader.declared(step.isSource() ? "" : step.type(), PluginIndex::stages))
                        : null);
        if (step.map() != null) {
            values.put("map", reader.valueOf("", step.map(), null));
        }
        values.put(
                "onError",
                step.onError() instanceof ErrorPolicy.DeadLetter letters
                        ? Map.of("deadLetter", letters.topic())
                        : step.onError() == ErrorPolicy.Simple.SKIP ? "skip" : "fail");
        return new StepOptions(values, reader.secrets);
    }

    /** One of the options under {@code with}, if it is a single value. */
    Optional<String> textOf(String option) {
        return values.get("with") instanceof Map<?, ?> with && with.get(option) instanceof String text
                ? Optional.of(text)
                : Optional.empty();
    }

    private static final class Reader {
        private final PluginCatalog catalog;
        private final List<String> secrets = new ArrayList<>();

        Reader(PluginCatalog catalog) {
            this.catalog = catalog;
        }

        List<OptionDeclaration> declared(String name, Function<PluginIndex, List<StageDeclaration>> kind) {
            return catalog.plugins().stream()
                    .flatMap(plugin -> kind.apply(plugin.index()).stream())
                    .filter(declaration -> declaration.name().equals(name))
                    .flatMap(declaration -> declaration.options().stream())
                    .toList();
        }

        Map<String, @Nullable Object> fieldsOf(Node.Mapping mapping, List<OptionDeclaration> options) {
            return entriesOf(
                    mapping,
                    key -> options.stream()
                            .filter(option -> option.name().equals(key))
                            .findFirst());
        }

        private Map<String, @Nullable Object> entriesOf(
                Node.Mapping mapping, Function<String, Optional<OptionDeclaration>> declarations) {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            mapping.entries()
                    .forEach((key, entry) -> values.put(
                            key,
                            valueOf(key, entry.value(), declarations.apply(key).orElse(null))));
            return values;
        }

        @Nullable
        Object valueOf(String name, Node node, @Nullable OptionDeclaration option) {
            if (option != null && option.isList()) {
                // One value serves as a list of one.
                return valueOf(name, node, option.element());
            }
            if (node instanceof Node.Sequence sequence) {
                return sequence.items().stream()
                        .map(item -> valueOf(name, item, option))
                        .toList();
            }
            if (SecretShapes.isSecretName(name)
                    || (option != null && option.type().equals("secret"))) {
                secrets.addAll(
                        node instanceof Node.Scalar scalar
                                ? List.of(scalar.text())
                                : node.flatten().values());
                return Redaction.HIDDEN;
            }
            if (node instanceof Node.Scalar scalar) {
                return scalar.isNull() ? null : Redaction.show(name, scalar.text());
            }
            Node.Mapping mapping = (Node.Mapping) node;
            if (option == null || option.type().equals("format")) {
                // The options of a source have no declaration here, and may name a plugin's format too.
                return fieldsOf(mapping, declared(mapping.flatten().getOrDefault("name", ""), PluginIndex::formats));
            }
            return option.isMap()
                    ? entriesOf(mapping, key -> Optional.of(option.element()))
                    : fieldsOf(mapping, option.options());
        }
    }
}
