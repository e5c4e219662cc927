package dev.stagecraft.internal.cli.bundle;

import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.internal.checks.Limit;
import dev.stagecraft.internal.core.storage.LocalStorage;
import java.net.URI;
import java.util.regex.Pattern;

/**
 * A bundle is a zip file. Every later release must open what an earlier one wrote, so a change here needs a new
 * {@link #VERSION} and a reader for both.
 */
final class BundleFormat {
    static final int VERSION = 1;
    static final String EXTENSION = ".zip";

    /** Properties: {@code format}, and {@code pipeline}, that entry's name as a relative URI. */
    static final String MANIFEST = "bundle.properties";

    /** Covers every other entry, in the format of {@code sha256sum}. */
    static final String CHECKSUMS = "SHA256SUMS";

    static final String FILES = "files/";
    static final String PLUGINS = "plugins/";

    static final int MAX_NAME_LENGTH = 1000;

    private static final Pattern UNSAFE_NAME = Pattern.compile("[\\\\\\p{Cntrl}]|^[A-Za-z]:|(^|/)\\.{0,2}(/|$)");

    private BundleFormat() {}

    /** Whether the name is that of a file inside the folder, however a system reads it. */
    static boolean isSafe(String name) {
        return name.length() <= MAX_NAME_LENGTH && !UNSAFE_NAME.matcher(name).find();
    }

    /** A local file's size, so that too much is refused without reading it. Others count as they are read. */
    static long knownSize(URI file) {
        return "file".equals(file.getScheme())
                ? LocalStorage.pathOf(file).toFile().length()
                : 0;
    }

    /** @param subject such as "the bundle x.zip" */
    static void checkLimits(String subject, int entries, long bytes) {
        if (entries > Limit.BUNDLE_FILES.value()) {
            throw new ConfigurationException(subject + Limit.BUNDLE_FILES.refusal(" has more than %s files"));
        }
        if (bytes > Limit.BUNDLE_MIB.bytes()) {
            throw new ConfigurationException(subject + Limit.BUNDLE_MIB.refusal(" holds more than %s MiB"));
        }
    }
}
