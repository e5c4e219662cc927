package dev.stagecraft.internal.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stagecraft.internal.benchmarks.Cost;
import dev.stagecraft.internal.benchmarks.Report;
import dev.stagecraft.internal.benchmarks.Rounds;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** From when a change of orders was due to be sent until its document is committed and read, at a steady rate. */
public final class Latency {
    /** An order and its line are two changes, so this makes 2,000 a second. */
    private static final long NANOS_APART = TimeUnit.SECONDS.toNanos(1) / 1_000;

    private static final int WARM_UP = 25_000;
    private static final int MEASURED = 10_000;
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    /** Above the quantity of any other line. */
    private static final int FIRST_MARK = 100;

    private static final Pattern QUANTITY = Pattern.compile("\"qty\":(\\d{3,})");

    private Latency() {}

    /** Flink is busy with its checkpoints even without input, so each contender runs alone, in a new process for each round. */
    public static void run(Bench bench) throws Exception {
        // Flink's output shows at each checkpoint, so it gets the interval of our commits.
        List<Contender> contenders =
                List.of(Orders.ours(), Orders.inFlink(Map.of("execution.checkpointing.interval", "100 ms")));
        Set<Map<String, Outputs.Digest>> results = new HashSet<>();
        List<List<Cost>> delays = Rounds.alternate(contenders, (contender, round) -> {
            Shop shop = new Shop();
            try (Run run = new Run(bench, contender, Orders.job(shop), Bench.HEAP_BESIDE_FLINK)) {
                // The first order shows when the customers and products are in.
                delaysOf(bench, run, shop, FIRST_MARK, 1);
                delaysOf(bench, run, shop, FIRST_MARK + 1, WARM_UP);
                long[] measured = delaysOf(bench, run, shop, FIRST_MARK + 1 + WARM_UP, MEASURED);
                run.outputs.readOn(false, run::requireRunning);
                results.add(run.outputs.digests());
                Arrays.sort(measured);
                Cost p99 = Cost.ofTime(measured[MEASURED * 99 / 100] / 1e6);
                System.err.println(run.name + ": " + p99 + ", median " + measured[MEASURED / 2] / 1e6);
                return p99;
            }
        });
        if (results.size() > 1) {
            throw new IllegalStateException("the contenders gave different results: " + results);
        }
        Report.within(
                "`orders`, p99 from a change to its document", "Flink SQL", delays.get(0), delays.get(1), "ms", 1);
    }

    /** Sends so many orders at the steady rate, and gives how long each took, in nanoseconds. */
    private static long[] delaysOf(Bench bench, Run run, Shop shop, int firstMark, int count) {
        List<List<Job.Input>> orders = IntStream.range(firstMark, firstMark + count)
                .mapToObj(shop::markedOrder)
                .toList();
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
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw new IllegalStateException(
                            run.name + " has given only " + seen + " of " + count + " documents");
                }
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
            return delays;
        }
    }
}
