package dev.stagecraft.internal.cli.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.api.internal.syntax.OptionScalars;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.TextFiles;
import dev.stagecraft.internal.core.storage.Uris;
import dev.stagecraft.internal.formats.values.Json;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Unpacks one bundle, and trusts nothing that the archive says of itself. */
final class BundleReader {
    private static final Pattern CHECKSUM_LINE = Pattern.compile("([0-9a-f]{64})  (.+)", Pattern.DOTALL);
    private static final int MAX_TEXT_BYTES = 32 << 20;

    private final URI file;
    private final String subject;
    private final Path archive;
    private final Path root;

    BundleReader(URI file, Path folder) {
        this.file = file;
        this.subject = "the bundle " + Uris.show(file);
        this.archive = folder.resolve("archive");
        this.root = folder.resolve("bundle");
    }

    Bundle read(Storage storage) throws IOException {
        BundleFormat.checkLimits(subject, 0, BundleFormat.knownSize(file));
        Fingerprint whole;
        try (InputStream in = storage.open(file);
                OutputStream out = Files.newOutputStream(archive)) {
            whole = Fingerprint.copy(in, out, Limit.BUNDLE_MIB.bytes());
        }
        BundleFormat.checkLimits(subject, 0, whole.size());
        try (ZipFile zip = new ZipFile(archive.toFile())) {
            BundleFormat.checkLimits(subject, zip.size(), 0);
            Map<String, String> manifest = manifestOf(zip);
            Map<String, String> checksums = checksumsOf(zip);
            unpack(zip, entriesOf(zip, checksums.keySet()), checksums);
            Path plugins = root.resolve(BundleFormat.PLUGINS);
            return new Bundle(
                    pipelineOf(manifest, checksums.keySet()),
                    Files.isDirectory(plugins) ? List.of(plugins.toUri()) : List.of(),
                    whole.sha256());
        } catch (ZipException | EOFException e) {
            throw new ConfigurationException(
                    subject + " is damaged or cut short (" + e.getMessage() + "); copy it again", e);
        } finally {
            Files.delete(archive);
        }
    }

    /** The version comes first, since the rest may mean something else in a later one. */
    private Map<String, String> manifestOf(ZipFile zip) throws IOException {
        if (zip.getEntry(BundleFormat.MANIFEST) == null) {
            throw new ConfigurationException(Uris.show(file) + " is not a bundle: it has no " + BundleFormat.MANIFEST
                    + "; make one with stagecraft package");
        }
        Map<String, String> manifest = TextFiles.properties(file, textOf(zip, BundleFormat.MANIFEST));
        String format = manifest.getOrDefault("format", "");
        if (!format.matches("[1-9]\\d{0,8}")) {
            throw altered(BundleFormat.MANIFEST, "names no format");
        }
        if (Integer.parseInt(format) > BundleFormat.VERSION) {
            throw new ConfigurationException("%s has format %s, and this Stagecraft reads up to %s; upgrade Stagecraft"
                    .formatted(subject, format, BundleFormat.VERSION));
        }
        return manifest;
    }

    private Map<String, String> checksumsOf(ZipFile zip) throws IOException {
        Map<String, String> checksums = new TreeMap<>();
        for (String line : textOf(zip, BundleFormat.CHECKSUMS).split("\n", Limit.BUNDLE_FILES.value())) {
            Matcher checksum = CHECKSUM_LINE.matcher(line);
            if (!line.isEmpty()
                    && (!checksum.matches() || checksums.put(checksum.group(2), checksum.group(1)) != null)) {
                throw altered(BundleFormat.CHECKSUMS, "was changed");
            }
        }
        return checksums;
    }

    private String textOf(ZipFile zip, String name) throws IOException {
        ZipEntry entry = zip.getEntry(name);
        if (entry == null) {
            throw altered(name, "was removed");
        }
        try (InputStream in = zip.getInputStream(entry)) {
            byte[] bytes = in.readNBytes(MAX_TEXT_BYTES + 1);
            if (bytes.length > MAX_TEXT_BYTES) {
                throw altered(name, "was changed");
            }
            return new String(bytes, UTF_8);
        }
    }

    /** Everything that the archive's directory can show is refused here, before a file is written. */
    private List<ZipEntry> entriesOf(ZipFile zip, Set<String> expected) {
        Map<String, ZipEntry> entries = new TreeMap<>();
        long size = 0;
        for (ZipEntry entry : Collections.list(zip.entries())) {
            String name = entry.getName();
            if (entry.isDirectory()) {
                continue;
            }
            if (!BundleFormat.isSafe(name)) {
                throw altered(name, "is not a plain name inside the bundle");
            }
            if (entries.put(name, entry) != null || !(expected.contains(name) || name.equals(BundleFormat.CHECKSUMS))) {
                throw altered(name, "was added");
            }
            size += Math.min(entry.getSize(), Limit.BUNDLE_MIB.bytes() + 1);
            BundleFormat.checkLimits(subject, entries.size(), size);
        }
        entries.remove(BundleFormat.CHECKSUMS);
        for (String name : expected) {
            if (!entries.containsKey(name)) {
                throw altered(name, "was removed");
            }
        }
        return List.copyOf(entries.values());
    }

    private void unpack(ZipFile zip, List<ZipEntry> entries, Map<String, String> checksums) throws IOException {
        for (ZipEntry entry : entries) {
            try (InputStream in = zip.getInputStream(entry);
                    OutputStream out = create(entry.getName())) {
                Fingerprint found = Fingerprint.copy(in, out, entry.getSize());
                if (found.size() != entry.getSize() || !found.sha256().equals(checksums.get(entry.getName()))) {
                    throw altered(entry.getName(), "was changed");
                }
            }
        }
    }

    private OutputStream create(String name) throws IOException {
        try {
            Path target = root.resolve(name);
            Files.createDirectories(requireNonNull(target.getParent()));
            return Files.newOutputStream(target, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new ConfigurationException(
                    subject + " holds " + Json.write(name) + ", which clashes with another of its files here", e);
        } catch (InvalidPathException e) {
            throw new ConfigurationException(
                    subject + " holds " + Json.write(name) + ", a name that needs a UTF-8 locale; set LC_ALL=C.UTF-8",
                    e);
        }
    }

    private URI pipelineOf(Map<String, String> manifest, Set<String> names) {
        return names.stream()
                .filter(name -> OptionScalars.toUri(name).toASCIIString().equals(manifest.get("pipeline")))
                .findFirst()
                .map(name -> root.resolve(name).toUri())
                .orElseThrow(() -> altered(BundleFormat.MANIFEST, "names no pipeline of the bundle"));
    }

    private ConfigurationException altered(String entry, String how) {
        return new ConfigurationException(
                subject + " is not as it was packaged: " + Json.write(entry) + " " + how + "; package it again");
    }
}
