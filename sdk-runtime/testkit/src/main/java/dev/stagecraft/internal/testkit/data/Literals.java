package dev.stagecraft.internal.testkit.data;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.core.yaml.Node;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.core.yaml.YamlReader;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.Json;
import dev.stagecraft.internal.formats.values.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values as a test spells them: JSON, or YAML, which needs fewer quotes. */
public final class Literals {
    private static final Pattern JSON_SCALAR = Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");

    private Literals() {}

    /** Reads text from Java code, where a dollar sign is just that. */
    public static Node read(String name, String text) {
        return YamlReader.read(name, text.replace("${", "$${"), Variables.NONE);
    }

    /** The fields of a map, or of an object as text. */
    public static Map<String, @Nullable Object> fieldsOf(@Nullable Object given) {
        Object value;
        try {
            value = given instanceof String text ? parse(text) : given;
        } catch (ProblemsException e) {
            throw new ConfigurationException(e.getMessage() + "\nin: " + given, e);
        }
        if (!(value instanceof Map<?, ?> map)) {
            throw new ConfigurationException(
                    "expected names and values, such as {id: 1}, found " + Values.describe(value));
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        map.forEach((name, field) -> fields.put(String.valueOf(name), field));
        return fields;
    }

    /** Not all JSON is YAML: tabs are not. */
    private static @Nullable Object parse(String text) {
        try {
            return Json.parse(text);
        } catch (BadValueException notJson) {
            return valueOf(read("the text", text));
        }
    }

    /** Maps, lists and scalars. Only what JSON would take for one is a number or a boolean: 007 and no are text. */
    public static @Nullable Object valueOf(Node node) {
        if (node instanceof Node.Mapping mapping) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            mapping.entries().forEach((name, entry) -> fields.put(name, valueOf(entry.value())));
            return fields;
        }
        if (node instanceof Node.Sequence sequence) {
            List<@Nullable Object> items = new ArrayList<>();
            sequence.items().forEach(item -> items.add(valueOf(item)));
            return items;
        }
        Node.Scalar scalar = (Node.Scalar) node;
        if (scalar.isNull()) {
            return null;
        }
        return scalar.plain() && JSON_SCALAR.matcher(scalar.text()).matches()
                ? Json.parse(scalar.text())
                : scalar.text();
    }

    static boolean isHeaderList(@Nullable Object given) {
        return given instanceof List<?> list && list.stream().allMatch(Header.class::isInstance);
    }

    /** From a list of headers, or a map of each name to its text, bytes or null, or to a list of these. */
    public static List<Header> headersOf(@Nullable Object given) {
        if (isHeaderList(given)) {
            return ((List<?>) requireNonNull(given))
                    .stream().map(Header.class::cast).toList();
        }
        List<Header> headers = new ArrayList<>();
        fieldsOf(requireNonNullElse(given, Map.of())).forEach((name, values) -> {
            for (Object value : values instanceof List<?> list ? list : Collections.singletonList(values)) {
                headers.add(
                        value == null || value instanceof byte[]
                                ? Header.of(name, (byte[]) value)
                                : Header.ofText(name, Texts.toText(value)));
            }
        });
        return List.copyOf(headers);
    }

    public static Instant timeOf(@Nullable Object given, Instant fallback) {
        return (Instant) requireNonNullElse(Converters.to(DataType.TIMESTAMP).convert(given), fallback);
    }
}
