package dev.stagecraft.stages.internal.merge;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.stages.internal.Expressions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The event that a group becomes: its keys, and its array. */
final class MergedArray {
    private final MergeIntoArray.Options options;
    private final Converter toText;
    private final int position;

    MergedArray(StageContext context) {
        this.options = context.options(MergeIntoArray.Options.class);
        this.position = options.keys().size();
        this.toText = context.converter(DataType.STRING);
    }

    static List<AttrSpec> keysOf(StageContext context) {
        EventSpec input = context.inputSpec();
        return context.options(MergeIntoArray.Options.class).keys().stream()
                .map(key -> input.getAttr(input.resolve(key)))
                .toList();
    }

    /** Declares the output, has the host fill in its keys, and gives their expressions. */
    static List<Expression> declare(PlanContext plan) {
        return declare(plan, keysOf(plan), key -> Expressions.attribute(plan, key));
    }

    /** The same, for an input in which the keys are no attributes of their own. */
    static List<Expression> declare(PlanContext plan, List<AttrSpec> keys, Function<AttrSpec, Expression> reader) {
        MergeIntoArray.Options options = plan.options(MergeIntoArray.Options.class);
        DataType type = options.as() == MergeIntoArray.Result.ARRAY
                ? DataType.array(MergedElements.typeOf(options))
                : DataType.STRING;
        AttrSpec merged = AttrSpec.of(options.into(), type.withNullable(false));
        plan.output(EventSpec.of(Stream.concat(keys.stream(), Stream.of(merged)).toList()));
        List<Expression> values = new ArrayList<>();
        for (AttrSpec key : keys) {
            Expression value = reader.apply(key);
            plan.compute(key.getName(), value);
            values.add(value);
        }
        return values;
    }

    Event of(EventBuilder started, List<@Nullable Object> elements) {
        return started.set(position, options.as() == MergeIntoArray.Result.ARRAY ? elements : toText.convert(elements))
                .build();
    }

    /** Refuses an element now that {@link #of} would refuse later, together with the rest of its array. */
    void check(@Nullable Object element) {
        if (options.as() == MergeIntoArray.Result.JSON_TEXT) {
            toText.convert(Collections.singletonList(element));
        }
    }

    Event ofDelete(EventBuilder started) {
        return started.setAbsent(options.into()).build();
    }

    BadValueException tooLarge() {
        return new BadValueException(
                options.into(),
                "the array would have more than " + options.sizeLimit() + " elements; raise \"maxRows\"");
    }
}
