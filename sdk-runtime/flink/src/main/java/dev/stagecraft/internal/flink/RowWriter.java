package dev.stagecraft.internal.flink;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.formats.values.Json;
import java.lang.reflect.Array;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.RowUtils;
import org.jspecify.annotations.Nullable;

/** Turns events into rows of their spec's {@linkplain RowTypes type}. */
final class RowWriter {
    private final EventSpec spec;
    private final LinkedHashMap<String, Integer> positions = new LinkedHashMap<>();
    private final List<UnaryOperator<Object>> columns;

    RowWriter(EventSpec spec) {
        this.spec = spec;
        this.columns =
                spec.getAttrs().stream().map(attr -> writerOf(attr.getType())).toList();
        Attributes.names(spec).forEach(name -> positions.put(name, positions.size()));
    }

    /** An update comes with its old row, since no column need tell which row it replaces. */
    List<Row> write(Event event) {
        for (int i = 0; !event.isDelete() && i < spec.getNoAttrs(); i++) {
            if (event.isAbsent(i)) {
                throw new BadValueException(
                        spec.getAttr(i).getName(), "it is absent, which a row cannot tell from null");
            }
        }
        Event before = event.getBefore();
        return event.isDelete() || before == null
                ? List.of(rowOf(event, event.isDelete() ? RowKind.DELETE : RowKind.INSERT))
                : List.of(rowOf(before, RowKind.UPDATE_BEFORE), rowOf(event, RowKind.UPDATE_AFTER));
    }

    private Row rowOf(Struct struct, RowKind kind) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = orNull(columns.get(i), struct.get(i));
        }
        // So that getField takes names, also where Flink does not copy the row.
        return RowUtils.createRowWithNamedPositions(kind, values, positions);
    }

    private static UnaryOperator<Object> writerOf(DataType type) {
        return switch (type.getKind()) {
            case JSON -> Json::write;
            case BYTES -> bytes -> ((byte[]) bytes).clone();
            case STRUCT -> {
                RowWriter fields = new RowWriter(type.getFields());
                yield struct -> fields.rowOf((Struct) struct, RowKind.INSERT);
            }
            case ARRAY -> {
                UnaryOperator<Object> element = writerOf(type.getElement());
                Class<?> elementClass = RowTypes.of(type.getElement()).getTypeClass();
                yield list -> ((List<?>) list)
                        .stream().map(item -> orNull(element, item)).toArray(size ->
                                (Object[]) Array.newInstance(elementClass, size));
            }
            case MAP -> {
                UnaryOperator<Object> element = writerOf(type.getElement());
                yield map -> {
                    Map<Object, @Nullable Object> written = new LinkedHashMap<>();
                    ((Map<?, ?>) map).forEach((key, item) -> written.put(key, orNull(element, item)));
                    return written;
                };
            }
            default -> UnaryOperator.identity();
        };
    }

    private static @Nullable Object orNull(UnaryOperator<Object> writer, @Nullable Object value) {
        return value == null ? null : writer.apply(value);
    }
}
