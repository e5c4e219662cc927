package dev.stagecraft.internal.benchmarks.micro;

import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.WhenAbsent;
import dev.stagecraft.internal.core.events.Envelope;
import dev.stagecraft.internal.core.events.MessageKey;
import dev.stagecraft.internal.core.events.RecordPosition;
import dev.stagecraft.internal.core.events.RuntimeEvent;
import dev.stagecraft.internal.formats.RowDecoder;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import dev.stagecraft.internal.formats.avro.DatumEncoder;
import dev.stagecraft.internal.formats.codecs.RowDecoders;
import dev.stagecraft.internal.formats.values.ConversionRules;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** Binary Avro to an event, and back. */
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class AvroEvents extends Samples {
    static final Envelope ENVELOPE =
            Envelope.of(MessageKey.NONE, List.of(), new RecordPosition("in", 0, 0, 0, false), false);

    private final List<byte[]> messages = new ArrayList<>();
    private final List<RuntimeEvent> events = new ArrayList<>();
    private List<GenericRecord> records;
    private EventSpec spec;
    private RowDecoder decoder;
    private DatumEncoder encoder;
    private GenericAvro generic;

    @Setup
    public void setUp() throws Exception {
        Schema schema = shape.schema();
        records = shape.samples();
        spec = AvroSchemas.specOf(schema);
        decoder = RowDecoders.avro(spec, schema, ConversionRules.DEFAULT);
        encoder = new DatumEncoder(schema, WhenAbsent.FAIL, ConversionRules.DEFAULT);
        generic = new GenericAvro(records.get(0).getSchema());
        records.forEach(record -> messages.add(generic.write(NO_PREFIX, record)));
        messages.forEach(message -> events.add(eventOf(message)));
        requireAgreement(this::writeEvent, this::writeGeneric, () -> generic.write(NO_PREFIX, readGeneric()));
    }

    @Benchmark
    public RuntimeEvent readEvent() {
        return eventOf(messages.get(next()));
    }

    @Benchmark
    public GenericRecord readGeneric() {
        return generic.read(messages.get(next()), 0);
    }

    @Benchmark
    public byte[] writeEvent() {
        return encoder.encode(events.get(next()));
    }

    @Benchmark
    public byte[] writeGeneric() {
        return generic.write(NO_PREFIX, records.get(next()));
    }

    private RuntimeEvent eventOf(byte[] message) {
        return new RuntimeEvent(spec, decoder.decode(message).get(0).values(), ENVELOPE);
    }
}
