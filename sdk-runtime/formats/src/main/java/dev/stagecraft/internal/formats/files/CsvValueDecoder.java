package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.internal.values.Values;
import dev.stagecraft.internal.formats.ValueDecoder;
import dev.stagecraft.internal.formats.values.Notation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the rows under one header as maps by column: of text where a schema will type it, or else of {@link Cell}s. */
final class CsvValueDecoder implements ValueDecoder {
    private final CsvHeader header;
    private final Notation notation;
    private final CsvCells cells;
    private final List<String> keys = new ArrayList<>();
    private final @Nullable List<Optional<DataType>> types;

    /**
     * @param typeOf the schema's type for a name, or null without a schema
     * @throws BadValueException if a name repeats
     */
    CsvValueDecoder(CsvHeader header, ReadOptions options, @Nullable Function<String, @Nullable DataType> typeOf) {
        this.header = header;
        this.notation = options.rules().notation();
        this.cells = new CsvCells(header.dialect(), options);
        Set<String> seen = new HashSet<>();
        for (String name : header.names()) {
            // Data frames leave the column of row numbers unnamed.
            String key = name.isEmpty() && (keys.isEmpty() || typeOf != null) ? "column " + (keys.size() + 1) : name;
            if (!key.isEmpty() && !seen.add(key)) {
                throw new BadValueException("the name " + Values.describe(key) + " appears twice");
            }
            keys.add(key);
        }
        this.types = typeOf == null
                ? null
                : keys.stream()
                        .map(key -> Optional.<DataType>ofNullable(typeOf.apply(key)))
                        .toList();
    }

    List<String> columns() {
        return keys.stream().filter(key -> !key.isEmpty()).toList();
    }

    @Override
    public Map<String, @Nullable Object> decode(byte[] row) {
        List<CsvField> fields = header.fieldsOf(row);
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            String key = keys.get(i);
            CsvField field = fields.get(i);
            if (header.names().get(i).isEmpty() && field.written().isBlank()) {
                continue;
            }
            if (key.isEmpty()) {
                throw new BadValueException(
                        "column %s has no name in the header on line %s; name it, or give the header's line with --header-line"
                                .formatted(i + 1, header.line()));
            }
            if (types == null) {
                String text = cells.textOf(key, field);
                values.put(key, text == null ? null : Cell.of(text, header.dialect(), notation));
            } else {
                values.put(key, cells.valueOf(key, field, types.get(i).orElse(DataType.STRING)));
            }
        }
        return values;
    }
}
