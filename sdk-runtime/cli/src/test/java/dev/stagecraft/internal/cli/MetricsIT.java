package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Site;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class MetricsIT {
    private static final String LAG = "stagecraft_lag_records";

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void lagGrowsWhileAStageIsStuckAndEveryEventIsCountedAfterwards() throws IOException {
        Topics topics = stagecraft.topics();
        stagecraft.database().execute("CREATE TABLE known (n INT); INSERT INTO known VALUES (0), (1)");
        String in = topics.create("in", 2);
        PluginJar.of(stagecraft.folder().resolve("stages.jar"), Turnstile.class);
        String name = Pipelines.onKafka(stagecraft, """
                  db: {url: "${JDBC_URL}"}
                plugins: [stages.jar]
                onError: skip
                steps:
                  - {id: in, source: kafka, with: {topic: %s, spec: "id:int, group:int"}}
                  - {id: gate, stage: turnstile}
                  - {id: low, stage: filter, with: {where: id < 60}}
                  - {id: find, stage: lookup, with: {table: known, match: {n: id %% 2}, cache: {expireAfter: 1h}}}
                  - {id: count, stage: aggregate, with: {by: {odd: id %% 2}, aggregates: {events: count(*)}}}
                """.formatted(in));
        Path hold = stagecraft.write("hold", "");
        RunningCommand run = stagecraft.start("run", Pipelines.FILE, "--metrics", 0);
        Site site = Site.metricsOf(run);
        run.awaitThat("readiness", () -> site.get("/health/ready").status() == 200);

        topics.send(Counting.events(in, 0, 40));
        run.awaitThat("the lag", () -> site.metric(LAG, "step=in", "pipeline=" + name) == 40);
        topics.send(Counting.events(in, 40, 100));
        topics.send(in, "{\"id\":\"none\"}");
        run.awaitThat("the lag to grow", () -> site.metric(LAG, "step=in") == 101);
        Files.delete(hold);
        run.awaitThat(
                "the lag to go, at the shuffle too",
                () -> site.metric("stagecraft_events_in_total", "step=count") == 60
                        && site.metric(LAG, "step=in") == 0
                        && site.metric(LAG, "step=count") == 0);

        assertThat(site.metric("stagecraft_events_in_total", "step=in")).isEqualTo(101);
        assertThat(site.metric("stagecraft_events_failed_total", "step=in")).isEqualTo(1);
        assertThat(site.metric("stagecraft_events_dropped_total", "step=low")).isEqualTo(40);
        assertThat(site.metric("stagecraft_events_out_total", "step=low")).isEqualTo(60);
        assertThat(site.metric("stagecraft_stage_count_total", "step=gate", "name=turns"))
                .isEqualTo(100);
        assertThat(site.metric("stagecraft_cache_hits_total", "step=find"))
                .isPositive()
                .isEqualTo(60 - site.metric("stagecraft_stage_count_total", "name=queries"));
        assertThat(site.metric("stagecraft_step_busy_seconds_total", "step=gate"))
                .isPositive();
        assertThat(site.get("/metrics").body().lines()).allMatch(line -> line.matches("(# \\w+ )?stagecraft_.*"));
        assertThat(site.get("/").status()).isEqualTo(404);
        assertThat(site.get("/api/state").status()).isEqualTo(404);
        assertThat(run.terminate().expectSuccess().err()).contains("100 in = 60 passed + 40 dropped; 60 out");
    }

    @Test
    void lateEventsAndWatermarksAreMetrics() {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        Pipelines.onKafka(stagecraft, """
                settings: {quietAfter: never}
                steps:
                  - {id: in, source: kafka, with: {topic: %s, spec: "at:timestamp", time: at}}
                  - {id: count, stage: aggregate, with: {window: 1m, aggregates: {events: count(*)}}}
                """.formatted(in));
        topics.send(in, "{\"at\":\"1970-01-01T00:02:00.5Z\"}");
        RunningCommand run = stagecraft.start("run", Pipelines.FILE, "--metrics", 0);
        Site site = Site.metricsOf(run);
        run.awaitThat("a watermark", () -> site.metric("stagecraft_watermark_seconds", "step=count") == 120.5);

        topics.send(in, "{\"at\":\"1970-01-01T00:00:00Z\"}");

        run.awaitThat("a late event", () -> site.metric("stagecraft_events_late_total", "step=count") == 1);
        assertThat(site.metric("stagecraft_watermark_seconds", "step=in")).isEqualTo(120.5);
        run.terminate().expectSuccess();
    }

    @Test
    void sizeOfStateIsReportedForTheStepsThatKeepAny() {
        Topics topics = stagecraft.topics();
        String in = topics.create("in");
        Pipelines.onKafka(stagecraft, """
                steps:
                  - {id: in, source: kafka, with: {topic: %s, spec: "id:int, group:int"}}
                  - {id: count, stage: aggregate, with: {by: {id: id}, aggregates: {events: count(*)}}}
                """.formatted(in));
        RunningCommand run = stagecraft.start("run", Pipelines.FILE, "--metrics", 0);
        Site site = Site.metricsOf(run);
        run.awaitThat("an empty store", () -> site.metric("stagecraft_state_entries", "step=count") == 0);

        topics.send(Counting.events(in, 0, 500));

        run.awaitThat("the entries", () -> site.metric("stagecraft_state_entries", "step=count") == 500);
        assertThat(site.metric("stagecraft_state_bytes", "step=count")).isPositive();
        assertThat(site.metric("stagecraft_state_bytes", "step=in")).isNaN();
    }

    @Test
    void runIsAliveButNotReadyWhileItStartsAndDuringAnOutage() throws IOException {
        PluginJar.of(stagecraft.folder().resolve("stages.jar"), Turnstile.class);
        stagecraft.write("in.csv", "id\n1\n");
        Pipelines.onFiles(stagecraft, """
                plugins: [stages.jar]
                settings: {retryFor: 5m}
                steps:
                  - {source: file, with: {path: in.csv, spec: "id:int"}}
                  - {stage: turnstile}
                """);
        Path start = stagecraft.write("hold-start", "");
        Path hold = stagecraft.write("hold", "");
        Path outage = stagecraft.write("outage", "");
        RunningCommand run = stagecraft.start("run", Pipelines.FILE, "--metrics", "127.0.0.1:0");
        Site site = Site.metricsOf(run);

        run.awaitThat("a plan", () -> site.metric("stagecraft_ready") == 0);
        assertProbes(run, site, "starting", 503);
        Files.delete(start);
        assertProbes(run, site, "running", 200);
        assertThat(site.metric("stagecraft_ready")).isEqualTo(1);
        Files.delete(hold);
        assertProbes(run, site, "waiting", 503);
        Files.delete(outage);

        run.awaitExit().expectSuccess();
    }

    private static void assertProbes(RunningCommand run, Site site, String phase, int readiness) {
        run.awaitThat(phase, () -> site.get("/health/live").body().equals(phase + "\n"));
        assertThat(site.get("/health/live").status()).isEqualTo(200);
        assertThat(site.get("/health/ready").status()).isEqualTo(readiness);
    }

    @Test
    void portThatIsTakenIsNamed() throws IOException {
        int port = stagecraft
                .own(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()))
                .getLocalPort();

        assertThat(stagecraft
                        .run("run", Pipelines.FILE, "--metrics", port)
                        .expectStatus(2)
                        .err())
                .startsWith("stagecraft: cannot listen on 127.0.0.1:" + port);
    }
}
