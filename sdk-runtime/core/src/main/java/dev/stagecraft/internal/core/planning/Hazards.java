package dev.stagecraft.internal.core.planning;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.DataType;
import dev.stagecraft.internal.core.pipeline.Settings;
import dev.stagecraft.internal.core.pipeline.Start;
import dev.stagecraft.internal.core.pipeline.StepDefinition;
import dev.stagecraft.internal.core.sources.FileSource;
import dev.stagecraft.internal.core.sources.PlannedSource;
import dev.stagecraft.internal.core.sources.TopicSource;
import dev.stagecraft.internal.core.yaml.Problem;
import dev.stagecraft.internal.formats.files.EmptyCells;
import dev.stagecraft.internal.formats.files.FileFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds what a pipeline may do, and its author is unlikely to want. */
public final class Hazards {
    private final Plan plan;
    private final TimePlan time;
    private final Settings settings;
    private final Set<String> statedSettings;
    private final List<Problem> found = new ArrayList<>();

    private Hazards(Plan plan) {
        this.plan = plan;
        this.time = plan.time();
        this.settings = plan.definition().settings();
        this.statedSettings = plan.definition().node().flatten().keySet();
    }

    /** In the file's order. */
    public static List<Problem> of(Plan plan) {
        Hazards hazards = new Hazards(plan);
        plan.sources().forEach(hazards::check);
        plan.steps().forEach(hazards::check);
        return List.copyOf(hazards.found);
    }

    private void check(PlannedSource source) {
        StepDefinition step = source.definition();
        if (source instanceof TopicSource
                && plan.sourceTables().containsKey(source.id())
                && Start.parse(settings.start()) != Start.End.EARLIEST) {
            warn(
                    step,
                    "the pipeline starts at " + settings.start()
                            + ", so the table lacks every row that has not changed since\nfor all rows, set start: earliest");
        }
        if (source instanceof TopicSource
                && time.upstreamOfTimers().contains(source.id())
                && time.ofSource(source.id()).quietAfter() != null
                && !isStated("quietAfter")
                && !step.with().flatten().containsKey("quietAfter")) {
            warn(
                    step,
                    "when its producers stall for 10s, event time goes on with the wall clock, and what they send then may be late\n"
                            + "to hold time still instead, set quietAfter: never; to keep this, set quietAfter: 10s");
        }
        if (source instanceof FileSource files
                && files.files().containsValue(FileFormat.CSV)
                && settings.emptyCells() == EmptyCells.TEXT
                && !isStated("emptyCells")
                && source.shape().spec().getAttrs().stream().anyMatch(Hazards::isNullableText)) {
            warn(
                    step,
                    "an empty cell is read as empty text, never as null\n"
                            + "to read it as null unless it has quotes, set emptyCells: null; to keep this, set emptyCells: text");
        }
    }

    private static boolean isNullableText(AttrSpec attr) {
        return attr.getType().equals(DataType.STRING.withNullable(true));
    }

    private boolean isStated(String setting) {
        return statedSettings.contains("settings." + setting);
    }

    private void check(PlannedStep step) {
        StepDefinition definition = step.input().definition();
        found.addAll(step.warnings());
        Edge late = step.edges().get(PlannedStep.LATE);
        if (step.hasLateOutput() && plan.exitsOf(step).containsKey(late)) {
            warn(
                    definition,
                    "no step reads its output %s, so a late event %s\nto keep such events, add a step with from: %1$s"
                            .formatted(
                                    late,
                                    settings.lateEvents() == Settings.LateEvents.COUNT
                                            ? "is only counted, and misses its window"
                                            : "is a bad record"));
        }
        if (!time.isFollowed(step.id())) {
            return;
        }
        if (step.timeEffect().kind() == TimeEffect.Kind.SETS) {
            checkSetsTime(step);
        } else if (step.timeEffect().kind() == TimeEffect.Kind.UNDECLARED && isBypassed(step)) {
            warn(
                    definition,
                    "its stage does not say what it does to event time, so the windows of %s wait for it until it gives an event or counts as idle\n"
                                    .formatted(String.join(" and ", time.waitersAfter(step.id())))
                            + "have the stage call keepsTime() or setsTime() in plan");
        }
    }

    /** Whether a window that waits for this step also gets events that do not pass through it. */
    private boolean isBypassed(PlannedStep step) {
        Set<String> reached = new HashSet<>();
        plan.sources().forEach(source -> reached.add(source.id()));
        plan.steps().stream().filter(other -> !other.id().equals(step.id())).forEachOrdered(other -> {
            if (!Collections.disjoint(time.inputsOf(other), reached)) {
                reached.add(other.id());
            }
        });
        return !Collections.disjoint(time.waitersAfter(step.id()), reached);
    }

    private void checkSetsTime(PlannedStep step) {
        if (plan.services().host().feedsRecords()) {
            warn(
                    step.input().definition(),
                    "it sets the time, but windows close by the watermarks of the job around the pipeline\n"
                            + "give the job's stream a WatermarkStrategy over the same time");
        } else if ((plan.services().inputConnection() != null || files() > 1)
                && step.origins().stream()
                        .anyMatch(origin -> plan.shuffleOf(origin).isPresent())) {
            warn(
                    step.input().definition(),
                    "it sets the time after a shuffle, where the events of several partitions or files are mixed, so some may be late\n"
                            + "set the time before the shuffle, or with time: on the source");
        } else if (files() > 1
                && plan.sources().stream()
                        .noneMatch(source -> time.statedTimesOf(source.id()).containsKey(step.id()))) {
            warn(
                    step.input().definition(),
                    "it sets the time, so every window stays open, in memory, until the last file is begun\n"
                            + "to have them close file by file, set the time with time: on the source");
        }
    }

    private int files() {
        return plan.sources().stream()
                .mapToInt(source ->
                        source instanceof FileSource read ? read.files().size() : 0)
                .sum();
    }

    private void warn(StepDefinition step, String message) {
        found.add(new Problem(step.typeLocation(), "warning: step \"" + step.id() + "\": " + message, false));
    }
}
