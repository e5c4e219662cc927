package dev.stagecraft.internal.cli.display;

import dev.stagecraft.internal.core.secrets.Redaction;
import dev.stagecraft.internal.kafkastreams.WaitingLetter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts dead letters by step and cause. */
public final class LetterSummary {
    private static final int MOST_GROUPS = 1000;
    private static final int LONGEST_EXAMPLE = 200;

    private record Kind(String step, String cause) {}

    private record Group(long letters, long first, long last, String example) {
        Group with(long time) {
            return new Group(letters + 1, Math.min(first, time), Math.max(last, time), example);
        }
    }

    private final Map<Kind, Group> groups = new LinkedHashMap<>();
    private long total;
    private long ungrouped;

    public void add(WaitingLetter letter) {
        Kind kind = new Kind(shown(letter.step()), letter.cause());
        long time = letter.position().timestamp();
        Group group = groups.get(kind);
        total++;
        if (group != null) {
            groups.put(kind, group.with(time));
        } else if (groups.size() < MOST_GROUPS) {
            groups.put(kind, new Group(1, time, time, shown(letter.error())));
        } else {
            ungrouped++;
        }
    }

    public long total() {
        return total;
    }

    /** A table, with the largest group first. */
    public List<String> lines() {
        if (total == 0) {
            return List.of("No such dead letters wait.");
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("letters", "step", "cause", "first", "last", "example"));
        groups.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(
                        Comparator.comparingLong(Group::letters).reversed()))
                .forEachOrdered(entry -> rows.add(rowOf(entry.getKey(), entry.getValue())));
        List<String> lines = new ArrayList<>(TableText.aligned(rows));
        if (ungrouped > 0) {
            lines.add("and " + ungrouped + " with other causes");
        }
        return lines;
    }

    private static List<String> rowOf(Kind kind, Group group) {
        return List.of(
                Long.toString(group.letters()),
                kind.step(),
                kind.cause(),
                timeOf(group.first()),
                timeOf(group.last()),
                group.example());
    }

    private static String timeOf(long millis) {
        return Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static String shown(String text) {
        String line = Redaction.apply(text).lines().findFirst().orElse("");
        return Printable.of(line.length() > LONGEST_EXAMPLE ? line.substring(0, LONGEST_EXAMPLE) + "..." : line);
    }
}
