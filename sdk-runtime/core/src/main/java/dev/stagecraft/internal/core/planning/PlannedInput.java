package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.Input;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.core.events.InputView;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.TableShape;
import dev.stagecraft.internal.core.partitioning.KeyExpression;
import dev.stagecraft.internal.core.pipeline.PipelineServices;
import java.util.List;

/** An input as a stage may ask about it. */
record PlannedInput(Shape shape, InputView view, PipelineServices services, boolean isReadFirst) implements Input {
    @Override
    public Kind kind() {
        return shape.table() != null ? Kind.TABLE : shape.changeData() ? Kind.CHANGES : Kind.STREAM;
    }

    @Override
    public EventSpec spec() {
        return view.spec();
    }

    @Override
    public DataType keyType() {
        return shape.keyType();
    }

    @Override
    public List<String> rowKey() {
        TableShape table = shape.table();
        List<String> upstream = table == null ? List.of() : table.attributes();
        List<String> seen = upstream.stream()
                .flatMap(part -> Attributes.names(spec()).stream()
                        .filter(name -> view.keyExpressionOf(name).equals(new KeyExpression.Attribute(part)))
                        .limit(1))
                .toList();
        return seen.size() == upstream.size() ? seen : List.of();
    }

    @Override
    public boolean isUniqueBy(List<Expression> expressions) {
        TableShape table = shape.table();
        return table != null
                && table.isUniqueBy(
                        expressions.stream().map(view::keyExpressionOf).toList());
    }

    @Override
    public Expression compile(String expression) {
        return services.compile(expression, spec(), keyType());
    }
}
