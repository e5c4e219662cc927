package dev.stagecraft.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.internal.cli.support.Outcome;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.Stagecraft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class DocumentationIT {
    private static final Pattern FILE = Pattern.compile("(?ms)^```\\w+ file=(\\S+)\n(.*?)^```$");
    private static final Pattern CONSOLE = Pattern.compile("(?ms)^```console\n\\$ stagecraft ([^\n]+)\n(.*?)^```$");
    private static final Pattern LINK = Pattern.compile("]\\(([\\w./-]*)(?:#([\\w-]+))?\\)");
    private static final Pattern CODE = Pattern.compile("(?s)```.*?```|`[^`\n]*`");

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "README.md",
                "docs/converting.md",
                "docs/format-plugins.md",
                "docs/inspecting.md",
                "docs/monitoring.md",
                "docs/pipelines.md",
                "docs/writing-stages.md",
                "docs/scripts.md",
                "docs/sql.md",
                "docs/state.md",
                "docs/tables.md",
                "docs/time.md"
            })
    void examplesPrintWhatThePageShows(String page) throws IOException {
        String text = Files.readString(Stagecraft.CHECKOUT.resolve(page));
        List<Path> sources = new ArrayList<>();
        for (MatchResult block : FILE.matcher(text).results().toList()) {
            Path file = stagecraft.write(block.group(1), block.group(2));
            if (block.group(1).endsWith(".java")) {
                sources.add(file);
            }
        }
        if (!sources.isEmpty()) {
            PluginJar.ofSources(stagecraft.folder().resolve("stages.jar"), sources);
        }

        assertThat(CONSOLE.matcher(text).results()).isNotEmpty().allSatisfy(block -> {
            Outcome outcome = stagecraft.run((Object[]) block.group(1).split(" ", -1));
            assertThat(outcome.status() == 0 ? outcome.out() : outcome.err()).isEqualTo(block.group(2));
        });
    }

    static Stream<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(Stagecraft.CHECKOUT.resolve("README.md")));
        for (String folder : List.of("docs", "examples")) {
            try (Stream<Path> files = Files.walk(Stagecraft.CHECKOUT.resolve(folder), 2)) {
                files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
            }
        }
        return pages.stream();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadToFilesAndHeadingsThatExist(Path page) throws IOException {
        String prose = CODE.matcher(Files.readString(page)).replaceAll("");
        for (MatchResult link : LINK.matcher(prose).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(anchorsOf(target)).as("the headings of %s", target).contains(link.group(2));
            }
        }
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line ->
                        line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
                .toList();
    }
}
