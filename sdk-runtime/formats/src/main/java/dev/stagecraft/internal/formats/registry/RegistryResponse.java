package dev.stagecraft.internal.formats.registry;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.formats.values.Json;
import java.util.List;
import java.util.Map;

/**
 * What a registry answered.
 *
 * @param body empty unless it was a JSON object, or a list, which stands under {@link #ITEMS}; a proxy may send anything
 */
record RegistryResponse(String url, int status, Map<?, ?> body) {
    static final String ITEMS = "";

    private static final int LONGEST_REASON = 2000;

    static RegistryResponse of(String url, int status, String text) {
        try {
            Object json = Json.parse(text);
            return new RegistryResponse(
                    url,
                    status,
                    json instanceof Map<?, ?> body ? body : json instanceof List<?> ? Map.of(ITEMS, json) : Map.of());
        } catch (BadValueException notJson) {
            return new RegistryResponse(url, status, Map.of());
        }
    }

    /** 501 says that a call does not exist, which no retry will change. */
    boolean isOutage() {
        return status == 408 || status == 429 || (status >= 500 && status != 501);
    }

    /** Whether a subject, version or schema is unknown. Any other 404 comes from a wrong base path. */
    boolean isUnknown() {
        return status == 404 && body.get("error_code") instanceof Integer code && code / 100 == 404;
    }

    /** Whether the registry has no such call, or nothing to say to it. */
    boolean isMissing() {
        return status == 404 || status == 405 || status == 501;
    }

    String reason() {
        String message = body.get("message") instanceof String text ? ": " + text : "";
        return "HTTP " + status + message.substring(0, Math.min(message.length(), LONGEST_REASON));
    }

    /** This, if it is a success. The action completes "refused to". */
    RegistryResponse orRefused(String action) {
        if (status / 100 == 2) {
            return this;
        }
        String advice = "";
        if (status == 401 || status == 403) {
            advice = "; check basic.auth.user.info or the bearer.auth settings";
        } else if (status / 100 == 3 || (status == 404 && !isUnknown())) {
            advice = "; check schema.registry.url, with its base path";
        }
        throw new ConfigurationException(
                "the schema registry at %s refused to %s (%s)%s".formatted(url, action, reason(), advice));
    }

    <T> T field(String name, Class<T> type) {
        return field(body, name, type);
    }

    <T> T field(Map<?, ?> object, String name, Class<T> type) {
        Object value = object.get(name);
        if (!type.isInstance(value)) {
            throw new ConfigurationException(
                    "the answer from %s has no \"%s\"; is schema.registry.url a schema registry?".formatted(url, name));
        }
        return type.cast(value);
    }

    List<?> list(String name) {
        return body.get(name) instanceof List<?> list ? list : List.of();
    }
}
