package dev.stagecraft.internal.expressions.terms;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.DataType.Kind;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.api.internal.values.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the parts of structs, arrays, maps and JSON. A null, a missing key or a position past the end gives null. */
public final class Access {
    private interface PartReader {
        @Nullable
        Object read(Object parent, Object key);
    }

    private Access() {}

    /** {@code parent.name}. */
    public static Term field(Term parent, String name, int position) {
        if (parent.kind() == Kind.STRUCT) {
            EventSpec fields = parent.type().getFields();
            String found = Problems.locating(position, () -> Names.resolve("field", name, Attributes.names(fields)));
            int index = fields.indexOf(found);
            DataType type = fields.getAttr(index).getType();
            return part(
                    parent,
                    type.withNullable(type.isNullable() || parent.type().isNullable()),
                    "." + found,
                    value -> ((Struct) value).get(index));
        }
        if (parent.kind() != Kind.MAP && parent.kind() != Kind.JSON) {
            throw Problems.expected("a struct, a map or json before ." + name, parent, hint(parent));
        }
        return part(parent, elementType(parent), "." + name, value -> entryIgnoringCase(object(value), name));
    }

    /** {@code parent[key]}. */
    public static Term element(Term parent, Term key) {
        if (parent.kind() == Kind.STRUCT && key.isConstantText() && key.value() instanceof String name) {
            return field(parent, name, key.position());
        }
        if (parent.kind() == Kind.MAP || (parent.kind() == Kind.JSON && key.kind() == Kind.STRING)) {
            return keyed(
                    parent,
                    Coercions.require(key, DataType.STRING, "as a key"),
                    (value, name) -> object(value).get(name));
        }
        if (parent.kind() != Kind.ARRAY && parent.kind() != Kind.JSON) {
            throw Problems.expected("an array, a map or json before [", parent, hint(parent));
        }
        Term index = Coercions.require(key, DataType.LONG, "as a position");
        return keyed(
                parent, index.convert(index.type(), Access::checkPosition), (value, at) -> elementAt(value, (Long) at));
    }

    private static Term keyed(Term parent, Term key, PartReader reader) {
        Object constant = key.valueIfConstant();
        if (constant != null) {
            String step = constant instanceof String ? "." + constant : "[" + constant + "]";
            return part(parent, elementType(parent), step, value -> reader.read(value, constant));
        }
        return Term.of(elementType(parent), parent.position(), List.of(parent, key), event -> {
            Object value = parent.evaluate(event);
            Object which = value == null ? null : key.evaluate(event);
            try {
                return value == null || which == null ? null : reader.read(value, which);
            } catch (BadValueException e) {
                throw parent.origin().blame(e);
            }
        });
    }

    private static Term part(Term parent, DataType type, String step, Term.Step reader) {
        return new Term(
                        type,
                        parent.applying(reader),
                        Term.Form.VARIABLE,
                        parent.origin().into(step))
                .foldedIf(parent.isConstant());
    }

    private static DataType elementType(Term parent) {
        return parent.kind() == Kind.JSON
                ? DataType.JSON
                : parent.type().getElement().withNullable(true);
    }

    private static Object checkPosition(Object position) {
        if ((Long) position < 0) {
            throw new BadValueException("expected a position from 0, found " + position);
        }
        return position;
    }

    private static @Nullable Object elementAt(Object value, long position) {
        if (value instanceof List<?> list) {
            return position < list.size() ? list.get((int) position) : null;
        }
        throw new BadValueException("expected an array, found " + Values.describe(value));
    }

    private static Map<?, ?> object(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map;
        }
        throw new BadValueException("expected an object, found " + Values.describe(value));
    }

    private static @Nullable Object entryIgnoringCase(Map<?, ?> map, String name) {
        Object exact = map.get(name);
        if (exact != null || map.containsKey(name)) {
            return exact;
        }
        Object match = null;
        for (Object key : map.keySet()) {
            if (name.equalsIgnoreCase((String) key)) {
                if (match != null) {
                    throw new BadValueException(
                            "the key \"%s\" could be \"%s\" or \"%s\"; spell it exactly".formatted(name, match, key));
                }
                match = key;
            }
        }
        return match == null ? null : map.get(match);
    }

    private static String hint(Term parent) {
        return switch (parent.kind()) {
            case STRING -> "if it holds JSON text, use PARSE_JSON(...)";
            case ARRAY -> "pick an element first, as in [0]";
            case STRUCT -> "name a field, as in .id";
            default -> "";
        };
    }
}
