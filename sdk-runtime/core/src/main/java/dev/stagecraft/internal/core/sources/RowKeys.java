package dev.stagecraft.internal.core.sources;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.UndeclaredFields;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What tells the rows of a source apart.
 *
 * @param columns none where only a message's key does
 * @param decoder makes a reader of nothing but the attributes of a spec, for a record that cannot be read whole; it gives null if the format has none
 */
public record RowKeys(List<String> columns, Function<EventSpec, @Nullable RowDecoder> decoder) {
    /** @param feed null for plain JSON */
    static RowKeys of(ChangeOptions changes, @Nullable ChangeFeed feed, Notation notation) {
        ConversionRules rules = new ConversionRules(UndeclaredFields.IGNORED, notation);
        return new RowKeys(
                changes.primaryKey(),
                key -> feed == null ? RowDecoders.json(key, rules) : feed.decoder(key, rules, changes.ofKey()));
    }

    static RowKeys of(List<String> columns) {
        return new RowKeys(columns, key -> null);
    }
}
