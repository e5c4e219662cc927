package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.Resources;
import dev.stagecraft.api.StageContext;
import dev.stagecraft.api.Struct;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.InputView;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.NamedInputs;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import dev.stagecraft.internal.formats.values.Converters;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What a stage sees alike in planning and at work. */
public abstract class BaseStageContext implements StageContext {
    protected final StepInput input;
    protected final PipelineServices services;

    protected BaseStageContext(StepInput input, PipelineServices services) {
        this.input = input;
        this.services = services;
    }

    @Override
    public final String stepId() {
        return input.definition().id();
    }

    @Override
    public final <T extends Record> T options(Class<T> type) {
        Record options = input.options();
        if (options == null || !type.isInstance(options)) {
            throw new IllegalArgumentException(
                    "the stage must declare @Stage(options = " + type.getSimpleName() + ".class)");
        }
        return type.cast(options);
    }

    @Override
    public final EventSpec inputSpec() {
        return input.view().spec();
    }

    @Override
    public final DataType inputKeyType() {
        return input.upstream().keyType();
    }

    @Override
    public final Input input() {
        if (input.view().named() != null) {
            throw new ConfigurationException(
                    "from: the stage reads no inputs by name, so give a step or a list of steps");
        }
        return new PlannedInput(input.upstream(), input.view(), services, false);
    }

    @Override
    public Input input(String name) {
        NamedInputs named = input.view().named();
        Shape shape = named == null ? null : named.shapes().get(name);
        if (shape == null) {
            throw new ConfigurationException(
                    "the stage reads an input named \"%s\"; give it with from: {%1$s: STEP}".formatted(name));
        }
        return new PlannedInput(
                shape, InputView.whole(shape.spec()), services, input.readsTablesFirst() && shape.table() != null);
    }

    @Override
    public final Resources resources() {
        return services.resources().seenBy(input.stage().classLoader());
    }

    @Override
    public final boolean isDryRun() {
        return services.surroundings().preview().isPresent();
    }

    @Override
    public DataSource dataSource(@Nullable String connection) {
        return services.surroundings().database(services.connections().database(connection));
    }

    @Override
    public final Expression compile(String expression) {
        return services.compile(expression, inputSpec(), inputKeyType());
    }

    @Override
    public final Function<Struct, @Nullable Object> compile(String expression, EventSpec arguments) {
        Expression compiled = services.compiler().compile(expression, arguments, DataType.STRING);
        Envelope none = new Envelope(MessageKey.NONE, 0, List.of(), new RecordPosition("", 0, 0, 0, false), false);
        return values -> {
            if (!values.getSpec().equals(arguments)) {
                throw new IllegalArgumentException(
                        "expected a struct of " + arguments + ", found one of " + values.getSpec());
            }
            return compiled.evaluate(new RuntimeEvent(
                    arguments,
                    IntStream.range(0, arguments.getNoAttrs())
                            .mapToObj(values::get)
                            .toArray(),
                    none));
        };
    }

    @Override
    public final Converter converter(DataType target) {
        return Converters.to(target);
    }
}
