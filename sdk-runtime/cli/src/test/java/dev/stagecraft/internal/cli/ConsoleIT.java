package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Browser;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Site;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class ConsoleIT {
    private static final String TOKEN = "0123456789abcdef";
    private static final String PASSWORD = "Tulip-4471";
    private static final String URL_KEY = "Aster-9082";
    private static final String MARKUP = "<img src=x onerror=document.body.remove()>";

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private Topics topics;
    private String in;

    private RunningCommand startNotes(Object... command) {
        topics = stagecraft.topics();
        in = topics.create("notes");
        PluginJar.of(stagecraft.folder().resolve("stages.jar"), Turnstile.class);
        Pipelines.onKafka(stagecraft, """
                plugins: [stages.jar]
                onError: skip
                steps:
                  - {id: notes, source: kafka, with: {topic: %s, spec: "id:long, text:string, more:json"}}
                  - {id: gate, stage: turnstile, with: {password: "${GATE}", url: "https://gate.test/in?api_key=%s"}}
                  - {id: sort, stage: route, with: {routes: {long: length(text) > 9}}}
                  - {id: show, from: sort.long, stage: print}
                """.formatted(in, URL_KEY));
        stagecraft.env("GATE", PASSWORD);
        return stagecraft.start(command);
    }

    @Test
    void eventsAreSampledOnlyOnceSomeoneLooksAndNoSecretIsShown() {
        RunningCommand run = startNotes("run", "--console", 0, Pipelines.FILE);
        Site console = Site.consoleOf(run);
        assertThat(console.url()).hasHost("127.0.0.1");
        topics.send(in, "{\"id\":1,\"text\":\"nobody was looking\"}", "{\"id\":\"" + PASSWORD + "\"}");
        run.awaitLine("nobody was looking");
        run.awaitThat("the bad record", () -> console.metric("stagecraft_events_failed_total", "step=notes") == 1);

        assertThat(console.json("/api/state?step=notes")
                        .at("/samples/notes/out")
                        .toString())
                .isEqualTo("[]");
        run.awaitThat("a sample", () -> {
            topics.send(in, "{\"id\":2,\"text\":\"it is " + PASSWORD + "\"}");
            return !console.json("/api/state?step=notes")
                    .at("/samples/notes/out")
                    .isEmpty();
        });

        assertThat(console.get("/api/state?step=notes").body())
                .contains("it is ***", "expected long, found \\\"***\\\"")
                .doesNotContain("nobody was looking", PASSWORD);
        assertThat(console.get("/api/state").body())
                .contains("https://gate.test/in?api_key=***")
                .doesNotContain(PASSWORD, URL_KEY);
        assertThat(run.terminate().expectSuccess().err()).doesNotContain(PASSWORD, URL_KEY);
    }

    @Test
    void consoleAnswersOnlyItsOwnNamesAndThoseWithTheToken() {
        PluginJar.of(stagecraft.folder().resolve("stages.jar"), Turnstile.class);
        stagecraft.write("in.csv", "id\n1\n");
        stagecraft.write("hold", "");
        Pipelines.onFiles(stagecraft, """
                plugins: [stages.jar]
                steps: [{source: file, with: {path: in.csv, spec: "id:int"}}, {stage: turnstile}]
                """);
        Object[] command = {"run", Pipelines.FILE, "--console=0", "--console-host", "Pipes.Test"};
        assertThat(stagecraft.run(command).expectStatus(2).err()).contains("set STAGECRAFT_CONSOLE_TOKEN");

        RunningCommand run = stagecraft.env("STAGECRAFT_CONSOLE_TOKEN", TOKEN).start(command);
        Site stranger = Site.consoleOf(run);
        Site owner = stranger.with("Authorization: Bearer " + TOKEN);
        run.awaitThat("a plan", () -> owner.get("/api/state").body().contains("outline"));

        for (String path : List.of("/api/state", "/metrics")) {
            assertThat(stranger.get(path).status()).isEqualTo(401);
            assertThat(stranger.with("Authorization: Bearer " + TOKEN + "0")
                            .get(path)
                            .status())
                    .isEqualTo(401);
            assertThat(owner.with("Host: other.test").get(path).status()).isEqualTo(403);
            assertThat(owner.with("Host: localhost.other.test").get(path).status())
                    .isEqualTo(403);
            assertThat(owner.with("Sec-Fetch-Site: cross-site").get(path).status())
                    .isEqualTo(403);
            assertThat(owner.ask("POST", path).status()).isEqualTo(405);
            assertThat(owner.with("Host: pipes.test:443").get(path).status()).isEqualTo(200);
            assertThat(owner.with("Host: localhost:9").get(path).status()).isEqualTo(200);
        }
        assertThat(stranger.get("/").head()).startsWith("HTTP/1.1 200").contains("default-src 'none'");
        assertThat(stranger.with("Host: other.test").get("/").status()).isEqualTo(403);
        assertThat(owner.get("/Console.class").status()).isEqualTo(404);
        assertThat(run.err()).doesNotContain(TOKEN);
    }

    @Test
    void pageShowsThePipelineItsEventsAsTextAndItsEnd() throws IOException {
        Browser browser = Browser.start(stagecraft);
        stagecraft.env("STAGECRAFT_CONSOLE_TOKEN", TOKEN);
        RunningCommand run = startNotes("run", Pipelines.FILE, "--console", 0);
        Site console = Site.consoleOf(run);

        browser.open(console.url());
        browser.awaitText("#login", "needs its token");
        browser.type("#token", "a-wrong-token\n");
        browser.awaitText("#login", "That is not the token");
        browser.type("#token", TOKEN + "\n");
        browser.awaitText("#phase", "Running");
        browser.awaitText("#graph", "notes", "gate", "sort", "long", "show");

        Path hold = stagecraft.write("hold", "");
        topics.send(
                in,
                "{\"id\":9007199254740993,\"text\":\"" + MARKUP + "\",\"more\":{\"<i>\":[{\"deep\":true}]}}",
                "{\"id\":\"<b>bold</b>\"}");
        browser.awaitText("[data-step=notes]", "lag 2");
        Files.delete(hold);
        browser.awaitText("[data-step=notes]", "1 failed");
        browser.awaitText("#totals", "2 in all");

        browser.click("[data-step=gate]");
        browser.awaitText("#fates", "1 passed", "1 turns");
        browser.click(".event > summary");
        browser.awaitText(".event > .tree", "9007199254740993", MARKUP, "<i>", "deep: true");
        assertThat(browser.evaluate("document.querySelectorAll('#panel :is(img, i)').length"))
                .isEqualTo(0L);
        assertThat(browser.evaluate("document.querySelector('#plot .series.in').points.length"))
                .asInstanceOf(InstanceOfAssertFactories.LONG)
                .isPositive();
        assertThat(backgroundOf(browser, "light")).isNotEqualTo(backgroundOf(browser, "dark"));
        browser.click("#tab-spec");
        browser.awaitText("#panel", "Gets", "Gives", "text", "string");
        browser.click("#tab-options");
        browser.awaitText("#panel", "password: \"***\"", "api_key=***");
        browser.click("[data-step=notes]");
        browser.click("#tab-errors");
        browser.awaitText("#panel", "expected long, found \"<b>bold</b>\"", "offset 1");
        assertThat(browser.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)"))
                .asInstanceOf(InstanceOfAssertFactories.list(String.class))
                .isNotEmpty()
                .allMatch(url -> url.startsWith(console.url().toString()));

        run.terminate().expectSuccess();
        browser.awaitText("#notice", "The pipeline has stopped");
        browser.click("[data-step=gate]");
        browser.click("#tab-in");
        browser.awaitText("#panel", "9007199254740993");
    }

    private static Object backgroundOf(Browser browser, String scheme) throws IOException {
        browser.prefer(scheme);
        browser.photograph("console-" + scheme);
        return browser.evaluate("getComputedStyle(document.body).backgroundColor");
    }
}
