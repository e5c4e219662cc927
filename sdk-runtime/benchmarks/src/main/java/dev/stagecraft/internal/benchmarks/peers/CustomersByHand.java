package dev.stagecraft.internal.benchmarks.peers;

import org.apache.avro.Schema;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/** The job customers, as a Kafka Streams program. */
public final class CustomersByHand {
    private CustomersByHand() {}

    public static void main(String[] arguments) throws Exception {
        PeerSetup setup = PeerSetup.read(arguments);
        Schema schema = PeerSetup.schemaAt("customers/data/Customers.avsc");
        CustomerMapper mapper = new CustomerMapper(setup.get("JDBC_URL"));
        String output = setup.topic("customers.avro");
        StreamsBuilder topology = new StreamsBuilder();
        topology.stream(setup.topic("customers.changes"), Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
                .flatMap((key, change) -> mapper.map(change, schema))
                .to(output, Produced.with(Serdes.String(), setup.avro(output + "-value", schema)));
        setup.start(topology);
    }
}
