package dev.stagecraft.internal.core.sources;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.changes.ChangeFeed;
import dev.stagecraft.internal.formats.changes.ChangeOptions;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.connect.ConnectType;
import dev.stagecraft.internal.formats.connect.ConnectValues;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.Converters;
import dev.stagecraft.internal.formats.values.FieldPath;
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
 * @param converter makes what turns a field of a message's key into the value that its column would have
 */
public record RowKeys(
        List<String> columns,
        Function<EventSpec, @Nullable RowDecoder> decoder,
        Function<AttrSpec, Converter> converter) {
    /** @param feed null for plain JSON */
    public static RowKeys of(ChangeOptions changes, @Nullable ChangeFeed feed, Notation notation) {
        ConversionRules rules = new ConversionRules(UndeclaredFields.IGNORED, notation);
        return new RowKeys(
                changes.primaryKey(),
                key -> feed == null ? RowDecoders.json(key, rules) : feed.decoder(key, rules, changes.ofKey()),
                column -> {
                    Converter typed = Converters.to(column.getType(), rules, FieldPath.ROOT.field(column.getName()));
                    return feed == null || feed.product() != ChangeFeed.Product.DEBEZIUM
                            ? typed
                            : value -> typed.convert(ConnectValues.ofDebezium(notation)
                                    .plain(value, ConnectType.UNKNOWN, column.getType(), column.getName()));
                });
    }

    static RowKeys of(List<String> columns) {
        return new RowKeys(columns, key -> null, column -> Converters.to(column.getType()));
    }
}
