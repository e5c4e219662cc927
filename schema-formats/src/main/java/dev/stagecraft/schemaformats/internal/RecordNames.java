package dev.stagecraft.schemaformats.internal;

import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.FormatContext;
import java.util.regex.Pattern;

/** Names the records of derived schemas. */
public final class RecordNames {
    private RecordNames() {}

    /** Such as {@code ShopOrders} for the values of {@code shop.orders}, and {@code ShopOrdersKey} for its keys. */
    public static String of(FormatContext context) {
        String name = capitalised(context.topic()) + (context.isKey() ? "Key" : "");
        return name.matches("[A-Z].*") ? name : "Topic" + name;
    }

    /** The letters and digits of a name, with a capital at the start of each word. */
    public static String capitalised(String name) {
        return Pattern.compile("[^A-Za-z0-9]+")
                .splitAsStream(name)
                .filter(word -> !word.isEmpty())
                .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .collect(joining());
    }
}
