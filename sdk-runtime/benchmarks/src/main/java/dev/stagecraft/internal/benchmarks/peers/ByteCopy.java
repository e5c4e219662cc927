package dev.stagecraft.internal.benchmarks.peers;

import java.io.IOException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/** Kafka Streams with no work to do, which nothing built on it can beat by much. */
public final class ByteCopy {
    private ByteCopy() {}

    public static void main(String[] arguments) throws IOException {
        PeerSetup setup = PeerSetup.read(arguments);
        StreamsBuilder topology = new StreamsBuilder();
        topology.stream(setup.topic("customers.changes"), Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
                .to(setup.topic("customers.avro"), Produced.with(Serdes.ByteArray(), Serdes.ByteArray()));
        setup.start(topology);
    }
}
