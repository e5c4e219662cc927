package dev.stagecraft.internal.formats.files;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.StructPlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the rows under one header. */
final class CsvRowDecoder implements RowDecoder {
    private final CsvHeader header;
    private final CsvCells cells;
    private final EventSpec spec;
    private final StructPlan plan;
    private final int[] sources;
    private final int[] extras;

    /** @throws BadValueException if the header is ambiguous */
    CsvRowDecoder(CsvHeader header, EventSpec spec, ReadOptions options) {
        this.header = header;
        this.cells = new CsvCells(header.dialect(), options);
        this.spec = spec;
        this.plan = new StructPlan(spec, options.rules(), FieldPath.ROOT);
        this.sources = plan.matcher().sourcesAmong(header.names());
        this.extras = FieldMatcher.unused(sources, header.names().size());
    }

    @Override
    public List<Row> decode(byte[] row) {
        List<CsvField> fields = header.fieldsOf(row);
        @Nullable Object[] values = plan.newValues();
        for (int attribute = 0; attribute < sources.length; attribute++) {
            if (sources[attribute] >= 0) {
                AttrSpec attr = spec.getAttr(attribute);
                values[attribute] = plan.convert(
                        attribute, cells.valueOf(attr.getName(), fields.get(sources[attribute]), attr.getType()));
            }
        }
        plan.complete(values, undeclaredCells(fields), false);
        return List.of(new Row(values, false));
    }

    private Map<String, @Nullable Object> undeclaredCells(List<CsvField> fields) {
        Map<String, @Nullable Object> others = new LinkedHashMap<>();
        for (int column : extras) {
            boolean unnamed = header.names().get(column).isEmpty();
            if (unnamed && fields.get(column).written().isBlank()) {
                continue;
            }
            String name = unnamed ? "column " + (column + 1) : header.names().get(column);
            if (!plan.keepsUndeclared()) {
                plan.leaveOut(name);
            } else if (others.containsKey(name)) {
                throw new BadValueException(name, "the header has this name twice");
            } else {
                others.put(name, cells.textOf(name, fields.get(column)));
            }
        }
        return others;
    }
}
