package dev.stagecraft.internal.benchmarks.jobs;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.benchmarks.peers.GamesInTheDsl;
import dev.stagecraft.internal.benchmarks.peers.PeerSetup;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.serialization.Serializer;

/** The example games: sessions of 10,000 players in 50 countries. */
public final class Games {
    private static final int PLAYERS = 10_000;
    private static final int COUNTRIES = 50;
    private static final int SESSIONS = 1_200_000;

    private Games() {}

    public static void run(Bench bench) throws Exception {
        PeerSetup setup = bench.peerSetup();
        Schema player = PeerSetup.schemaAt("games/data/Player.avsc");
        Schema session = PeerSetup.schemaAt("games/data/Session.avsc");
        Schema user = PeerSetup.schemaAt("games/data/User.avsc");
        Serializer<GenericRecord> players =
                setup.avro("game-sessions-key", player).serializer();
        Serializer<GenericRecord> sessions =
                setup.avro("game-sessions-value", session).serializer();
        Serializer<GenericRecord> users = setup.avro("user-details-value", user).serializer();
        List<Job.Input> reference = IntStream.range(0, PLAYERS)
                .mapToObj(pid -> new Job.Input(
                        "user-details",
                        ByteBuffer.allocate(Integer.BYTES).putInt(pid).array(),
                        users.serialize("", GamesInTheDsl.recordOf(user, "Player " + pid, pid % 12))))
                .toList();
        Random random = new Random(3);
        Job job = new Job(
                List.of("game-sessions", "user-details"),
                Set.of("user-details"),
                List.of("games-sessions-normalised"),
                List.of("games-per-country"),
                reference,
                Job.numbered(number -> {
                    int pid = random.nextInt(PLAYERS);
                    GenericRecord metadata = GamesInTheDsl.recordOf(
                            session.getField("sessionMetadata").schema(), "Country " + pid % COUNTRIES, "EN");
                    return new Job.Input(
                            "game-sessions",
                            players.serialize("", GamesInTheDsl.recordOf(player, pid, "Player " + pid)),
                            sessions.serialize(
                                    "", GamesInTheDsl.recordOf(session, random.nextInt(1000) / 4.0, metadata)));
                }));
        // The DSL's cache gives only the last count of each commit, and so may a table.
        Contender ours = Contender.pipeline(
                Contender.example("games").replace("aggregates: {", "as: table\n      aggregates: {"));
        Contender registered = (own, work, run, javaOptions) -> {
            register(
                    setup,
                    Map.of(
                            "game-sessions." + run + "-key",
                            player,
                            "game-sessions." + run + "-value",
                            session,
                            "user-details." + run + "-value",
                            user));
            return ours.command(own, work, run, javaOptions);
        };
        try (Race race = new Race(bench, job, Bench.HEAP, registered, Contender.peer(GamesInTheDsl.class))) {
            List<List<Cost>> costs = race.run(SESSIONS, 2);
            Report.faster("`games`", "the DSL of Kafka Streams", costs.get(0), costs.get(1), "µs", 1.25);
        }
    }

    /** A source takes its spec from the subjects of its own topic. */
    private static void register(PeerSetup setup, Map<String, Schema> subjects) throws Exception {
        for (Map.Entry<String, Schema> subject : subjects.entrySet()) {
            setup.prefixOf(subject.getKey(), subject.getValue());
        }
    }
}
