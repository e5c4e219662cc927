package dev.stagecraft.internal.benchmarks.peers;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** The job orders, with the foreign-key joins of Kafka Streams. The revenue is summed from the documents, which spares it three joins. */
public final class OrdersInTheDsl {
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    record Customer(
            int id, String name, String region, @Nullable String notes) {}

    record Product(int id, String name, BigDecimal price) {}

    record Order(int id, @JsonProperty("customer_id") int customer, String status, String placed) {}

    record OrderLine(
            int id,
            @JsonProperty("order_id") int order,
            @JsonProperty("product_id") int product,
            int qty) {}

    record Line(int id, @Nullable String product, @Nullable BigDecimal price, int qty) {}

    record PricedLine(int order, Line line) {}

    record Lines(List<Line> all) {
        Lines without(Line gone) {
            return new Lines(all.stream().filter(line -> line.id() != gone.id()).toList());
        }

        Lines with(Line added) {
            return new Lines(Stream.concat(without(added).all().stream(), Stream.of(added))
                    .sorted(Comparator.comparingInt(Line::id))
                    .toList());
        }
    }

    record Document(
            int id, String status, String placed, @Nullable Customer customer, List<Line> lines) {}

    record Revenue(String region, BigDecimal revenue, long orders) {
        Revenue plus(Revenue other, int sign) {
            return new Revenue(
                    other.region,
                    revenue.add(other.revenue.multiply(BigDecimal.valueOf(sign))),
                    orders + sign * other.orders);
        }
    }

    private OrdersInTheDsl() {}

    public static void main(String[] arguments) throws Exception {
        PeerSetup setup = PeerSetup.read(arguments);
        StreamsBuilder topology = new StreamsBuilder();
        KTable<String, Lines> lines = table(topology, setup, "order_lines", OrderLine.class)
                .leftJoin(
                        table(topology, setup, "products", Product.class),
                        line -> keyOf(line.product()),
                        (line, product) -> new PricedLine(
                                line.order(),
                                product == null
                                        ? new Line(line.id(), null, null, line.qty())
                                        : new Line(line.id(), product.name(), product.price(), line.qty())),
                        stored("priced", PricedLine.class))
                .groupBy(
                        (key, priced) -> KeyValue.pair(keyOf(priced.order()), priced.line()),
                        Grouped.with(Serdes.String(), serde(Line.class)))
                .aggregate(
                        () -> new Lines(List.of()),
                        (key, line, all) -> all.with(line),
                        (key, line, all) -> all.without(line),
                        stored("lines", Lines.class));
        KTable<String, Document> documents = table(topology, setup, "orders", Order.class)
                .filter((key, order) -> !order.status().equals("cancelled"))
                .leftJoin(
                        table(topology, setup, "customers", Customer.class),
                        order -> keyOf(order.customer()),
                        (order, customer) ->
                                new Document(order.id(), order.status(), order.placed(), customer, List.of()),
                        stored("heads", Document.class))
                .leftJoin(
                        lines,
                        (head, own) -> own == null
                                ? head
                                : new Document(head.id(), head.status(), head.placed(), head.customer(), own.all()),
                        stored("documents", Document.class));
        documents.toStream().to(setup.topic("orders.documents"), Produced.with(Serdes.String(), serde(Document.class)));
        documents
                .filter((key, order) -> order.status().equals("paid")
                        && order.customer() != null
                        && order.lines().stream().anyMatch(line -> line.price() != null))
                .groupBy(
                        (key, order) ->
                                KeyValue.pair(requireNonNull(order.customer()).region(), revenueOf(order)),
                        Grouped.with(Serdes.String(), serde(Revenue.class)))
                .aggregate(
                        () -> new Revenue("", BigDecimal.ZERO, 0),
                        (key, one, sum) -> sum.plus(one, 1),
                        (key, one, sum) -> sum.plus(one, -1),
                        stored("revenue", Revenue.class))
                .filter((key, sum) -> sum.orders() > 0)
                .toStream()
                .to(setup.topic("orders.revenue"), Produced.with(Serdes.String(), serde(Revenue.class)));
        setup.start(topology);
    }

    private static Revenue revenueOf(Document order) {
        BigDecimal sum = order.lines().stream()
                .map(line -> requireNonNullElse(line.price(), BigDecimal.ZERO).multiply(BigDecimal.valueOf(line.qty())))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        return new Revenue(requireNonNull(order.customer()).region(), sum, 1);
    }

    /** Debezium's keys already spread the rows by their ids. */
    private static <T> KTable<String, T> table(StreamsBuilder topology, PeerSetup setup, String name, Class<T> row) {
        ObjectReader after = JSON.readerFor(row).at("/after");
        return topology.stream(setup.topic("shop.public." + name), Consumed.with(Serdes.String(), Serdes.ByteArray()))
                .mapValues(change -> OrdersInTheDsl.<T>read(after, change))
                .toTable(stored(name, row));
    }

    private static String keyOf(int id) {
        return "{\"id\":" + id + "}";
    }

    private static <T> Materialized<String, T, KeyValueStore<Bytes, byte[]>> stored(String name, Class<T> type) {
        return Materialized.<String, T, KeyValueStore<Bytes, byte[]>>as(name)
                .withKeySerde(Serdes.String())
                .withValueSerde(serde(type));
    }

    private static <T> Serde<T> serde(Class<T> type) {
        ObjectReader reader = JSON.readerFor(type);
        return Serdes.serdeFrom(
                (topic, value) -> value == null ? null : write(value),
                (topic, bytes) -> bytes == null ? null : read(reader, bytes));
    }

    private static byte[] write(Object value) {
        try {
            return JSON.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // As Jackson's own.
    private static <T> T read(ObjectReader reader, byte[] bytes) {
        try {
            return reader.readValue(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
