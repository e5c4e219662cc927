package dev.stagecraft.internal.cli.scaffold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Our Maven artifacts, as a file repository for a project to keep. Maven never looks again at a version that it has
 * cached, so their version ends in a digest of their content: another build of one release is another version.
 */
public final class Sdk {
    private static final Pattern FILE_NAME = Pattern.compile("(stagecraft.*?)-\\d.*?(-sources\\.jar|\\.jar|\\.pom)");

    /** @param ending what follows the version in its file's name */
    private record Artifact(String id, String ending) {}

    private final Map<Artifact, byte[]> artifacts;
    private final Pattern ownVersion;
    private final String version;

    private Sdk(Map<Artifact, byte[]> artifacts, String release) {
        this.artifacts = artifacts;
        this.ownVersion = Pattern.compile(
                "(<artifactId>stagecraft[\\w-]*</artifactId>\\s*<version>)" + Pattern.quote(release) + "<");
        String digests = artifacts.values().stream().map(Sdk::sha1).collect(joining());
        this.version = release + "-" + sha1(digests.getBytes(UTF_8)).substring(0, 12);
    }

    /** @param folder has the jars, each with its POM inside, any sources, and the POMs of their parents */
    public static Sdk read(Path folder, String release) throws IOException {
        Map<Artifact, byte[]> artifacts = new LinkedHashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                Matcher name = FILE_NAME.matcher(String.valueOf(file.getFileName()));
                if (name.matches()) {
                    artifacts.put(new Artifact(name.group(1), name.group(2)), Files.readAllBytes(file));
                    if (name.group(2).equals(".jar")) {
                        artifacts.put(new Artifact(name.group(1), ".pom"), pomIn(file, name.group(1)));
                    }
                }
            }
        }
        return new Sdk(artifacts, release);
    }

    public String version() {
        return version;
    }

    void writeRepository(Path root) throws IOException {
        for (Map.Entry<Artifact, byte[]> entry : artifacts.entrySet()) {
            Artifact artifact = entry.getKey();
            Path folder = Files.createDirectories(root.resolve("dev/stagecraft/" + artifact.id() + "/" + version));
            String name = artifact.id() + "-" + version + artifact.ending();
            byte[] content = artifact.ending().equals(".pom") ? withOurVersion(entry.getValue()) : entry.getValue();
            Files.write(folder.resolve(name), content);
            Files.writeString(folder.resolve(name + ".sha1"), sha1(content));
        }
    }

    private byte[] withOurVersion(byte[] pom) {
        return ownVersion
                .matcher(new String(pom, UTF_8))
                .replaceAll("$1" + version + "<")
                .getBytes(UTF_8);
    }

    private static byte[] pomIn(Path jar, String id) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            ZipEntry pom = requireNonNull(zip.getEntry("META-INF/maven/dev.stagecraft/" + id + "/pom.xml"), id);
            return zip.getInputStream(pom).readAllBytes();
        }
    }

    /** The checksum that every version of Maven looks for. */
    private static String sha1(byte[] content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(content));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-1", e);
        }
    }
}
