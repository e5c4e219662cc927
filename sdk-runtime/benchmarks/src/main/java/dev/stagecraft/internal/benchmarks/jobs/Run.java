package dev.stagecraft.internal.benchmarks.jobs;

import dev.stagecraft.internal.benchmarks.Cost;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A contender at work, with topics of its own. */
final class Run implements AutoCloseable {
    private static final AtomicInteger RUNS = new AtomicInteger();
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** Longer than any contender holds work back. */
    private static final Duration QUIET = Duration.ofMillis(1500);

    /** The share of a core below which a process has nothing to do. */
    private static final double IDLE = 0.3;

    private static final Duration START = Duration.ofSeconds(5);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

    final String name = "run" + RUNS.incrementAndGet();
    final Outputs outputs;

    private final Bench bench;
    private final Path log;
    private final Allocations allocations;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Process process;
    private final Instant startedAt;

    /** By topic, or a rhythm in the input would leave partitions empty, and event time would stand still. */
    private final Map<String, Integer> keyless = new HashMap<>();

    Run(Bench bench, Contender contender, Job job, List<String> heap) throws Exception {
        this.bench = bench;
        this.log = bench.folder.resolve(name + ".log");
        this.allocations = new Allocations(bench.folder.resolve(name + ".gc"));
        for (String topic : job.inputs()) {
            bench.create(
                    topicOf(topic), job.compacted().contains(topic) ? Map.of("cleanup.policy", "compact") : Map.of());
        }
        for (String topic : job.outputs()) {
            bench.create(topicOf(topic), Map.of("message.timestamp.type", "LogAppendTime"));
        }
        this.outputs = new Outputs(bench, job, this::topicOf);
        this.producer = bench.producer(
                Map.of("transactional.id", name + "-feed", "transaction.timeout.ms", "600000", "linger.ms", "50"));
        producer.initTransactions();
        prepare(job.reference());
        producer.commitTransaction();
        this.process = contender
                .command(
                        bench,
                        job,
                        name,
                        Stream.concat(heap.stream(), Stream.of(allocations.javaOption()))
                                .toList())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        this.startedAt = Instant.now();
    }

    String topicOf(String topic) {
        return topic + "." + name;
    }

    /**
     * Gives it a backlog, all at once, by committing a transaction. The time runs until its last output reaches the broker.
     *
     * @return in microseconds for each message
     */
    Cost work(List<Job.Input> backlog, boolean checksValues) throws Exception {
        prepare(backlog);
        long bytes = allocations.bytes();
        Duration cpu = cpu();
        Duration brokerCpu = cpuOf(ProcessHandle.current());
        long began = System.currentTimeMillis();
        producer.commitTransaction();
        Duration cpuAtRest;
        Duration brokerAtRest;
        long ended;
        do {
            cpuAtRest = awaitQuiet();
            brokerAtRest = cpuOf(ProcessHandle.current());
            ended = outputs.readOn(checksValues, this::requireRunning);
            if (System.currentTimeMillis() - began > PATIENCE.toMillis()) {
                throw failure("gives nothing");
            }
        } while (ended < began);
        cpu = cpuAtRest.minus(cpu);
        bytes = allocations.bytes() - bytes;
        double millis = ended - began;
        return new Cost(
                1e3 * millis / backlog.size(),
                cpu.toNanos() / 1e3 / backlog.size(),
                (double) bytes / backlog.size(),
                brokerAtRest.minus(brokerCpu).toNanos() / 1e3 / backlog.size());
    }

    void awaitStart() throws Exception {
        // A JVM that waits for its group looks as quiet as one that is ready.
        Thread.sleep(Math.max(
                0, Duration.between(Instant.now(), startedAt.plus(START)).toMillis()));
        awaitQuiet();
    }

    /** Gives the process's CPU time as of the moment from which it had nothing to do. */
    Duration awaitQuiet() throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        Deque<Duration> looks = new ArrayDeque<>();
        long wanted = QUIET.dividedBy(BETWEEN_LOOKS);
        while (looks.size() <= wanted || looks.getLast().minus(looks.getFirst()).toMillis() > IDLE * QUIET.toMillis()) {
            requireRunning();
            if (Instant.now().isAfter(deadline)) {
                throw failure("does not come to rest");
            }
            if (looks.size() > wanted) {
                looks.removeFirst();
            }
            Thread.sleep(BETWEEN_LOOKS.toMillis());
            looks.addLast(cpu());
        }
        // The first look may have come just before the end of the work.
        looks.removeFirst();
        return looks.getFirst();
    }

    /** The most memory that the process has had, in MB, as Linux tells it. */
    double peakMegabytes() throws IOException {
        return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                        .filter(line -> line.startsWith("VmHWM"))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                        .sum()
                / 1024.0;
    }

    void requireRunning() {
        if (!process.isAlive()) {
            throw failure("has ended");
        }
    }

    private IllegalStateException failure(String what) {
        try {
            return new IllegalStateException("the contender " + what + ":\n" + Files.readString(log));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void prepare(List<Job.Input> messages) {
        Map<String, String> topics = new HashMap<>();
        producer.beginTransaction();
        for (Job.Input message : messages) {
            Integer partition =
                    message.key() == null ? keyless.merge(message.topic(), 1, Integer::sum) % Bench.PARTITIONS : null;
            var unused = producer.send(new ProducerRecord<>(
                    topics.computeIfAbsent(message.topic(), this::topicOf), partition, message.key(), message.value()));
        }
        producer.flush();
    }

    private Duration cpu() {
        return cpuOf(process.toHandle());
    }

    private static Duration cpuOf(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
        producer.close();
        outputs.close();
        Set<String> topics = bench.admin
                .listTopics()
                .names()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        topics.removeIf(topic -> !topic.endsWith("." + name) && !topic.startsWith(name + "-"));
        bench.admin
                .deleteTopics(topics)
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }
}
