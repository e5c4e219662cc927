package dev.stagecraft.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.stagecraft.internal.cli.console.Access;
import dev.stagecraft.internal.cli.monitoring.Address;
import dev.stagecraft.internal.cli.process.Workspace;
import dev.stagecraft.internal.cli.run.Monitoring;
import dev.stagecraft.internal.cli.support.Browser;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Site;
import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.Unique;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import java.awt.geom.Rectangle2D;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;

/** What an operator sees in the browser. Starting one and a run takes seconds, so each pair serves several checks, in order. */
@Execution(ExecutionMode.CONCURRENT)
class ConsolePageIT {
    private static final int PHONE = 390;
    private static final String QUERY = "[data-step='sql:hourly']";
    private static final List<String> ROUTES =
            List.of("northern-warehouses", "southern-warehouses", "eastern-warehouses", "western-warehouses");

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    private Browser browser;
    private RunningCommand run;
    private URI page;
    private String name;
    private String in;

    @TestFactory
    @Execution(ExecutionMode.SAME_THREAD)
    Stream<DynamicTest> runOnTopics() throws IOException {
        browser = Browser.start(stagecraft);
        in = stagecraft.topics().create("orders", 1);
        PluginJar.of(stagecraft.folder().resolve("stages.jar"), Turnstile.class);
        name = Pipelines.onKafka(stagecraft, """
                plugins: [stages.jar]
                onError: skip
                settings: {quietAfter: never, lateEvents: reject}
                steps:
                  - id: orders
                    source: kafka
                    with:
                      topic: %s
                      time: at
                      spec: "id:int, at:timestamp, size:int, lines:array<struct<item:string, price:struct<cents:long>>>"
                  - {id: gate, stage: turnstile, with: {pin: "4711", doors: {back: {colour: green, codes: [x9]}}}}
                  - {id: share, stage: select, with: {set: {share: 100 / size}}}
                  - {id: save, stage: write-kafka, with: {topic: %s}}
                  - {id: none, stage: filter, with: {where: id < 0}}
                  - {id: show, stage: print}
                  - id: hourly
                    sql: |
                      SELECT window_start, COUNT(*) * 2 AS twice
                      FROM turnstile(share, pin => '0815') s WINDOW TUMBLING (SIZE 1 HOUR) WHERE s.id > 0
                  - {id: busy, stage: filter, with: {where: twice > 100}}
                  - {id: hours, stage: print}
                """.formatted(in, Unique.name("saved")));
        start();
        browser.awaitText("#phase", "Running");
        return Stream.of(
                dynamicTest(
                        "stepThatFailsOnEveryEventShowsThemAsItsInput",
                        this::stepThatFailsOnEveryEventShowsThemAsItsInput),
                dynamicTest("errorsHoldStillUnderThePointer", this::errorsHoldStillUnderThePointer),
                dynamicTest("outCountsAWriterThatHasAFilterAfterIt", this::outCountsAWriterThatHasAFilterAfterIt),
                dynamicTest("watermarksAndLateEventsAreShown", this::watermarksAndLateEventsAreShown),
                dynamicTest("shortSecretsAreHidden", this::shortSecretsAreHidden),
                dynamicTest("nestedSpecsAreIndented", this::nestedSpecsAreIndented),
                dynamicTest("keyboardReachesTheInspectorAndItsTabs", this::keyboardReachesTheInspectorAndItsTabs),
                dynamicTest("queryIsOneBoxThatOpens", this::queryIsOneBoxThatOpens),
                dynamicTest("everyPageLearnsOfTheEndAlsoAHiddenOne", this::everyPageLearnsOfTheEndAlsoAHiddenOne),
                dynamicTest("errorsOfEveryStepOutliveTheRun", this::errorsOfEveryStepOutliveTheRun));
    }

    private void stepThatFailsOnEveryEventShowsThemAsItsInput() throws IOException {
        choose("share", "in");
        send(101, "09:00", 0);
        browser.awaitText("#panel", "failed", "id: 101");
        assertThat(browser.placesOf("#panel .event")).hasSize(1);
        browser.click(".event > summary");
        browser.awaitText(".event", "by zero");
        browser.photograph("console-failing-input");

        choose("orders", "out");
        browser.awaitText("#panel", "undone", "id: 101");
    }

    private void errorsHoldStillUnderThePointer() {
        choose("share", "errors");
        browser.awaitText("#panel", "offset 0", "id: 101");
        browser.pointAt(".error");
        List<Rectangle2D> before = browser.placesOf(".error");

        send(102, "09:00", 0);
        browser.awaitText("#tab-errors", "2");

        assertThat(browser.placesOf(".error")).isEqualTo(before);
        assertThat(browser.textOf(".error")).contains("offset 0");
        browser.pointAt("#name");
        browser.awaitText(".error", "offset 1");
    }

    private void outCountsAWriterThatHasAFilterAfterIt() {
        send(103, "08:10", 1);
        send(104, "08:20", 1);
        browser.awaitText("#totals .out", "2 in all");
        browser.awaitTrue(
                "[...document.querySelector('#plot .series.out').points].some((point, i, all) => point.y < all[0].y)");
    }

    private void watermarksAndLateEventsAreShown() {
        send(105, "10:20", 1);
        browser.awaitText("#totals .watermark", "10:20:", "2020-03-02", "behind");
        send(106, "08:30", 1);
        browser.awaitText("#totals .late", "1");
        browser.awaitText(QUERY, "1 late");
        browser.click(QUERY);
        browser.awaitText("#fates", "1 late", "Watermark 2020-03-02 10:20:");
        browser.awaitText("#steps", "Late", "Watermark", "2020-03-02 10:20:");
    }

    private void shortSecretsAreHidden() {
        choose("gate", "options");
        browser.awaitText("#panel", "pin: \"***\"", "green");
        assertThat((String) browser.evaluate("document.getElementById('panel').textContent"))
                .doesNotContain("4711", "x9");
        browser.click(QUERY);
        browser.awaitText("#panel", "turnstile(share, pin => '***')");
    }

    private void nestedSpecsAreIndented() throws IOException {
        choose("orders", "spec");
        browser.awaitText("#panel", "lines", "array<struct>", "item", "price", "cents");

        // id, at, size, lines; item, price; cents
        List<Double> indents =
                browser.placesOf(".spec .name").stream().map(Rectangle2D::getX).toList();
        assertThat(indents).hasSize(7).isSorted();
        assertThat(indents.stream().distinct()).containsExactly(indents.get(0), indents.get(4), indents.get(6));
        browser.photograph("console-spec");
    }

    private void keyboardReachesTheInspectorAndItsTabs() {
        browser.open(page);
        browser.awaitText("#step-id", "orders");
        browser.press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER);
        browser.awaitText("#step-id", "gate");
        browser.awaitTrue("document.activeElement.id === 'tab-out'");

        browser.press(Keys.ARROW_RIGHT);
        browser.awaitText("[role=tab][aria-selected=true]:focus", "Input");
        browser.press(Keys.END);
        browser.awaitText("#panel", "green");
        browser.press(Keys.TAB);
        browser.awaitTrue("document.activeElement.id === 'panel'");
        browser.press(Keys.ESCAPE);
        browser.awaitTrue("document.activeElement.dataset.step === 'gate'");
    }

    private void queryIsOneBoxThatOpens() throws IOException {
        String parts = "[data-step^='hourly--']";
        assertThat(browser.placesOf(parts)).isEmpty();
        assertThat(browser.textOf("#steps")).contains("hourly").doesNotContain("hourly--");
        browser.click(QUERY);
        browser.click("#tab-errors");
        browser.awaitText("#panel", "the event is late", "hourly--");
        browser.photograph("console-query-folded");

        browser.click("#graph .opener");
        assertThat(browser.placesOf(QUERY)).isEmpty();
        assertThat(browser.placesOf(parts)).hasSizeGreaterThan(1);
        browser.awaitTrue(
                "document.activeElement.matches('.part') && document.activeElement.getBoundingClientRect().bottom < innerHeight");
        browser.awaitText("#steps", "hourly--turnstile");
        browser.photograph("console-query-open");

        browser.click("#fold");
        assertThat(browser.placesOf(QUERY)).hasSize(1);
    }

    private void everyPageLearnsOfTheEndAlsoAHiddenOne() {
        browser.evaluate("document.addEventListener('visibilitychange', () => localStorage.hidden = document.hidden)");
        browser.openAnother(WindowType.TAB, page);
        browser.openAnother(WindowType.WINDOW, page);
        browser.awaitTitles(name + " · Running", name + " · Running", name + " · Running");

        run.terminate().expectSuccess();

        browser.awaitTitles(name + " · Stopped", name + " · Stopped", name + " · Stopped");
        browser.awaitTrue("localStorage.hidden === 'true'");
    }

    private void errorsOfEveryStepOutliveTheRun() {
        choose("share", "errors");
        browser.awaitText("#panel", "by zero", "offset 0", "offset 1");
        browser.click("#graph .opener");
        browser.click("[data-step^='hourly--']:has(.badge.late)");
        browser.awaitText("#panel", "the event is late");
    }

    @TestFactory
    @Execution(ExecutionMode.SAME_THREAD)
    Stream<DynamicTest> runOnFiles() throws IOException {
        browser = Browser.start(stagecraft);
        PluginJar.of(stagecraft.folder().resolve("stages.jar"), Turnstile.class);
        stagecraft.write("in.csv", "id\n1\nseven\n");
        stagecraft.write("hold", "");
        List<String> ids = new ArrayList<>(List.of(
                "customer-orders-from-the-shops",
                "customer-orders-held-at-the-gate",
                "customer-orders-by-their-warehouse",
                "WWW_CUSTOMER_ORDERS_WMWMWMWMWMWMWMWMWMWMWMW"));
        StringBuilder steps = new StringBuilder("""
                plugins: [stages.jar]
                onError: fail
                steps:
                  - {id: %s, source: file, with: {path: in.csv, spec: "id:int"}}
                  - {id: %s, stage: turnstile}
                  - {id: %s, stage: route, with: {routes: {%s}}}
                  - {id: %s, stage: print}
                """.formatted(
                        ids.get(0),
                        ids.get(1),
                        ids.get(2),
                        ROUTES.stream().map(route -> route + ": id > 0").collect(joining(", ")),
                        ids.get(3)));
        for (int i = 0; i < 16; i++) {
            String from = i % 4 == 0 ? ids.get(2) + "." + ROUTES.get(i / 4) : ids.get(ids.size() - 1);
            ids.add("customer-orders-enriched-and-checked-" + i);
            steps.append("  - {id: %s, from: %s, stage: select}\n".formatted(ids.get(ids.size() - 1), from));
        }
        Pipelines.onFiles(stagecraft, steps.toString());
        start();
        browser.awaitText("#phase", "Running");
        return Stream.of(
                dynamicTest("longNamesAndRoutesCanBeToldApart", () -> longNamesAndRoutesCanBeToldApart(ids)),
                dynamicTest("badRecordThatStopsTheRunIsListed", this::badRecordThatStopsTheRunIsListed),
                dynamicTest("phoneShowsTheFiguresBesideLongNames", this::phoneShowsTheFiguresBesideLongNames),
                dynamicTest(
                        "openPageLearnsThatTheNextRunFailedItsChecks",
                        this::openPageLearnsThatTheNextRunFailedItsChecks),
                dynamicTest("pipelineThatFailsItsChecksSaysWhy", this::pipelineThatFailsItsChecksSaysWhy));
    }

    private void longNamesAndRoutesCanBeToldApart(List<String> ids) throws IOException {
        browser.awaitText("#graph", "warehouses");
        browser.photograph("console-long-names");
        assertThat(textsOf(".step .id")).containsExactlyElementsOf(ids);
        assertThat(textsOf(".label")).containsExactlyElementsOf(ROUTES);
        assertInside(".step .id", ".step .box");
        assertInside(".label text", ".label rect");
        List<Rectangle2D> shapes = browser.placesOf(".step .box, .label rect");
        assertThat(shapes)
                .allSatisfy(shape ->
                        assertThat(shapes).filteredOn(shape::intersects).hasSize(1));
    }

    private void badRecordThatStopsTheRunIsListed() throws IOException {
        Files.delete(stagecraft.folder().resolve("hold"));
        run.awaitExit().expectStatus(1);

        browser.awaitText("#phase", "Failed");
        browser.click("#tab-errors");
        browser.awaitText("#tab-errors", "1");
        browser.awaitText("#panel", "expected int, found \"seven\"", "in.csv, line 3");
        browser.photograph("console-bad-record");
    }

    private void phoneShowsTheFiguresBesideLongNames() throws IOException {
        browser.narrowTo(PHONE);
        browser.awaitTrue("innerWidth === " + PHONE + " && document.documentElement.scrollWidth <= innerWidth");
        browser.awaitTrue("document.querySelector('[aria-pressed=true]').getBoundingClientRect().right < innerWidth");
        browser.photograph("console-phone");
        browser.evaluate("document.getElementById('steps').scrollIntoView()");
        browser.photograph("console-phone-table");

        String row = "#steps tbody tr:first-child ";
        double names = browser.placesOf(row + "th").get(0).getMaxX();
        assertThat(browser.placesOf(row + "td"))
                .filteredOn(cell -> cell.getX() >= names - 1 && cell.getMaxX() <= PHONE)
                .hasSizeGreaterThanOrEqualTo(3);
        browser.evaluate("document.querySelector('.steps').scrollTo(9999, 0)");
        assertThat(browser.placesOf(row + "td:last-child").get(0).getX()).isGreaterThan(names);
        browser.widen();
    }

    private void openPageLearnsThatTheNextRunFailedItsChecks() {
        Pipelines.onFiles(
                stagecraft, "steps: [{source: file, with: {path: in.csv, spec: 'id:int'}}, {stage: pirnt}]\n");

        stagecraft.run("run", Pipelines.FILE, "--console", page.getPort()).expectStatus(2);

        browser.awaitText("#notice", "The pipeline could not start", "pirnt");
        browser.awaitText("#phase", "Failed");
    }

    private void pipelineThatFailsItsChecksSaysWhy() throws IOException {
        Address address = Address.parse("--console", "0");
        try (Monitoring monitoring = new Monitoring()) {
            monitoring.serveConsole(address, new Access(address, List.of(), null));
            browser.open(URI.create(monitoring.consoleUrl().orElseThrow()));
            browser.awaitText("#notice", "being checked");

            assertThatThrownBy(() -> monitoring.watch(() -> {
                        try (Workspace workspace = new Workspace()) {
                            workspace.plan(
                                    stagecraft
                                            .write("broken.yaml", "version: 2\nname: broken\nstesp: []\n")
                                            .toString(),
                                    Map.of(),
                                    List.of());
                        }
                    }))
                    .isInstanceOf(ProblemsException.class);
        }

        browser.awaitText("#phase", "Failed");
        browser.awaitText("#notice", "broken.yaml:3:1", "stesp");
        browser.photograph("console-problems");
    }

    private void start() {
        run = stagecraft.start("run", Pipelines.FILE, "--console", 0);
        page = Site.consoleOf(run).url();
        browser.open(page);
    }

    private void send(int id, String time, int size) {
        stagecraft.topics().send(in, "{\"id\":%s,\"at\":\"2020-03-02T%s:30Z\",\"size\":%s}".formatted(id, time, size));
    }

    private void choose(String step, String tab) {
        browser.click("[data-step=" + step + "]");
        browser.click("#tab-" + tab);
    }

    private List<String> textsOf(String selector) {
        return ((List<?>) browser.evaluate(
                        "[...document.querySelectorAll('" + selector + "')].map(text => text.textContent)"))
                .stream().map(String::valueOf).toList();
    }

    private void assertInside(String texts, String frames) {
        assertThat(browser.placesOf(frames))
                .zipSatisfy(
                        browser.placesOf(texts),
                        (frame, text) -> assertThat(frame.contains(text))
                                .as("%s holds %s", frame, text)
                                .isTrue());
    }
}
