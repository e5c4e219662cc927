package dev.stagecraft.internal.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real broker of the oldest version that the manual names, with its ZooKeeper, as processes on loopback. */
public final class OldKafka {
    public static final String VERSION = "2.8.2";
    private static final Path FOLDER = Path.of("target", "old-kafka").toAbsolutePath();

    private OldKafka() {}

    /** Gives the value for {@code bootstrap.servers}. The servers end with the test. */
    public static String start(Stagecraft test) throws IOException, InterruptedException {
        fetch();
        int zooKeeper = freePort();
        int broker = freePort();
        Path data = test.temporaryFolder();
        serve(test, "org.apache.zookeeper.server.ZooKeeperServerMain", """
                dataDir=%s/zookeeper
                clientPortAddress=127.0.0.1
                clientPort=%s
                admin.enableServer=false
                """.formatted(data, zooKeeper));
        serve(test, "kafka.Kafka", """
                log.dirs=%s/kafka
                zookeeper.connect=127.0.0.1:%s
                zookeeper.connection.timeout.ms=120000
                listeners=PLAINTEXT://127.0.0.1:%s
                auto.create.topics.enable=false
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                group.initial.rebalance.delay.ms=0
                log.cleaner.dedupe.buffer.size=4194304
                """.formatted(data, zooKeeper, broker)).awaitLine("[KafkaServer id=1001] started");
        return "127.0.0.1:" + broker;
    }

    private static RunningCommand serve(Stagecraft test, String main, String settings) {
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                FOLDER.resolve("lib") + "/*",
                main,
                test.write(main + ".properties", settings).toString());
        return test.own(RunningCommand.start(java, test.temporaryFolder().resolve(main)));
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    /** In a project of its own, where this build's versions do not replace the broker's. */
    private static void fetch() throws IOException, InterruptedException {
        Path maven = ThisMaven.scriptIn(FOLDER);
        Files.writeString(FOLDER.resolve("pom.xml"), """
                <project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>old</artifactId><version>1</version>
                  <dependencies>
                    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>%s</version></dependency>
                    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version></dependency>
                  </dependencies>
                </project>""".formatted(VERSION));
        Path log = FOLDER.resolve("fetch.log");
        Process process = new ProcessBuilder(
                        maven.toString(),
                        "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies",
                        "-DoutputDirectory=lib")
                .directory(FOLDER.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        assertThat(process.waitFor())
                .as("the status of Maven, whose log is %s", log)
                .isZero();
    }
}
