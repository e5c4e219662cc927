package dev.stagecraft.internal.cli.run;

import dev.stagecraft.internal.cli.process.Installation;
import dev.stagecraft.internal.core.metrics.StepCounts;
import dev.stagecraft.internal.core.metrics.StepMetrics;
import dev.stagecraft.internal.core.planning.Plan;
import dev.stagecraft.internal.core.planning.PlannedStep;
import dev.stagecraft.internal.core.plugins.PluginLoader;
import dev.stagecraft.internal.core.storage.Checksums;
import dev.stagecraft.internal.core.storage.Uris;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/** What a run logs as it starts and as it ends. */
final class RunLog {
    private static final Logger LOG = LoggerFactory.getLogger(RunLog.class);
    private static final double NANOS_IN_A_SECOND = 1e9;

    private RunLog() {}

    /** Names what the run is made of. A resource that a stage reads later is named then. */
    static void start(Plan plan, List<PluginLoader.Jar> jars) {
        LOG.info("Pipeline \"{}\" starts, on Stagecraft {}", plan.definition().name(), Installation.version());
        for (PluginLoader.Jar jar : jars) {
            // The version stands for the libraries of the built-in stages.
            if (jar.index() != null || !jar.file().startsWith(Installation.builtInStages())) {
                logChecksum(jar);
            }
        }
        plan.services().resources().checksums().reportTo((name, sha256) -> logChecksum("resource", name, sha256));
    }

    private static void logChecksum(PluginLoader.Jar jar) {
        Checksums checksums = new Checksums();
        checksums.reportTo((name, sha256) -> logChecksum(jar.index() == null ? "library" : "plugin", name, sha256));
        try {
            checksums.reading(jar.name(), Files.newInputStream(jar.file())).close();
        } catch (IOException e) {
            throw Uris.brokenRead(jar.file().toUri(), e);
        }
    }

    private static void logChecksum(String kind, String name, String sha256) {
        LOG.atInfo()
                .addKeyValue(kind, name)
                .addKeyValue("sha256", sha256)
                .log("The {} {} has the SHA-256 {}", kind, name, sha256);
    }

    static void summarise(Map<String, StepMetrics> steps) {
        int longest = steps.keySet().stream().mapToInt(String::length).max().orElse(0);
        steps.forEach((step, metrics) -> {
            StepCounts counts = metrics.counts();
            double seconds = metrics.busyNanos() / NANOS_IN_A_SECOND;
            StringJoiner text =
                    new StringJoiner("; ").add(counts.toString()).add(String.format(Locale.ROOT, "%.2f s", seconds));
            if (metrics.lateEvents() > 0 && !metrics.counters().containsKey(PlannedStep.LATE)) {
                text.add("late " + metrics.lateEvents());
            }
            metrics.counters().forEach((name, count) -> text.add(name + " " + count));
            LoggingEventBuilder line = LOG.atInfo().addKeyValue("step", step).addKeyValue("in", counts.in());
            for (Map.Entry<String, Long> fate : counts.fates().entrySet()) {
                line = line.addKeyValue(fate.getKey(), fate.getValue());
            }
            line.addKeyValue("out", counts.out())
                    .addKeyValue("busySeconds", seconds)
                    .log("Step \"{}\": {}{}", step, " ".repeat(longest - step.length()), text);
        });
    }
}
