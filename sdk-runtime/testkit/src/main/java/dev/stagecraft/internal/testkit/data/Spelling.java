package dev.stagecraft.internal.testkit.data;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.Header;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.internal.names.Attributes;
import dev.stagecraft.internal.formats.values.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shows a value as YAML that a test can expect. */
final class Spelling {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_.-]*");

    private Spelling() {}

    static String of(@Nullable Object value) {
        if (value instanceof Output.Unreadable unreadable) {
            return "(" + unreadable.reason() + ")";
        }
        if (value instanceof Output.AbsentNames absent) {
            return of(absent.names());
        }
        if (value instanceof Output.HeaderList list) {
            Map<String, @Nullable Object> headers = new LinkedHashMap<>();
            byName(list.headers()).forEach((name, all) -> {
                List<@Nullable String> texts = new ArrayList<>();
                all.forEach(header -> texts.add(header.getText()));
                headers.put(name, texts.size() == 1 ? texts.get(0) : texts);
            });
            return of(headers);
        }
        if (value instanceof Header) {
            return value.toString();
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Spelling::of).collect(joining(", ", "[", "]"));
        }
        Map<String, @Nullable Object> fields = fieldsOf(value);
        if (fields != null) {
            return fields.entrySet().stream()
                    .map(field -> nameOf(field.getKey()) + ": " + of(field.getValue()))
                    .collect(joining(", ", "{", "}"));
        }
        try {
            return Json.write(value);
        } catch (BadValueException e) {
            return String.valueOf(value);
        }
    }

    /** The fields of a map or a struct; null for any other value. */
    static @Nullable Map<String, @Nullable Object> fieldsOf(@Nullable Object value) {
        if (value instanceof Struct struct) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            Attributes.names(struct.getSpec()).forEach(name -> fields.put(name, struct.get(name)));
            return fields;
        }
        return value instanceof Map ? Literals.fieldsOf(value) : null;
    }

    static Map<String, List<Header>> byName(List<Header> headers) {
        return headers.stream()
                .collect(Collectors.groupingBy(Header::getName, LinkedHashMap::new, Collectors.toList()));
    }

    private static String nameOf(String name) {
        return PLAIN_NAME.matcher(name).matches() ? name : Json.write(name);
    }
}
