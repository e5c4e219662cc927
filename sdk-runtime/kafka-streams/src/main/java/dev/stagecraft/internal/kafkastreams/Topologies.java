package dev.stagecraft.internal.kafkastreams;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.internal.core.planning.OwnTopics;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.sources.TopicSource;
import java.time.Clock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/**
 * Lays a plan out for Kafka Streams. Each chain is a sub-topology of one processor, which writes its messages itself.
 * Nodes are named with a prefix, since a step id cannot start with a digit.
 */
final class Topologies {
    private static final Serde<byte[]> BYTES = Serdes.ByteArray();

    private final Deployment deployment;
    private final StreamsBuilder builder = new StreamsBuilder();
    private final Map<String, KStream<byte[], byte[]>> chains = new HashMap<>();

    private Topologies(Deployment deployment) {
        this.deployment = deployment;
    }

    static Topology of(Deployment deployment) {
        Topologies topology = new Topologies(deployment);
        deployment.group().sources().forEach(source -> topology.addChain(source.id(), topology.read(source)));
        deployment.plan().shuffles().forEach(step -> topology.addChain(step.id(), topology.readShuffle(step)));
        deployment.plan().tables().values().forEach(topology::addTable);
        return topology.builder.build();
    }

    private KStream<byte[], byte[]> read(TopicSource source) {
        Pattern pattern = source.topics().pattern();
        Consumed<byte[], byte[]> consumed = consumed("0input-" + source.id());
        return pattern == null ? builder.stream(source.topic(), consumed) : builder.stream(pattern, consumed);
    }

    /**
     * The repartition node only has Kafka Streams create the topic and purge it. Every feeder writes it
     * itself, since joining their streams would make one task of them.
     */
    private KStream<byte[], byte[]> readShuffle(PlannedStep step) {
        String id = step.id();
        return requireNonNull(chains.get(step.feeders().iterator().next()))
                .repartition(Repartitioned.with(BYTES, BYTES)
                        .withName(id)
                        .withNumberOfPartitions(deployment.partitionsOf(id)));
    }

    private void addChain(String origin, KStream<byte[], byte[]> input) {
        String[] stores = deployment.plan().stepsIn(origin).stream()
                .filter(deployment.plan()::hasStore)
                .map(step -> OwnTopics.store(step.id()))
                .toArray(String[]::new);
        Arrays.stream(stores).forEach(name -> builder.addStateStore(store(name)));
        String replay = deployment.replayTopics().get(origin);
        KStream<byte[], byte[]> all = replay == null
                ? input
                : input.merge(builder.stream(replay, consumed("0replay-" + origin)), Named.as("0merge-" + origin));
        KStream<byte[], byte[]> chain =
                all.process(() -> new ChainProcessor(deployment, origin), Named.as("0chain-" + origin), stores);

        chains.put(origin, chain);
    }

    private void addTable(TopicSource table) {
        builder.addGlobalStore(
                store(OwnTopics.tableStore(table.topic())).withLoggingDisabled(),
                table.topic(),
                consumed("0rows-" + table.topic()),
                () -> new TableProcessor(deployment, table));
    }

    private Consumed<byte[], byte[]> consumed(String name) {
        Clock clock = deployment.runtime().clock();
        // Old clients write messages without a timestamp, which Streams would refuse.
        return Consumed.with(BYTES, BYTES)
                .withName(name)
                .withTimestampExtractor(
                        (record, partitionTime) -> record.timestamp() < 0 ? clock.millis() : record.timestamp());
    }

    private static StoreBuilder<KeyValueStore<Bytes, byte[]>> store(String name) {
        RocksLibrary.load();
        return Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), Serdes.Bytes(), BYTES);
    }
}
