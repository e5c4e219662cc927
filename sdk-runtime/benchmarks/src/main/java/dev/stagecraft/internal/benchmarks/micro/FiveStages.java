package dev.stagecraft.internal.benchmarks.micro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.internal.connections.LiveSurroundings;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.core.failures.Failure;
import dev.stagecraft.internal.core.local.LocalChains;
import dev.stagecraft.internal.core.local.LocalState;
import dev.stagecraft.internal.core.planning.Edge;
import dev.stagecraft.internal.core.planning.PipelineLoader;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.SourceRecord;
import dev.stagecraft.internal.core.surroundings.Message;
import dev.stagecraft.internal.core.yaml.Variables;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.values.ConversionRules;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** An order, which also carries the fields of a shape, through five rules. */
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class FiveStages extends Samples {
    private static final String PIPELINE = """
            version: 2
            name: five
            steps:
              - {source: file, with: {path: %s, spec: "%s"}}
              - {stage: check-order}
              - {stage: clean-email}
              - {stage: mask-phone}
              - {stage: add-total}
              - {stage: pick-queue}
            """;

    /** The other fields travel as one reference. */
    public record Order(String email, String phone, BigDecimal price, int quantity, Object others) {}

    public record Routed(Order order, BigDecimal total, String queue) {}

    private record Given(List<RuntimeEvent> events) implements SourceRecord {
        @Override
        public RecordPosition position() {
            return AvroEvents.ENVELOPE.position();
        }

        @Override
        public Message original() {
            throw new IllegalStateException("no sample is bad");
        }
    }

    private final List<Order> orders = new ArrayList<>();
    private final List<Given> records = new ArrayList<>();
    private PlannedSource source;
    private LocalChains chain;

    @Setup
    public void setUp() throws Exception {
        Schema schema = shape.schema();
        EventSpec others = AvroSchemas.specOf(schema);
        Plan plan = plan("email:string, phone:string, price:decimal(9,2), quantity:int, " + others);
        source = plan.sources().get(0);
        RowDecoder rows = RowDecoders.json(others, ConversionRules.DEFAULT);
        Random random = new Random(2);
        for (GenericRecord sample : shape.samples()) {
            Order order = new Order(
                    " Buyer" + random.nextInt(999) + "@Example.com",
                    "077009" + (10_000 + random.nextInt(90_000)),
                    BigDecimal.valueOf(random.nextInt(20_000), 2),
                    1 + random.nextInt(9),
                    sample);
            orders.add(order);
            Object[] values = Stream.concat(
                            Stream.of(order.email(), order.phone(), order.price(), order.quantity()),
                            Stream.of(rows.decode(sample.toString().getBytes(UTF_8))
                                    .get(0)
                                    .values()))
                    .toArray();
            records.add(new Given(List.of(new RuntimeEvent(source.shape().spec(), values, AvroEvents.ENVELOPE))));
        }
        check(plan);
        chain = new LocalChains(new PipelineRuntime(plan, Clock.systemUTC(), null), new LocalState());
    }

    @Benchmark
    public void stages() {
        chain.process(source, records.get(next()));
    }

    @Benchmark
    public @Nullable Routed plainCalls() {
        Order order = orders.get(next());
        if (!OrderRules.isValid(order.quantity())) {
            return null;
        }
        Order clean = new Order(
                OrderRules.cleanEmail(order.email()),
                OrderRules.maskPhone(order.phone()),
                order.price(),
                order.quantity(),
                order.others());
        BigDecimal total = OrderRules.total(clean.price(), clean.quantity());
        return new Routed(clean, total, OrderRules.queue(clean.email(), total));
    }

    private void check(Plan plan) throws Exception {
        Deque<Event> outputs = new ArrayDeque<>();
        RunObserver observer = new RunObserver() {
            @Override
            public void emitted(Edge edge, Event event) {
                outputs.push(event);
            }

            @Override
            public void rejected(SourceRecord record, String step, Failure failure) {}
        };
        chain = new LocalChains(new PipelineRuntime(plan, Clock.systemUTC(), observer), new LocalState());
        requireAgreement(
                () -> {
                    stages();
                    return Stream.of("email", "phone", "total", "queue")
                            .map(outputs.pop()::get)
                            .toList();
                },
                () -> {
                    Routed routed = requireNonNull(plainCalls());
                    return List.of(routed.order().email(), routed.order().phone(), routed.total(), routed.queue());
                });
    }

    private static Plan plan(String spec) throws IOException {
        Path unread = Files.createTempFile("orders", ".jsonl");
        Path file = Files.writeString(Files.createTempFile("five", ".yaml"), PIPELINE.formatted(unread.toUri(), spec));
        try (PipelineLoader loader = new PipelineLoader(new LiveSurroundings(Map.of()))) {
            return loader.plan(
                    loader.read(file.toUri(), "five", Variables.NONE),
                    PluginCatalog.of(PluginLoader.onClassPath(FiveStages.class.getClassLoader())));
        } finally {
            Files.delete(unread);
            Files.delete(file);
        }
    }
}
