package dev.stagecraft.internal.cli.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.awt.geom.Rectangle2D;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.CommandInfo;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteExecuteMethod;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.HttpClient;
import org.openqa.selenium.remote.http.HttpMethod;

/** The machine's Chromium, without a window, and with no way to find any host but loopback. */
public final class Browser {
    private static final String DEVTOOLS = "devtools";

    private final RemoteWebDriver driver;

    private Browser(RemoteWebDriver driver) {
        this.driver = driver;
    }

    /** Skips the test on a machine without one, unless {@code -Dbrowser.required=true} forbids that. */
    public static Browser start(Stagecraft test) throws IOException {
        Optional<Path> chromium = find("chromium");
        Optional<Path> chromedriver = find("chromedriver");
        boolean found = chromium.isPresent() && chromedriver.isPresent();
        String reason = "chromium and chromedriver are not both on the PATH";
        assertThat(found || !Boolean.getBoolean("browser.required")).as(reason).isTrue();
        assumeTrue(found, reason);

        Path folder = test.own(new ScratchFolder()).path();
        ProcessBuilder builder = new ProcessBuilder(chromedriver.orElseThrow().toString(), "--port=0");
        builder.environment().putAll(Map.of("HOME", folder.toString(), "TMPDIR", folder.toString()));
        RunningCommand server = test.own(RunningCommand.start(builder, folder.resolve("output")));
        String port = server.awaitLine("started successfully").replaceAll("\\D", "");
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--window-size=1440,900",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
        if (System.getProperty("user.name").equals("root")) {
            // Chromium refuses to start its sandbox as root.
            flags.add("--no-sandbox");
        }
        URL url = URI.create("http://127.0.0.1:" + port).toURL();
        RemoteWebDriver driver = new RemoteWebDriver(
                new HttpCommandExecutor(
                        HttpClient.Factory.createDefault().createClient(url),
                        Map.of(DEVTOOLS, new CommandInfo("/session/:sessionId/goog/cdp/execute", HttpMethod.POST)),
                        url),
                new ImmutableCapabilities(
                        "goog:chromeOptions",
                        Map.of("binary", chromium.orElseThrow().toString(), "args", flags)));
        test.own(driver::quit);
        return new Browser(driver);
    }

    private static Optional<Path> find(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public void open(URI page) {
        driver.get(page.toString());
    }

    /** @param scheme {@code light} or {@code dark} */
    public void prefer(String scheme) {
        Map<String, ?> media = Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme)));
        devTools("Emulation.setEmulatedMedia", media);
    }

    /** Shows the page as a phone does. */
    public void narrowTo(int width) {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 844, "deviceScaleFactor", 1, "mobile", false));
    }

    public void widen() {
        devTools("Emulation.clearDeviceMetricsOverride", Map.of());
    }

    /** Opens a page in a new tab, which hides the present one, or in a new window. Later calls go to that page. */
    public void openAnother(WindowType place, URI page) {
        driver.switchTo().newWindow(place);
        open(page);
    }

    /** Waits for the titles of all pages, without bringing any into view. */
    public void awaitTitles(String... titles) {
        eventually(() -> assertThat(
                        (List<?>) devTools("Target.getTargets", Map.of()).get("targetInfos"))
                .map(target -> (Map<?, ?>) target)
                .filteredOn(target -> "page".equals(target.get("type")))
                .map(target -> String.valueOf(target.get("title")))
                .containsExactlyInAnyOrder(titles));
    }

    private Map<?, ?> devTools(String command, Map<String, ?> parameters) {
        return (Map<?, ?>)
                new RemoteExecuteMethod(driver).execute(DEVTOOLS, Map.of("cmd", command, "params", parameters));
    }

    public void pointAt(String selector) {
        eventually(() -> new Actions(driver, Duration.ZERO)
                .moveToElement(driver.findElement(By.cssSelector(selector)))
                .perform());
    }

    /** Presses keys wherever the focus is. */
    public void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    public void click(String selector) {
        eventually(() -> driver.findElement(By.cssSelector(selector)).click());
    }

    public void type(String selector, String keys) {
        driver.findElement(By.cssSelector(selector)).sendKeys(keys);
    }

    /** Waits until an element visibly shows all of these. */
    public void awaitText(String selector, String... parts) {
        eventually(() -> assertThat(driver.findElement(By.cssSelector(selector)).getText())
                .contains(parts));
    }

    /** What an element visibly shows now. */
    public String textOf(String selector) {
        return driver.findElement(By.cssSelector(selector)).getText();
    }

    public void awaitTrue(String expression) {
        eventually(() -> assertThat(evaluate(expression)).as(expression).isEqualTo(true));
    }

    /** Where the visible elements of a selector are in the window. */
    public List<Rectangle2D> placesOf(String selector) {
        List<?> places = (List<?>) driver.executeScript("""
                return [...document.querySelectorAll(arguments[0])].map(element => element.getBoundingClientRect())
                    .filter(place => place.width).map(place => [place.x, place.y, place.width, place.height])
                """, selector);
        return places.stream()
                .map(place -> ((List<?>) place)
                        .stream()
                                .mapToDouble(part -> ((Number) part).doubleValue())
                                .toArray())
                .<Rectangle2D>map(parts -> new Rectangle2D.Double(parts[0], parts[1], parts[2], parts[3]))
                .toList();
    }

    public Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** Leaves a picture in {@code target/screenshots}, for people to judge. */
    public void photograph(String name) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    /** The page redraws itself every second. */
    private static void eventually(ThrowingRunnable attempt) {
        await().dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .ignoreExceptionsMatching(
                        e -> e instanceof NoSuchElementException || e instanceof StaleElementReferenceException)
                .atMost(RunningCommand.PATIENCE)
                .untilAsserted(attempt);
    }
}
