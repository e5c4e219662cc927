package dev.stagecraft.internal.testkit.yaml;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.core.plugins.PluginCatalog;
import dev.stagecraft.internal.core.storage.LocalStorage;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.core.yaml.ProblemsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds and runs {@code *.test.yaml} files. */
public final class PipelineTests {
    static final Pattern SUFFIX = Pattern.compile("\\.test(\\.ya?ml)$", Pattern.CASE_INSENSITIVE);

    /** A case that has not run yet. */
    public record Pending(Path file, String name, int line, Supplier<CaseResult> run) {}

    /** @param loadPlugins whether a pipeline's {@code plugins:} are added to the catalog */
    public record Context(PluginCatalog catalog, Map<String, String> variables, boolean loadPlugins) {}

    private PipelineTests() {}

    /**
     * Runs a file, or every test file at any depth in a folder, in the order of their names.
     *
     * @param variables these win over those of the test files
     * @throws ConfigurationException if there is no test file
     */
    public static List<CaseResult> run(Path fileOrFolder, PluginCatalog catalog, Map<String, String> variables) {
        return find(fileOrFolder, new Context(catalog, variables, true)).stream()
                .map(pending -> pending.run().get())
                .toList();
    }

    public static List<Pending> find(Path fileOrFolder, Context context) {
        return filesAt(fileOrFolder).stream()
                .flatMap(file -> casesOf(file, context).stream())
                .toList();
    }

    private static List<Pending> casesOf(Path file, Context context) {
        try {
            TestFile tests = TestFileReader.read(file, context.variables());
            return tests.cases().stream()
                    .map(testCase -> new Pending(
                            file,
                            testCase.name(),
                            testCase.location().line(),
                            () -> CaseRunner.run(tests, testCase, context)))
                    .toList();
        } catch (ProblemsException | ConfigurationException | TransientException e) {
            String name = String.valueOf(file.getFileName());
            CaseResult result =
                    new CaseResult(file, name, CaseResult.Status.ERROR, String.valueOf(e.getMessage()), Duration.ZERO);
            return List.of(new Pending(file, name, 1, () -> result));
        }
    }

    private static List<Path> filesAt(Path path) {
        if (!Files.exists(path)) {
            throw Uris.missing(path.toAbsolutePath().toUri(), new LocalStorage());
        }
        if (!Files.isDirectory(path)) {
            if (!isTestFile(path)) {
                throw new ConfigurationException(
                        path + " is not a test file; expected a name that ends in .test.yaml, or a folder");
            }
            return List.of(path);
        }
        try (Stream<Path> all = Files.walk(path)) {
            List<Path> files = all.filter(file -> isTestFile(file) && isSource(path.relativize(file)))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new ConfigurationException("there are no *.test.yaml files in " + path);
            }
            return files;
        } catch (IOException | UncheckedIOException e) {
            throw new ConfigurationException("cannot read " + path + ": " + e, e);
        }
    }

    private static boolean isTestFile(Path file) {
        return SUFFIX.matcher(file.toString()).find();
    }

    /** Hidden files and a build's copies are not tests of their own. */
    private static boolean isSource(Path relative) {
        return IntStream.range(0, relative.getNameCount())
                .mapToObj(i -> relative.getName(i).toString())
                .noneMatch(name -> name.startsWith(".") || name.equals("target"));
    }
}
