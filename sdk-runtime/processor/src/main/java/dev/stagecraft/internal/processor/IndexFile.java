package dev.stagecraft.internal.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.internal.index.PluginIndexFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import javax.annotation.processing.Filer;
import javax.tools.StandardLocation;

/** The index in the compiler's output folder. The same entries always give the same bytes. */
final class IndexFile {
    private final Filer filer;

    IndexFile(Filer filer) {
        this.filer = filer;
    }

    /** What an earlier compilation wrote, if there was one. */
    Optional<List<IndexEntry>> read() throws IOException {
        Optional<byte[]> content = CompilerFiles.read(filer, StandardLocation.CLASS_OUTPUT, PluginIndexFormat.PATH);
        if (content.isEmpty()) {
            return Optional.empty();
        }
        Properties properties = new Properties();
        properties.load(new StringReader(new String(content.get(), UTF_8)));
        List<IndexEntry> entries = new ArrayList<>();
        for (IndexEntry.Kind kind : IndexEntry.Kind.values()) {
            Map<String, Map<String, String>> byNumber = new TreeMap<>();
            for (String key : properties.stringPropertyNames()) {
                String[] parts = key.split("\\.", 3);
                if (parts.length == 3 && parts[0].equals(kind.word())) {
                    byNumber.computeIfAbsent(parts[1], number -> new HashMap<>())
                            .put(parts[2], properties.getProperty(key));
                }
            }
            byNumber.values().forEach(values -> entries.add(new IndexEntry(kind, values)));
        }
        return Optional.of(entries);
    }

    void write(List<IndexEntry> entries) throws IOException {
        StringWriter stored = new StringWriter();
        toProperties(entries).store(stored, null);
        // Properties.store adds the date, and its order and line ends vary with the JDK and the system.
        String text = stored.toString()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .sorted()
                .collect(joining("\n", "", "\n"));
        try (OutputStream file = filer.createResource(StandardLocation.CLASS_OUTPUT, "", PluginIndexFormat.PATH)
                .openOutputStream()) {
            file.write(text.getBytes(UTF_8));
        }
    }

    private static Properties toProperties(List<IndexEntry> entries) {
        Properties properties = new Properties();
        properties.setProperty("api", String.valueOf(PluginIndexFormat.API_VERSION));
        for (IndexEntry.Kind kind : IndexEntry.Kind.values()) {
            List<IndexEntry> ofKind = entries.stream()
                    .filter(entry -> entry.kind() == kind)
                    .sorted(Comparator.comparing(IndexEntry::identity))
                    .toList();
            for (int number = 0; number < ofKind.size(); number++) {
                String prefix = kind.word() + "." + number + ".";
                ofKind.get(number).values().forEach((key, value) -> {
                    // An empty default is not the same as none.
                    if (!value.isEmpty() || key.endsWith(".default")) {
                        properties.setProperty(prefix + key, value);
                    }
                });
            }
        }
        return properties;
    }
}
