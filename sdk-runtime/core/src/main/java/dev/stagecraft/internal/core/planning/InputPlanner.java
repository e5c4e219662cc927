package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.events.Feed;
import dev.stagecraft.internal.core.events.InputView;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.yaml.Location;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.Problems;
import dev.stagecraft.internal.core.yaml.RecordBinder;
import dev.stagecraft.internal.core.yaml.ScalarTypes;
import dev.stagecraft.internal.formats.values.Converters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Matches a stage's input spec to the upstream attributes, or to the step's {@code map:}. */
final class InputPlanner {
    private final StepDefinition step;
    private final Shape upstream;
    private final PipelineServices services;
    private final Problems problems;

    InputPlanner(StepDefinition step, Shape upstream, PipelineServices services, Problems problems) {
        this.step = step;
        this.upstream = upstream;
        this.services = services;
        this.problems = problems;
    }

    /** The view, or null after its problems were reported. */
    @Nullable
    InputView plan(EventSpec wanted, ScalarTypes scalars) {
        Node map = step.map();
        Map<String, Expression> mapped = map == null
                ? Map.of()
                : new RecordBinder(scalars.withExpressions(this::compile), problems, "attribute")
                        .bindEach(map, Expression.class);
        if (mapped == null) {
            return null;
        }
        if (wanted.getNoAttrs() == 0 && mapped.isEmpty()) {
            return InputView.whole(upstream.spec());
        }
        int before = problems.count();
        EventSpec spec = wanted.getNoAttrs() == 0 ? specOf(mapped) : wanted;
        for (String name : mapped.keySet()) {
            if (spec.indexOf(name) < 0) {
                problems.add(
                        placeOf(name),
                        "map: " + Names.unknown("attribute", name, Attributes.names(spec)) + "\nthe stage reads: "
                                + spec);
            }
        }
        List<Feed> feeds = new ArrayList<>();
        for (AttrSpec attr : spec.getAttrs()) {
            Feed feed = problems.attempt(placeOf(attr.getName()), () -> feed(attr, mapped.get(attr.getName())));
            if (feed != null) {
                feeds.add(feed);
            }
        }
        return problems.count() == before ? InputView.of(upstream.spec(), spec, feeds) : null;
    }

    private Feed feed(AttrSpec attr, @Nullable Expression mapped) {
        Expression source = mapped != null ? mapped : namesakeOf(attr);
        // A bare NULL has no type of its own.
        boolean fits =
                source.toString().equalsIgnoreCase("null") || Converters.isAssignable(source.getType(), attr.getType());
        if (!fits) {
            DataType type = attr.getType().withNullable(true);
            String advice = Converters.canConvert(source.getType(), type)
                    ? "\nconvert it with map: {%s: \"CAST(%s AS %s)\"}".formatted(attr.getName(), source, type)
                    : "";
            throw new ConfigurationException(
                    "the stage reads " + attr + ", but " + source + " is " + source.getType() + advice);
        }
        return Feed.of(source, upstream.spec(), attr);
    }

    private Expression namesakeOf(AttrSpec attr) {
        try {
            return compile(Names.backticked(upstream.spec()
                    .getAttr(upstream.spec().resolve(attr.getName()))
                    .getName()));
        } catch (ConfigurationException e) {
            throw new ConfigurationException(
                    "the stage reads %s: %s\nits input has: %s\nfeed it with map: {%s: EXPRESSION}"
                            .formatted(attr, e.getMessage(), upstream.spec(), attr.getName()),
                    e);
        }
    }

    private static EventSpec specOf(Map<String, Expression> mapped) {
        return EventSpec.of(mapped.entrySet().stream()
                .map(entry -> AttrSpec.of(entry.getKey(), entry.getValue().getType()))
                .toList());
    }

    private Expression compile(String text) {
        return services.compile(text, upstream.spec(), upstream.keyType());
    }

    private Location placeOf(String attribute) {
        return step.map() == null ? step.typeLocation() : step.map().locate(attribute);
    }
}
