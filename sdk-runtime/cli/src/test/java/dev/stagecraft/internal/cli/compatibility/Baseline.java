package dev.stagecraft.internal.cli.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.stagecraft.internal.cli.support.Stagecraft;
import dev.stagecraft.internal.cli.support.ThisMaven;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.utils.Utils;

/** A release that later ones must keep faith with, built from its commit. The build is kept until the next clean. */
final class Baseline {
    /** The first release first. */
    static final List<String> COMMITS =
            List.of(System.getProperty("baseline.commits").split(",", -1));

    private final String commit;
    private final Path folder;
    private final Path log;

    Baseline(String commit) {
        this.commit = commit;
        this.folder = Path.of("target", "baseline", "release-" + (1 + COMMITS.indexOf(commit)))
                .toAbsolutePath();
        this.log = folder.resolve("build.log");
    }

    /**
     * Skips the test in a checkout without the commit, unless {@code -Dbaseline.required=true} forbids that.
     *
     * @return the root of the baseline's checkout
     */
    Path build() throws IOException, InterruptedException {
        Path root = folder.resolve("checkout");
        Path built = folder.resolve(commit);
        if (Files.exists(built)) {
            return root;
        }
        Utils.delete(folder.toFile());
        Files.createDirectories(root);
        Path archive = folder.resolve("checkout.tar");
        boolean found = succeeds(Stagecraft.CHECKOUT, "git archive -o \"$1\" \"$2\"", archive, commit);
        String reason = "git cannot give the baseline " + commit + ": " + Files.readString(log);
        assertThat(found || !Boolean.getBoolean("baseline.required")).as(reason).isTrue();
        assumeTrue(found, reason);

        assertThat(succeeds(root, """
                tar -xf "$1"
                exec "$2" -Dquick -Dmaven.test.skip -am -pl sdk-runtime/cli,sdk-runtime/conformance package
                """, archive, ThisMaven.scriptIn(folder)))
                .as("the build of the baseline, whose log is %s", log)
                .isTrue();
        Files.createFile(built);
        return root;
    }

    private boolean succeeds(Path directory, String script, Object first, Object second)
            throws IOException, InterruptedException {
        Process process = new ProcessBuilder("/bin/sh", "-ec", script, "sh", first.toString(), second.toString())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            return process.waitFor(20, TimeUnit.MINUTES) && process.exitValue() == 0;
        } finally {
            process.destroyForcibly();
        }
    }
}
