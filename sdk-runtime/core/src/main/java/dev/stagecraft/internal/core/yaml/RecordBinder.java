package dev.stagecraft.internal.core.yaml;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.FormatChoice;
import dev.stagecraft.api.internal.names.Names;
import dev.stagecraft.internal.core.plugins.LinkageProblems;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds YAML to a record, reporting every key and value that does not fit. A component of type {@link Node} takes its
 * value as it is.
 */
public final class RecordBinder {
    private final ScalarTypes scalars;
    private final Problems problems;
    private final String keyKind;

    /** @param keyKind what messages call a key, such as "option" */
    public RecordBinder(ScalarTypes scalars, Problems problems, String keyKind) {
        this.scalars = scalars;
        this.problems = problems;
        this.keyKind = keyKind;
    }

    /** The record, or null after its problems were reported. */
    public <T> @Nullable T bind(Node node, Class<T> type) {
        return type.cast(record(node, type, ""));
    }

    /** Values by key, or null after their problems were reported. */
    public <T> @Nullable Map<String, T> bindEach(Node node, Class<T> type) {
        Map<String, Object> values = map(node, type, "");
        if (values == null) {
            return null;
        }
        Map<String, T> typed = new LinkedHashMap<>();
        values.forEach((key, value) -> typed.put(key, type.cast(value)));
        return typed;
    }

    private @Nullable Object value(Node node, Type type, String path) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            Type item = arguments[arguments.length - 1];
            return generic.getRawType() == List.class ? list(node, item, path) : map(node, item, path);
        }
        if (!(type instanceof Class<?> plain)) {
            return refuse(node, path, type + " cannot be the type of an option");
        }
        if (plain == Node.class) {
            return node;
        }
        if (plain == FormatChoice.class && node instanceof Node.Mapping) {
            return formatWithOptions(node, path);
        }
        return plain.isRecord() ? record(node, plain, path) : scalar(node, plain, path);
    }

    private @Nullable Object formatWithOptions(Node node, String path) {
        Map<String, Object> entries = map(node, String.class, path);
        if (entries == null) {
            return null;
        }
        Map<String, String> options = new HashMap<>();
        entries.forEach((key, text) -> options.put(key, (String) text));
        String name = options.remove("name");
        return name == null
                ? refuse(node, path, "a format with options needs its name, as in {name: protobuf, message: Order}")
                : FormatChoice.of(name, options);
    }

    private @Nullable Object scalar(Node node, Class<?> type, String path) {
        if (!(node instanceof Node.Scalar scalar) || isUnset(node, type)) {
            return refuse(node, path, "expected a single value, found " + node.describe());
        }
        try {
            return scalars.read(type, scalar.text());
        } catch (ConfigurationException e) {
            return refuse(node, path, String.valueOf(e.getMessage()));
        }
    }

    /** One value serves as a list of one. */
    private @Nullable List<Object> list(Node node, Type itemType, String path) {
        List<Node> items = node instanceof Node.Sequence sequence ? sequence.items() : List.of(node);
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            Object value = value(items.get(i), itemType, node instanceof Node.Sequence ? path + "[" + i + "]" : path);
            if (value != null) {
                values.add(value);
            }
        }
        return values.size() == items.size() ? List.copyOf(values) : null;
    }

    private @Nullable Map<String, Object> map(Node node, Type valueType, String path) {
        Map<String, Node.Entry> entries = entriesOf(node, path);
        if (entries == null) {
            return null;
        }
        Map<String, Object> values = new LinkedHashMap<>();
        entries.forEach((key, entry) -> {
            Object value = value(entry.value(), valueType, child(path, key));
            if (value != null) {
                values.put(key, value);
            }
        });
        return values.size() == entries.size() ? Collections.unmodifiableMap(values) : null;
    }

    private @Nullable Object record(Node node, Class<?> type, String path) {
        Map<String, Node.Entry> entries = entriesOf(node, path);
        if (entries == null) {
            return null;
        }
        int before = problems.count();
        RecordComponent[] components = type.getRecordComponents();
        Set<String> misspelt = refuseUnknownKeys(entries, components, path);
        @Nullable Object[] arguments = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            RecordComponent component = components[i];
            String name = child(path, component.getName());
            Node.Entry entry = entries.get(component.getName());
            Node given = entry == null || isUnset(entry.value(), component.getType())
                    ? defaultOf(component, node.location())
                    : entry.value();
            if (given != null) {
                arguments[i] = value(given, component.getGenericType(), name);
            } else if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)
                    && !misspelt.contains(component.getName())) {
                problems.add(node.location(), "the " + keyKind + " \"" + name + "\" is required");
            }
        }
        return problems.count() == before ? construct(type, arguments, node, path) : null;
    }

    /** Gives the names that the unknown keys were likely meant to be. */
    private Set<String> refuseUnknownKeys(Map<String, Node.Entry> entries, RecordComponent[] components, String path) {
        List<String> known =
                Arrays.stream(components).map(RecordComponent::getName).toList();
        Set<String> meant = new HashSet<>();
        entries.forEach((key, entry) -> {
            if (!known.contains(key)) {
                Names.nearest(key, known).ifPresent(meant::add);
                String hint = isUnset(entry.value(), String.class)
                        ? "inside {}, a value with a comma needs quotes"
                        : "expected: " + (known.isEmpty() ? "none" : String.join(", ", known));
                problems.add(entry.keyLocation(), at(path) + Names.unknown(keyKind, key, known) + "\n" + hint);
            }
        });
        return meant;
    }

    private static @Nullable Node defaultOf(RecordComponent component, Location location) {
        Default fallback = component.getAnnotation(Default.class);
        if (fallback == null) {
            return null;
        }
        Class<?> type = component.getType();
        return type == List.class || type == Map.class || type.isRecord()
                ? YamlReader.read("the default of " + component.getName(), fallback.value(), Variables.NONE)
                : new Node.Scalar(fallback.value(), false, location);
    }

    private @Nullable Object construct(Class<?> type, @Nullable Object[] arguments, Node node, String path) {
        Class<?>[] parameters = Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        try {
            var constructor = type.getDeclaredConstructor(parameters);
            constructor.setAccessible(true);
            return constructor.newInstance(arguments);
        } catch (InvocationTargetException e) {
            Throwable refusal = e.getCause() instanceof LinkageError error
                    ? LinkageProblems.explain("the stage", error)
                    : requireNonNullElse(e.getCause(), e);
            return refuse(node, path, requireNonNullElse(refusal.getMessage(), refusal.toString()));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("every record has a canonical constructor", e);
        }
    }

    private @Nullable Map<String, Node.Entry> entriesOf(Node node, String path) {
        if (node instanceof Node.Mapping mapping) {
            return mapping.entries();
        }
        problems.add(node.location(), at(path) + "expected keys and values, found " + node.describe());
        return null;
    }

    /** The word {@code null} is a value where it can be one: SQL's NULL, or a choice of that name. */
    private static boolean isUnset(Node node, Class<?> type) {
        return node instanceof Node.Scalar scalar
                && scalar.isNull()
                && !(scalar.text().equalsIgnoreCase("null") && (type == Expression.class || hasNullChoice(type)));
    }

    private static boolean hasNullChoice(Class<?> type) {
        return type.isEnum()
                && Arrays.stream(type.getEnumConstants())
                        .anyMatch(choice -> ((Enum<?>) choice).name().equals("NULL"));
    }

    private @Nullable Object refuse(Node node, String path, String message) {
        problems.add(node.location(), at(path) + message);
        return null;
    }

    private static String child(String path, String key) {
        return path.isEmpty() ? key : path + "." + key;
    }

    private static String at(String path) {
        return path.isEmpty() ? "" : path + ": ";
    }
}
