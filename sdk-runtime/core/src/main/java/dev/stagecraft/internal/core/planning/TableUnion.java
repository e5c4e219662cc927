package dev.stagecraft.internal.core.planning;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Struct;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RowIds;
import dev.stagecraft.internal.core.events.RowMark;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.events.Shape;
import dev.stagecraft.internal.core.events.TableShape;
import dev.stagecraft.internal.formats.values.Converters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** All rows of several tables, each under the name of its own, as the input of the step that keeps them. */
record TableUnion(Inputs inputs, Shape shape) {
    private static final DataType KEY = DataType.parse("struct<`from`:string not null, key:json>");

    /**
     * @param names the edges as the file spells them
     * @throws ConfigurationException if one is a stream
     */
    static TableUnion of(List<Edge> names, List<Edge> edges, Map<Edge, Flow> flows) {
        Map<Edge, Flow> alike = new HashMap<>();
        List<TableShape> tables = new ArrayList<>();
        for (int i = 0; i < edges.size(); i++) {
            Flow flow = requireNonNull(flows.get(edges.get(i)));
            TableShape table = flow.shape().table();
            if (table == null) {
                throw new ConfigurationException(
                        "from: " + names.get(i)
                                + " is a stream, and cannot be read together with a table; make a stream of the table with the stage changes");
            }
            tables.add(table);
            alike.put(edges.get(i), new Flow(flow.shape().asTable(KEY, table), flow.origins(), flow.partitioning()));
        }
        Inputs all = Inputs.of(edges, List.of(), alike);
        List<PlannedStep.Inlet> inlets = IntStream.range(0, edges.size())
                .mapToObj(i -> naming(names.get(i).toString(), all.inlets().get(i)))
                .toList();
        TableShape rows = new TableShape(
                List.of(),
                tables.stream().allMatch(TableShape::inEventKey),
                tables.stream().allMatch(TableShape::proven));
        return new TableUnion(
                new Inputs(inlets, all.flow(), null), all.flow().shape().asTable(KEY, rows));
    }

    private static PlannedStep.Inlet naming(String from, PlannedStep.Inlet inlet) {
        Converter toJson = Converters.to(DataType.JSON);
        return new PlannedStep.Inlet(
                inlet.edge(),
                event -> {
                    Struct key = Struct.of(KEY.getFields(), from, toJson.convert(event.getKey()));
                    byte[] id = RowIds.of(Arrays.asList(RowIds.of(from.getBytes(UTF_8)), event.getRowId()));
                    RuntimeEvent row = inlet.adapter().apply(event);
                    return row.in(row.envelope().withKey(MessageKey.of(key)).withRow(RowMark.of(id)));
                },
                PlannedStep.Delivery.CHANGES);
    }
}
