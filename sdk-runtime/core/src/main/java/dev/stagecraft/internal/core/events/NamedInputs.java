package dev.stagecraft.internal.core.events;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.values.ArrayStruct;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of a step that names them. On the way to the step they are one edge, so that one shuffle, store and dead letter serve
 * all: each input is an attribute that holds an event's own attributes and key, and in any event only one is set.
 */
public final class NamedInputs {
    private final Map<String, Shape> shapes;
    private final List<String> names;
    private final EventSpec spec;

    public NamedInputs(Map<String, Shape> shapes) {
        this.shapes = new LinkedHashMap<>(shapes);
        this.names = List.copyOf(shapes.keySet());
        this.spec = EventSpec.of(shapes.entrySet().stream()
                .map(input -> AttrSpec.of(
                        "(" + input.getKey() + ")",
                        DataType.struct(EventSpec.of(List.of(
                                AttrSpec.of(
                                        "attributes",
                                        DataType.struct(
                                                nullable(input.getValue().spec()))),
                                AttrSpec.of("key", input.getValue().keyType().withNullable(true)))))))
                .toList());
    }

    /** A delete is exempt from {@code not null}. */
    private static EventSpec nullable(EventSpec spec) {
        return EventSpec.of(spec.getAttrs().stream()
                .map(attr -> AttrSpec.of(attr.getName(), attr.getType().withNullable(true)))
                .toList());
    }

    public Map<String, Shape> shapes() {
        return shapes;
    }

    public Shape shape() {
        return new Shape(spec, DataType.STRING, false, shapes.values().stream().anyMatch(Shape::changeData), Map.of());
    }

    public RuntimeEvent wrap(String input, RuntimeEvent event) {
        int index = names.indexOf(input);
        EventSpec fields = spec.getAttr(index).getType().getFields();
        @Nullable Object[] values = new Object[names.size()];
        Struct attributes = new ArrayStruct(
                fields.getAttr(0).getType().getFields(),
                event.copyOfValues(event.getSpec().getNoAttrs()));
        values[index] = new ArrayStruct(fields, new Object[] {attributes, event.getKey()});
        RowMark row = event.envelope().row();
        RuntimeEvent before = row == null ? null : row.before();
        return new RuntimeEvent(
                spec,
                values,
                event.envelope()
                        .withKey(MessageKey.NONE)
                        .withRow(row == null || before == null ? row : row.after(wrap(input, before))));
    }

    String nameOf(RuntimeEvent wrapped) {
        int index = 0;
        while (wrapped.get(index) == null) {
            index++;
        }
        return names.get(index);
    }

    RuntimeEvent unwrap(RuntimeEvent wrapped, InputView view) {
        String name = nameOf(wrapped);
        Struct content = (Struct) requireNonNull(wrapped.get(names.indexOf(name)));
        return new RuntimeEvent(
                requireNonNull(shapes.get(name)).spec(),
                ((ArrayStruct) requireNonNull(content.get(0))).values(),
                wrapped.envelope().withKey(MessageKey.of(content.get(1))),
                view,
                wrapped);
    }
}
