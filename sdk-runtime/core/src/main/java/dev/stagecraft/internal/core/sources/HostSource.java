package dev.stagecraft.internal.core.sources;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.HostProfile;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The records that another engine hands to a pipeline.
 *
 * @param declared whether the spec is the pipeline's own, and not taken from the records
 */
public record HostSource(StepDefinition definition, Shape shape, boolean declared, UndeclaredFields undeclared)
        implements PlannedSource {
    public static final String TYPE = "host";

    /** Null until the engine knows the spec. */
    public static @Nullable HostSource plan(StepDefinition step, HostSourceOptions options, HostProfile host) {
        EventSpec spec = options.spec() == null ? host.specOfRecords() : SourceSpecs.declared(options.spec());
        if (spec == null) {
            return null;
        }
        DataType keyType = requireNonNullElse(options.keyType(), host.typeOfKeys());
        return new HostSource(
                step,
                new Shape(spec, keyType.withNullable(true), false, options.changeData(), Map.of()),
                options.spec() != null,
                SourceSpecs.undeclared(options.extraFields(), step));
    }
}
