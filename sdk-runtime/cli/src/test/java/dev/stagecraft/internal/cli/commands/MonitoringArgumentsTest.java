package dev.stagecraft.internal.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.internal.cli.Main;
import dev.stagecraft.internal.cli.monitoring.Address;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.ParseResult;

class MonitoringArgumentsTest {
    private static ParseResult parse(String arguments) {
        return Main.commandLine().parseArgs(arguments.split(" ", -1)).subcommand();
    }

    @ParameterizedTest
    @CsvSource({
        "run p.yaml --console, 7070",
        "run --console p.yaml, 7070",
        "run --console --drain p.yaml, 7070",
        "run --console 81 p.yaml, 81",
        "run --console=localhost:81 p.yaml, localhost:81",
        "run p.yaml --console [::1]:81, [::1]:81",
        "demo --console p.yaml, 7070"
    })
    void consoleTakesAnAddressButNeverThePipeline(String arguments, String address) {
        ParseResult parsed = parse(arguments);

        assertThat(parsed.matchedOptionValue("--console", "")).isEqualTo(address);
        assertThat(parsed.matchedPositionalValue(0, "")).isEqualTo("p.yaml");
    }

    @ParameterizedTest
    @ValueSource(strings = {":7070", "localhost", "127.0.0.1", "http://localhost:7070/", "70000"})
    void faultyAddressIsExplained(String address) {
        String given = parse("run p.yaml --console " + address).matchedOptionValue("--console", "");

        assertThatThrownBy(() -> Address.parse("--console", given))
                .hasMessageContainingAll("expected PORT or HOST:PORT", "found \"" + address + "\"");
    }
}
