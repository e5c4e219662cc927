package dev.stagecraft.internal.benchmarks.peers;

import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.GlobalKTable;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.KeyValueStore;

/** The job games, in the DSL of Kafka Streams. */
public final class GamesInTheDsl {
    private GamesInTheDsl() {}

    public static void main(String[] arguments) throws Exception {
        PeerSetup setup = PeerSetup.read(arguments);
        Schema session = PeerSetup.schemaAt("games/data/Session.avsc");
        Schema count = SchemaBuilder.record("Count")
                .fields()
                .requiredLong("gamesPlayed")
                .endRecord();
        Schema joined = SchemaBuilder.record("Joined")
                .fields()
                .requiredDouble("points")
                .name("sessionMetadata")
                .type(session.getField("sessionMetadata").schema())
                .noDefault()
                .requiredInt("memberYears")
                .endRecord();
        String counts = setup.topic("games-per-country");
        String normalised = setup.topic("games-sessions-normalised");

        StreamsBuilder topology = new StreamsBuilder();
        KStream<GenericRecord, GenericRecord> sessions = topology.stream(
                setup.topic("game-sessions"),
                Consumed.with(
                        setup.avro(setup.topic("game-sessions") + "-key", PeerSetup.schemaAt("games/data/Player.avsc")),
                        setup.avro(setup.topic("game-sessions") + "-value", session)));
        GlobalKTable<Integer, GenericRecord> users = topology.globalTable(
                setup.topic("user-details"),
                Consumed.with(
                        Serdes.Integer(),
                        setup.avro(
                                setup.topic("user-details") + "-value", PeerSetup.schemaAt("games/data/User.avsc"))));

        sessions.map((player, played) ->
                        KeyValue.pair((String) ((GenericRecord) played.get("sessionMetadata")).get("country"), ""))
                .groupByKey(Grouped.with(Serdes.String(), Serdes.String()))
                .count(Materialized.<String, Long, KeyValueStore<Bytes, byte[]>>as("counts"))
                .toStream()
                .mapValues(games -> recordOf(count, games))
                .to(counts, Produced.with(Serdes.String(), setup.avro(counts + "-value", count)));
        sessions.selectKey((player, played) -> (Integer) player.get("pid"))
                .join(
                        users,
                        (pid, played) -> pid,
                        (played, user) -> recordOf(
                                joined, played.get("points"), played.get("sessionMetadata"), user.get("memberYears")))
                .to(normalised, Produced.with(Serdes.Integer(), setup.avro(normalised + "-value", joined)));
        setup.start(topology);
    }

    public static GenericRecord recordOf(Schema schema, Object... values) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < values.length; i++) {
            record.put(i, values[i]);
        }
        return record;
    }
}
