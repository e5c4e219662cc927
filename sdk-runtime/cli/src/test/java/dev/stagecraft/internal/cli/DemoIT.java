package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.RunningCommand;
import dev.stagecraft.internal.cli.support.Site;
import dev.stagecraft.internal.cli.support.Stagecraft;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class DemoIT {
    private static final Pattern EXPORT = Pattern.compile("export (\\w+)='(.*)'");

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void demoPrintsTheNestedMessagesAndNoLibraryNoise() throws IOException {
        Outcome demo = stagecraft.run("demo").expectSuccess();

        assertThat(demo.out()).contains("""
                        "1"  {"id":1,"name":"Harbour Books","age":41,"place":"Leeds","mobiles":\
                        [{"id":11,"mobile":"+44 7700 900111"},{"id":12,"mobile":"+44 7700 900112"}]}
                        """, """
                        "3"  {"id":3,"name":"Quarry Cycles","age":null,"place":null,"mobiles":[]}
                        """, "\"2\"  (tombstone)").doesNotContain("Mill Lane Dairy");
        assertThat(Files.readString(Stagecraft.CHECKOUT.resolve("examples/customers/README.md")))
                .contains(demo.out().strip());
        assertThat(demo.err().lines())
                .allMatch(
                        line -> line.matches(
                                "(Starting|Running) .*|\\S+Z (INFO  (Pipeline \"|Step \"|The (plugin|resource) )|WARN  Dead letter: ).*"));
        assertThat(stagecraft.folder()).isEmptyDirectory();
        assertThat(stagecraft.temporaryFolder()).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"games", "orders", "payments"})
    void demoPrintsWhatItsReadmeShows(String job) throws IOException {
        Outcome demo = stagecraft.run("demo", job).expectSuccess();

        assertThat(Files.readString(Stagecraft.CHECKOUT.resolve("examples/" + job + "/README.md")))
                .contains("```" + demo.out() + "```");
    }

    @Test
    void demoWithAConsoleKeepsEventsFlowingUntilItIsStopped() {
        RunningCommand demo = stagecraft.start("demo", "--console", 0);
        Site console = Site.consoleOf(demo);

        // The example has seven messages.
        demo.awaitThat("many events", () -> console.metric("stagecraft_events_in_total", "step=publish") > 50);

        assertThat(demo.terminate().expectSuccess().err())
                .contains("Step \"publish\"")
                .doesNotContain("Exception");
        assertThat(stagecraft.temporaryFolder()).isEmptyDirectory();
    }

    @Test
    void unknownJobListsTheJobs() {
        assertThat(stagecraft.run("demo", "custmers").expectStatus(2).err()).contains("did you mean \"customers\"");
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "reads the process's sockets from /proc")
    void sandboxServesOtherProcessesOnLoopbackOnlyAndLeavesNothingBehind() throws IOException {
        RunningCommand sandbox = stagecraft.start("sandbox", "customers");
        sandbox.awaitLine("The sandbox is up");
        EXPORT.matcher(sandbox.out()).results().forEach(export -> stagecraft.env(export.group(1), export.group(2)));

        Path pipeline = Stagecraft.CHECKOUT.resolve("examples/customers/pipeline.yaml");
        stagecraft.run("run", pipeline, "--drain", "--state-dir", "state").expectSuccess();

        assertThat(stagecraft.run("tail", "customers.avro").expectSuccess().outLines())
                .hasSize(5)
                .first(InstanceOfAssertFactories.STRING)
                .contains("\"key\":\"1\",\"value\":{\"id\":1,\"name\":\"Harbour Books\"");
        // At least the broker, its controller, the registry, the name node and the data node.
        assertThat(listeningAddresses(sandbox.pid()))
                .hasSizeGreaterThanOrEqualTo(5)
                .allMatch(InetAddress::isLoopbackAddress);
        sandbox.terminate().expectSuccess();
        assertThat(stagecraft.temporaryFolder()).isDirectoryNotContaining("glob:**/stagecraft-sandbox*");
    }

    private static List<InetAddress> listeningAddresses(long pid) throws IOException {
        Path process = Path.of("/proc", Long.toString(pid));
        Set<String> open = new HashSet<>();
        for (File descriptor : process.resolve("fd").toFile().listFiles()) {
            try {
                open.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            } catch (NoSuchFileException closedMeanwhile) {
                // A listening socket stays open.
            }
        }
        List<InetAddress> addresses = new ArrayList<>();
        for (Path table : List.of(process.resolve("net/tcp"), process.resolve("net/tcp6"))) {
            for (String row : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] columns = row.strip().split(" +", -1);
                if (columns[3].equals("0A") && open.contains("socket:[" + columns[9] + "]")) {
                    addresses.add(addressOf(columns[1].substring(0, columns[1].indexOf(':'))));
                }
            }
        }
        return addresses;
    }

    /** The kernel prints an address as 32-bit words in the machine's byte order. */
    private static InetAddress addressOf(String hex) throws IOException {
        ByteBuffer address = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
        for (int at = 0; at < hex.length(); at += 8) {
            address.putInt(HexFormat.fromHexDigits(hex, at, at + 8));
        }
        return InetAddress.getByAddress(address.array());
    }
}
