package dev.stagecraft.internal.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.Stage;
import dev.stagecraft.api.internal.index.PluginIndexFormat;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** A plugin project in a folder, built by the real compiler, which finds the processor as it does in a user's build. */
final class Project {
    /** On the line of the package, so that a test's first line is line 1. */
    private static final String HEADER = "package demo; import dev.stagecraft.api.*; import java.math.*;"
            + " import java.net.URI; import java.time.*; import java.util.*; import org.jspecify.annotations.Nullable; ";

    private static final Pattern TYPE_NAME = Pattern.compile("\\b(?:class|record|enum|interface) (\\w+)");

    private final Path sources;
    private final Path classes;
    private final List<Path> classPath = new ArrayList<>();
    private final List<Processor> processors = new ArrayList<>();

    Project(Path folder) throws IOException {
        sources = Files.createDirectories(folder.resolve("src"));
        classes = Files.createDirectories(folder.resolve("classes"));
        classPath.addAll(List.of(classes, locationOf(Stage.class), locationOf(Nullable.class)));
    }

    Project dependingOn(Project library) {
        classPath.add(library.classes);
        return this;
    }

    Project withoutOutputOnClassPath() {
        classPath.remove(classes);
        return this;
    }

    /** Has the next compilation run these, and not the processors that it would find. */
    Project using(Processor... chosen) {
        processors.addAll(List.of(chosen));
        return this;
    }

    /** Compiles only these files, and gives every error and warning as {@code File:line: message}. */
    List<String> problems(String... files) throws IOException {
        List<Path> paths = new ArrayList<>();
        for (String text : files) {
            String name =
                    TYPE_NAME.matcher(text).results().findFirst().orElseThrow().group(1);
            paths.add(Files.writeString(sources.resolve(name + ".java"), HEADER + text));
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try (StandardJavaFileManager manager = compiler.getStandardFileManager(diagnostics, Locale.ROOT, UTF_8)) {
            manager.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
            manager.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
            manager.setLocationFromPaths(
                    StandardLocation.ANNOTATION_PROCESSOR_PATH, List.of(locationOf(StageProcessor.class)));
            JavaCompiler.CompilationTask task = compiler.getTask(
                    null,
                    manager,
                    diagnostics,
                    List.of("-Xlint:all"),
                    null,
                    manager.getJavaFileObjectsFromPaths(paths));
            if (!processors.isEmpty()) {
                task.setProcessors(List.copyOf(processors));
                processors.clear();
            }
            boolean succeeded = task.call();
            assertThat(succeeded)
                    .isEqualTo(diagnostics.getDiagnostics().stream()
                            .noneMatch(found -> found.getKind() == Diagnostic.Kind.ERROR));
        }
        return diagnostics.getDiagnostics().stream()
                // Newer JDKs say this of a comment on a record's component.
                .filter(found -> !found.getCode().equals("compiler.warn.dangling.doc.comment"))
                .map(Project::describe)
                .toList();
    }

    /** Compiles files that must give no error or warning. */
    Project compile(String... files) throws IOException {
        assertThat(problems(files)).isEmpty();
        return this;
    }

    void deleteClass(String name) throws IOException {
        Files.delete(classes.resolve("demo/" + name + ".class"));
    }

    Path indexFile() {
        return classes.resolve(PluginIndexFormat.PATH);
    }

    Map<String, String> index() throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(Files.readString(indexFile())));
        Map<String, String> index = new TreeMap<>();
        properties.stringPropertyNames().forEach(key -> index.put(key, properties.getProperty(key)));
        return index;
    }

    /** The source of a stage that passes events on. */
    static String stage(String className, String annotationValues) {
        return "@Stage(%s)\npublic class %s implements EventProcessor { public Event processEvent(Event e) { return e; } }"
                .formatted(annotationValues, className);
    }

    private static String describe(Diagnostic<? extends JavaFileObject> found) {
        String file = found.getSource() == null
                ? ""
                : Path.of(found.getSource().toUri()).getFileName().toString().replace(".java", "");
        return file + ":" + found.getLineNumber() + ": " + found.getMessage(Locale.ROOT);
    }

    private static Path locationOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
