package dev.stagecraft.internal.cli.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.formats.values.Json;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Writes a bundle whose bytes depend on nothing but the names and content of its files. */
final class BundleWriter {
    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private final SortedMap<String, Supplier<InputStream>> contents = new TreeMap<>();
    private final Map<String, Fingerprint> fingerprints = new TreeMap<>();
    private long size;

    /** @param pipeline the name of the entry that is the pipeline file */
    BundleWriter(String pipeline) throws IOException {
        String reference = OptionScalars.toUri(pipeline).toASCIIString();
        addText(BundleFormat.MANIFEST, "format=" + BundleFormat.VERSION + "\npipeline=" + reference + "\n");
    }

    void add(String name, Supplier<InputStream> content) throws IOException {
        if (!BundleFormat.isSafe(name)) {
            throw new ConfigurationException("a bundle cannot hold a file called " + Json.write(name) + "; rename it");
        }
        Fingerprint fingerprint = Fingerprint.of(content.get(), Limit.BUNDLE_MIB.bytes() - size);
        size += fingerprint.size();
        contents.put(name, content);
        fingerprints.put(name, fingerprint);
        BundleFormat.checkLimits("this bundle", contents.size(), size);
    }

    /** Replaces the file only once the bundle is whole, and gives the bundle's SHA-256. */
    String writeTo(Path file) throws IOException {
        refuseToReplaceOtherThanABundle(file);
        addText(
                BundleFormat.CHECKSUMS,
                fingerprints.entrySet().stream()
                        .map(entry -> entry.getValue().sha256() + "  " + entry.getKey() + "\n")
                        .collect(joining()));
        Path partial = file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID());
        Files.createDirectories(requireNonNull(partial.getParent()));
        try {
            try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
                for (String name : contents.keySet()) {
                    write(name, zip);
                }
            }
            BundleFormat.checkLimits("this bundle", contents.size(), Files.size(partial));
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
        return Fingerprint.of(Files.newInputStream(file), Long.MAX_VALUE).sha256();
    }

    /** Uncompressed, since what a compressor writes differs between its versions. */
    private void write(String name, ZipOutputStream zip) throws IOException {
        Fingerprint fingerprint = requireNonNull(fingerprints.get(name));
        ZipEntry entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setTimeLocal(ENTRY_TIME);
        entry.setSize(fingerprint.size());
        entry.setCrc(fingerprint.crc());
        zip.putNextEntry(entry);
        try (InputStream content = requireNonNull(contents.get(name)).get()) {
            content.transferTo(zip);
            zip.closeEntry();
        } catch (ZipException e) {
            throw new TransientException(name + " changed while it was being packaged", e);
        }
    }

    private void addText(String name, String text) throws IOException {
        add(name, () -> new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private static void refuseToReplaceOtherThanABundle(Path file) {
        if (Files.exists(file) && !isBundle(file)) {
            throw new ConfigurationException(file + " exists and is not a bundle; choose another name with --output");
        }
    }

    private static boolean isBundle(Path file) {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            return zip.getEntry(BundleFormat.MANIFEST) != null;
        } catch (IOException e) {
            return false;
        }
    }
}
