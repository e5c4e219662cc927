package dev.stagecraft.internal.cli.bundle;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.cli.reference.Declarations;
import dev.stagecraft.internal.core.pipeline.QuerySteps;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.plugins.OptionDeclaration;
import dev.stagecraft.internal.core.plugins.StageDeclaration;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.sql.Queries;
import dev.stagecraft.internal.sql.steps.QueryException;
import dev.stagecraft.internal.sql.syntax.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files and the secrets that a pipeline's connections, settings and options hold. It goes by the stages' indexes, so it
 * needs no server and no variable, and runs no plugin's code.
 */
final class PipelineScan {
    /** What a file is read as, whatever its name. */
    enum Content {
        PROPERTIES,
        SCHEMA,
        OTHER
    }

    record FileReference(OpenValue value, Location location, Content content) {}

    /** @param name where it is, such as an option's path */
    record SpeltOutSecret(String name, Location location) {}

    private final List<FileReference> files = new ArrayList<>();
    private final List<SpeltOutSecret> secrets = new ArrayList<>();
    private final Problems problems;

    PipelineScan(Node root, Declarations declarations, Problems problems) {
        this.problems = problems;
        itemsOf(root, "connections").forEach(this::connection);
        Optional.ofNullable(childOf(root, "settings")).ifPresent(this::untyped);
        itemsOf(root, "steps").forEach(step -> step(step, declarations));
    }

    List<FileReference> files() {
        return files;
    }

    List<SpeltOutSecret> secrets() {
        return secrets;
    }

    /** The items of the list, or the values of the map, that is under a key. */
    private static List<Node> itemsOf(Node parent, String key) {
        Node node = childOf(parent, key);
        return node == null ? List.of() : childrenOf(node);
    }

    static @Nullable Node childOf(Node parent, String key) {
        Node.Entry entry =
                parent instanceof Node.Mapping mapping ? mapping.entries().get(key) : null;
        return entry == null || (entry.value() instanceof Node.Scalar scalar && scalar.isNull()) ? null : entry.value();
    }

    /** One value serves as a list of one. */
    static List<Node> asList(Node node) {
        return node instanceof Node.Sequence sequence ? sequence.items() : List.of(node);
    }

    private static List<Node> childrenOf(Node node) {
        return node instanceof Node.Mapping mapping
                ? mapping.entries().values().stream().map(Node.Entry::value).toList()
                : asList(node);
    }

    private void connection(Node connection) {
        if (childOf(connection, "properties") instanceof Node.Scalar file) {
            files.add(new FileReference(new OpenValue(file.text()), file.location(), Content.PROPERTIES));
        }
        untyped(connection);
    }

    private void step(Node step, Declarations declarations) {
        if (childOf(step, StepDefinition.SQL) instanceof Node.Scalar query) {
            query(query, QuerySteps.dialectOf(step), declarations);
            return;
        }
        boolean source = childOf(step, "source") != null;
        if (!(childOf(step, source ? "source" : "stage") instanceof Node.Scalar type)) {
            problems.add(step.location(), "a step needs either \"source\" or \"stage\"");
            return;
        }
        StageDeclaration declared = problems.attempt(
                type.location(), () -> source ? declarations.source(type.text()) : declarations.stage(type.text()));
        Node with = requireNonNullElse(childOf(step, "with"), Node.Mapping.empty(step.location()));
        if (declared != null && declared.freeOptions()) {
            untyped(with);
        } else if (declared != null) {
            record(with, declared.options());
        }
    }

    /** Only the stages that it calls have options. */
    private void query(Node.Scalar text, Dialect dialect, Declarations declarations) {
        try {
            for (Queries.StageUse use : Queries.stagesIn(text.text(), dialect)) {
                Map<String, Object> step = Map.of("stage", use.stage(), "with", use.options());
                step(QuerySteps.nodeOf(step, text.locateCharacter(use.position()), text), declarations);
            }
        } catch (QueryException e) {
            // A variable may stand for any part of it.
            if (!new OpenValue(text.text()).hasVariables()) {
                problems.add(text.locateCharacter(e.position()), String.valueOf(e.getMessage()));
            }
        }
    }

    private void untyped(Node settings) {
        settings.flatten().forEach((name, text) -> {
            if (Secrets.isInSetting(name, new OpenValue(text).visible())) {
                secrets.add(new SpeltOutSecret(name, settings.locate(name)));
            }
        });
    }

    private void record(Node node, List<OptionDeclaration> options) {
        if (!(node instanceof Node.Mapping mapping)) {
            problems.add(node.location(), "expected keys and values, found " + node.describe());
            return;
        }
        List<String> known = options.stream().map(OptionDeclaration::name).toList();
        mapping.entries().forEach((name, entry) -> {
            if (!known.contains(name)) {
                problems.add(entry.keyLocation(), Names.unknown("option", name, known));
            }
        });
        for (OptionDeclaration option : options) {
            Node given = childOf(node, option.name());
            Node value = given != null ? given : defaultOf(option, node.location());
            if (value != null) {
                value(value, option.name(), option);
            }
        }
    }

    /** A default can name a file too. */
    private static @Nullable Node defaultOf(OptionDeclaration option, Location location) {
        String text = option.defaultValue();
        if (text == null || (!option.type().contains("uri") && !option.type().contains("record"))) {
            return null;
        }
        return option.type().equals("uri")
                ? new Node.Scalar(text, false, location)
                : OpenValue.readYaml("the default of " + option.name(), text);
    }

    private void value(Node node, String name, OptionDeclaration option) {
        if (option.isList()) {
            asList(node).forEach(item -> value(item, name, option.element()));
        } else if (option.isMap() && node instanceof Node.Mapping mapping) {
            mapping.entries().forEach((key, entry) -> value(entry.value(), name + "." + key, option.element()));
        } else if (option.type().equals("record")) {
            record(node, option.options());
        } else if (node instanceof Node.Scalar scalar) {
            scalar(scalar, name, option.type());
        }
    }

    private void scalar(Node.Scalar scalar, String name, String type) {
        OpenValue value = new OpenValue(scalar.text());
        boolean secret = switch (type) {
            case "secret" -> Secrets.isSpeltOut(value.visible()) || Secrets.isInSetting("", value.visible());
            case "string" -> Secrets.isInSetting(name, value.visible());
            case "uri" -> Secrets.isInSetting("", value.visible());
            default -> false;
        };
        if (secret) {
            secrets.add(new SpeltOutSecret(name, scalar.location()));
        }
        if (type.equals("uri")) {
            files.add(new FileReference(
                    value, scalar.location(), name.matches("schema|.*Schema") ? Content.SCHEMA : Content.OTHER));
        }
    }
}
