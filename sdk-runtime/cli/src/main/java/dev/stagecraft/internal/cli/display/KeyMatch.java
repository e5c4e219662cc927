package dev.stagecraft.internal.cli.display;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.formats.values.Json;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells the messages whose key is shown as a given text: as it is, or as JSON with its fields in any order. */
public final class KeyMatch implements Predicate<Message> {
    private final MessageText text;
    private final String key;
    private final @Nullable Object asJson;
    private boolean hasMatched;
    private boolean hasSeenBytes;

    public KeyMatch(MessageText text, String key) {
        this.text = text;
        this.key = key;
        this.asJson = parsed(key);
    }

    @Override
    public boolean test(Message message) {
        Object shown = text.keyOf(message);
        if (shown == null) {
            return false;
        }
        boolean matches = key.equals(shown) || matchesAsJson(parsed(Json.write(shown)));
        hasMatched |= matches;
        hasSeenBytes |= shown instanceof Map<?, ?> fields && fields.containsKey("hex");
        return matches;
    }

    /** Whether nothing has matched, and some keys could not be decoded. */
    public boolean mayNeedAnotherFormat() {
        return hasSeenBytes && !hasMatched;
    }

    /** JSON shows a time or a UUID as a string, whose quotes nobody types. */
    private boolean matchesAsJson(@Nullable Object shown) {
        return shown != null && (shown.equals(asJson) || shown.equals(key));
    }

    private static @Nullable Object parsed(String json) {
        try {
            return Json.parse(json);
        } catch (BadValueException e) {
            return null;
        }
    }
}
