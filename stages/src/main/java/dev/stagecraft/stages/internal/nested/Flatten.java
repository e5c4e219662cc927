package dev.stagecraft.stages.internal.nested;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventProcessor;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.stages.internal.Checks;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Each field of a nested struct becomes an attribute, named by its path. Arrays and maps stay as they are, and the fields
 * of a null struct are null. Objects in {@code json} attributes and among the undeclared fields are flattened as they
 * come, into the undeclared fields; an empty one stays <code>{}</code>. Two paths that give one name are an error.
 *
 * <p>With a {@code flattenSpec} of Apache Druid, the stage adds that spec's fields instead. They take the place of any
 * attributes of their names, and are {@code json}, except for a declared {@code root} field. A path that leads nowhere
 * gives null. Discovery keeps every other attribute, nested ones too. Deletes go around the stage.
 */
@Stage(name = "flatten", description = "Turns nested fields into attributes.", options = Flatten.Options.class)
public final class Flatten implements EventProcessor {
    /**
     * @param separator what joins the parts of a path; by default a dot
     * @param flattenSpec the fields to pick, as Druid takes them
     */
    public record Options(
            @Nullable String separator, @Nullable FlattenSpec flattenSpec) {
        public Options {
            Checks.require(
                    separator == null || flattenSpec == null,
                    "a \"flattenSpec\" names its own fields, so it needs no \"separator\"");
        }
    }

    /**
     * @param useFieldDiscovery whether the attributes that are not listed are kept
     * @param fields the fields to add
     */
    public record FlattenSpec(
            @Default("true") boolean useFieldDiscovery,
            @Default("[]") List<Field> fields) {}

    /**
     * @param type how the field is found
     * @param name its attribute
     * @param expr a JSONPath for {@code path}, or a jq 1.6 program for {@code jq}, whose first result counts
     * @param nodes for {@code tree}: the names from the root down
     */
    public record Field(
            @Default("root") FieldType type,
            String name,
            @Nullable String expr,
            @Nullable List<String> nodes) {
        public Field {
            Checks.require(
                    expr != null || type == FieldType.ROOT || type == FieldType.TREE,
                    "this type of field needs an \"expr\"");
            Checks.require(
                    (nodes != null && !nodes.isEmpty()) == (type == FieldType.TREE),
                    "\"nodes\" go with the type tree, which needs them");
        }
    }

    /** How a field of a {@code flattenSpec} is found. */
    public enum FieldType {
        ROOT,
        PATH,
        JQ,
        TREE
    }

    private EventProcessor flattening;

    @Override
    public void plan(PlanContext plan) throws Exception {
        plan.keepsTime();
        plan.outputsPerEvent(PlanContext.Outputs.AT_MOST_ONE);
        flatteningFor(plan.options(Options.class)).plan(plan);
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) throws Exception {
        flattening = flatteningFor(context.options(Options.class));
        flattening.init(context, config);
    }

    @Override
    public @Nullable Event processEvent(Event event) throws Exception {
        return flattening.processEvent(event);
    }

    private static EventProcessor flatteningFor(Options options) {
        FlattenSpec spec = options.flattenSpec();
        return spec == null ? new AllLeaves(requireNonNullElse(options.separator(), ".")) : new PickedFields(spec);
    }
}
