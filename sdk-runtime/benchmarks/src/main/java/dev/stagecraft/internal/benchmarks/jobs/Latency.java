package dev.stagecraft.internal.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.benchmarks.Rounds;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** From when a change of orders was due to be sent until its document is committed and read, at a steady rate. */
public final class Latency {
    /** An order and its line are two changes, so this makes 2,000 a second. */
    private static final long NANOS_APART = TimeUnit.SECONDS.toNanos(1) / 1_000;

    private static final int WARM_UP_CHANGES = 30_000;
    private static final int SETTLING = 2_000;
    private static final int MEASURED = 8_000;

    /** Above the quantity of any other line. */
    private static final int FIRST_MARK = 100;

    private static final Pattern QUANTITY = Pattern.compile("\"qty\":(\\d{3,})");

    private Latency() {}

    public static void run(Bench bench) throws Exception {
        Shop shop = new Shop();
        // Flink's output shows at each checkpoint, so it gets the interval of our commits.
        try (Race race = new Race(
                bench,
                Orders.job(shop),
                Orders.ours(),
                Orders.inFlink(Map.of("execution.checkpointing.interval", "100 ms")))) {
            Map<Integer, List<List<Job.Input>>> orders = new HashMap<>();
            List<List<Cost>> delays = Rounds.alternate(race.warmUp(WARM_UP_CHANGES), (run, round) -> {
                int first = FIRST_MARK + round * (SETTLING + MEASURED);
                Cost p99 = p99Millis(
                        bench,
                        run,
                        first,
                        orders.computeIfAbsent(
                                round,
                                unused -> IntStream.range(first, first + SETTLING + MEASURED)
                                        .mapToObj(shop::markedOrder)
                                        .toList()));
                run.awaitQuiet();
                run.outputs.readOn(false, run::requireRunning);
                System.err.println(run.name + ": " + p99);
                return p99;
            });
            race.check(2);
            Report.within(
                    "`orders`, p99 from a change to its document",
                    "Flink SQL",
                    delays.get(0),
                    delays.get(delays.size() - 1),
                    "ms",
                    1);
        }
    }

    private static Cost p99Millis(Bench bench, Run run, int firstMark, List<List<Job.Input>> orders) {
        try (KafkaProducer<byte[], byte[]> producer = bench.producer(Map.of("linger.ms", "5"));
                KafkaConsumer<byte[], byte[]> consumer = bench.consumerOf(List.of(run.topicOf(Orders.DOCUMENTS)))) {
            consumer.seekToEnd(consumer.assignment());
            consumer.assignment().forEach(consumer::position);
            long start = System.nanoTime();
            CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> {
                for (int i = 0; i < orders.size(); i++) {
                    LockSupport.parkNanos(start + i * NANOS_APART - System.nanoTime());
                    for (Job.Input change : orders.get(i)) {
                        var unused = producer.send(
                                new ProducerRecord<>(run.topicOf(change.topic()), change.key(), change.value()));
                    }
                }
            });
            long[] delays = new long[orders.size()];
            for (int seen = 0; seen < delays.length; run.requireRunning()) {
                for (ConsumerRecord<byte[], byte[]> document : consumer.poll(Duration.ofSeconds(1))) {
                    Matcher line =
                            QUANTITY.matcher(document.value() == null ? "" : new String(document.value(), UTF_8));
                    int i = line.find() ? Integer.parseInt(line.group(1)) - firstMark : -1;
                    if (i >= 0 && delays[i] == 0) {
                        delays[i] = System.nanoTime() - (start + i * NANOS_APART);
                        seen++;
                    }
                }
            }
            sending.join();
            return Cost.ofTime(LongStream.of(delays).skip(SETTLING).sorted().toArray()[MEASURED * 99 / 100] / 1e6);
        }
    }
}
