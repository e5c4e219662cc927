package dev.stagecraft.internal.formats.files;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.Row;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.values.ConversionRules;
import dev.stagecraft.internal.formats.values.FieldMatcher;
import dev.stagecraft.internal.formats.values.FieldPath;
import dev.stagecraft.internal.formats.values.Notation;
import dev.stagecraft.internal.formats.values.StructPlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the rows under one header. */
final class CsvRowDecoder implements RowDecoder {
    private final CsvHeader header;
    private final Notation notation;
    private final EmptyCells emptyCells;
    private final EventSpec spec;
    private final StructPlan plan;
    private final int[] sources;
    private final int[] extras;

    /** @throws BadValueException if the header is ambiguous */
    CsvRowDecoder(CsvHeader header, EventSpec spec, ConversionRules rules, EmptyCells emptyCells) {
        this.emptyCells = emptyCells;
        this.header = header;
        this.notation = rules.notation();
        this.spec = spec;
        this.plan = new StructPlan(spec, rules, FieldPath.ROOT);
        this.sources = plan.matcher().sourcesAmong(header.names());
        this.extras = FieldMatcher.unused(sources, header.names().size());
    }

    @Override
    public List<Row> decode(byte[] row) {
        List<@Nullable String> cells = header.cellsOf(row, emptyCells);
        @Nullable Object[] values = plan.newValues();
        for (int attribute = 0; attribute < sources.length; attribute++) {
            if (sources[attribute] >= 0) {
                String cell = cells.get(sources[attribute]);
                AttrSpec attr = spec.getAttr(attribute);
                if (cell != null) {
                    CsvNumbers.refuseDoubtful(attr.getName(), attr.getType(), cell, header.dialect(), notation);
                }
                values[attribute] = plan.convert(
                        attribute,
                        cell != null && attr.getType().getKind() == DataType.Kind.BOOLEAN ? truthOf(cell) : cell);
            }
        }
        plan.complete(values, undeclaredCells(cells), false);
        return List.of(new Row(values, false));
    }

    /** Databases export a boolean in their own ways. */
    private static Object truthOf(String cell) {
        return switch (cell.strip().toLowerCase(Locale.ROOT)) {
            case "t", "1", "y", "yes" -> true;
            case "f", "0", "n", "no" -> false;
            default -> cell;
        };
    }

    private Map<String, @Nullable Object> undeclaredCells(List<@Nullable String> cells) {
        Map<String, @Nullable Object> others = new LinkedHashMap<>();
        for (int column : extras) {
            boolean unnamed = header.names().get(column).isEmpty();
            if (unnamed && requireNonNullElse(cells.get(column), "").isBlank()) {
                continue;
            }
            String name = unnamed ? "column " + (column + 1) : header.names().get(column);
            if (!plan.keepsUndeclared()) {
                plan.leaveOut(name);
            } else if (others.containsKey(name)) {
                throw new BadValueException(name, "the header has this name twice");
            } else {
                others.put(name, cells.get(column));
            }
        }
        return others;
    }
}
