package dev.stagecraft.internal.formats.changes;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.formats.connect.ConnectType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the schema of a feed's messages says about its table. */
public record ChangeSchema(ChangeFeed.Product product, ConnectType type) {
    /** Empty unless it lists the columns of a table's changes. */
    public static Optional<ChangeSchema> recognize(ConnectType type) {
        return Arrays.stream(ChangeFeed.Product.values())
                .map(product -> new ChangeSchema(product, type))
                .filter(ChangeSchema::listsColumns)
                .findFirst();
    }

    /**
     * The columns of the schema, and then the attributes that {@code metadata} fills.
     *
     * @param hasZone whether the times without a zone are given one
     * @throws ConfigurationException if the schema is not that of a table's changes
     */
    public EventSpec spec(Map<String, String> metadata, boolean hasZone) {
        if (!listsColumns()) {
            throw new ConfigurationException(whyNoSpec());
        }
        List<AttrSpec> attrs = new ArrayList<>();
        columns().forEach((name, column) -> {
            if (!metadata.containsKey(name) && !(isFlat() && metadata.containsValue(name))) {
                attrs.add(AttrSpec.of(name, column.meaning(hasZone)));
            }
        });
        metadata.forEach((attribute, path) -> attrs.add(AttrSpec.of(attribute, typeAt(path, hasZone))));
        return EventSpec.of(attrs);
    }

    /** The columns that the schema marks as the primary key. */
    public List<String> markedKey() {
        return columns().entrySet().stream()
                .filter(column -> String.valueOf(column.getValue().parameters().get("primary_key"))
                        .equals("true"))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The columns that the fields of the messages' keys stand for. MongoDB's {@code id} is the document's {@code _id}. */
    public List<String> keyOf(ConnectType key) {
        boolean isMongo = type.field("source").fields().containsKey("collection");
        return isMongo && key.fields().containsKey("id")
                ? List.of(MongoDocuments.ID)
                : List.copyOf(key.fields().keySet());
    }

    private boolean listsColumns() {
        return type.fields().containsKey(product == ChangeFeed.Product.DEBEZIUM ? "op" : GoldenGateChange.OPERATION)
                && !columns().isEmpty();
    }

    private boolean isFlat() {
        return product == ChangeFeed.Product.GOLDENGATE && !type.fields().containsKey("after");
    }

    private Map<String, ConnectType> columns() {
        Map<String, ConnectType> columns = new LinkedHashMap<>((isFlat() ? type : type.field("after")).fields());
        if (isFlat()) {
            columns.keySet().removeAll(GoldenGateChange.METADATA_FIELDS);
        }
        if (product == ChangeFeed.Product.GOLDENGATE) {
            List.copyOf(columns.keySet()).forEach(name -> columns.remove(name + GoldenGateChange.MISSING_FLAG));
        }
        return columns;
    }

    private String whyNoSpec() {
        if (product == ChangeFeed.Product.GOLDENGATE) {
            return "the schema has no field op_type beside columns; " + GoldenGateChange.ADD_OPERATION;
        }
        return type.fields().containsKey("op")
                ? "the schema does not list the columns, as for MongoDB's documents, so give the option \"spec\""
                : "the schema is not that of Debezium's changes, which have op and after; rows that were taken out of their envelope have the format avro";
    }

    private DataType typeAt(String path, boolean hasZone) {
        ConnectType field = type;
        for (String name : path.split("\\.", -1)) {
            field = field.field(name);
        }
        if (!field.isKnown()) {
            throw new ConfigurationException(
                    "the option \"metadata\" names the field " + path + ", but the schema lacks it");
        }
        return ChangeRows.unitOf(path) != null || path.equals("op_ts") || path.equals("current_ts")
                ? DataType.TIMESTAMP
                : field.meaning(hasZone).withNullable(true);
    }
}
