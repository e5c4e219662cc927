package dev.stagecraft.stages;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;

/** A pipeline of shuffles, windows and merges, and beside each step what it must give: plain Java over sorted rows. */
final class RandomPipeline {
    /** Every step reads and gives this. Ids are unique, and times are milliseconds. */
    record Row(long time, long id, long group, long value) {}

    /** @param id of the step that gives the result */
    record Part(String id, UnaryOperator<List<Row>> model) {}

    private static final int MOST_SHUFFLES = 4;

    final List<String> steps = new ArrayList<>();
    final List<Part> parts = new ArrayList<>();
    private final Random random;

    RandomPipeline(Random random) {
        this.random = random;
        for (int left = 1 + random.nextInt(MOST_SHUFFLES); left > 0; left--) {
            if (random.nextInt(3) == 0) {
                addWithoutShuffle();
            }
            switch (random.nextInt(left == 1 ? 2 : 3)) {
                case 0 -> addWindow();
                case 1 -> addMerge();
                default -> add("stage: deduplicate, shuffle: always, with: {by: id}", rows -> rows);
            }
        }
    }

    private void addWithoutShuffle() {
        switch (random.nextInt(4)) {
            case 0 ->
                add(
                        "stage: filter, with: {where: 'MOD(id, 4) <> 0'}",
                        rows -> rows.stream().filter(row -> row.id() % 4 != 0).toList());
            case 1 -> add("stage: pass-in-batches", rows -> rows);
            case 2 -> addTwoBranches();
            default -> add("stage: pass-undeclared", rows -> rows);
        }
    }

    /** One is held up by its batches, and they meet again. */
    private void addTwoBranches() {
        int n = parts.size();
        steps.add("{id: fork%s, stage: select}".formatted(n));
        steps.add("{id: even%s, stage: filter, with: {where: 'MOD(id, 2) = 0'}}".formatted(n));
        steps.add("{stage: filter, from: fork%s, with: {where: 'MOD(id, 2) = 1'}}".formatted(n));
        steps.add("{id: odd%s, stage: pass-in-batches}".formatted(n));
        add("stage: select, from: [even%1$s, odd%1$s]".formatted(n), rows -> rows);
    }

    private void addWindow() {
        long length = 1000L * (1 + random.nextInt(20));
        steps.add(
                "{id: w%s, stage: aggregate, shuffle: always, with: {by: {g: g}, window: %sms, grace: %ss, aggregates: {id: min(id), v: sum(v)}}}"
                        .formatted(parts.size(), length, random.nextInt(3) * random.nextInt(8)));
        add(
                "stage: select, with: {keep: [], set: {id: id, g: 'MOD(id + v, 3)', v: v}}",
                rows -> rows.stream()
                        .collect(groupingBy(row -> List.of(row.group(), Math.floorDiv(row.time(), length))))
                        .values()
                        .stream()
                        .map(window -> regrouped(
                                (Math.floorDiv(window.get(0).time(), length) + 1) * length - 1,
                                window,
                                window.stream().mapToLong(Row::value).sum()))
                        .toList());
    }

    private void addMerge() {
        long gap = 1000L * (1 + random.nextInt(10));
        long maxWait = 1000L * (3 + random.nextInt(40));
        steps.add(
                "{id: m%s, stage: continuous-merge-into-array, shuffle: always, with: {mode: window, keys: g, into: ids, value: id, orderBy: id, gap: %sms, maxWait: %sms}}"
                        .formatted(parts.size(), gap, maxWait));
        add(
                "stage: select, with: {keep: [], set: {id: 'ids[0]', g: 'MOD(ids[0] + CARDINALITY(ids), 3)', v: 'CAST(CARDINALITY(ids) AS long)'}}",
                rows -> rows.stream().collect(groupingBy(Row::group)).values().stream()
                        .flatMap(own -> sessions(own, gap, maxWait).stream())
                        .map(session ->
                                regrouped(session.get(session.size() - 1).time(), session, session.size()))
                        .toList());
    }

    private static List<List<Row>> sessions(List<Row> rows, long gap, long maxWait) {
        List<List<Row>> sessions = new ArrayList<>();
        List<Row> open = List.of();
        for (Row row : rows.stream().sorted(Comparator.comparingLong(Row::time)).toList()) {
            if (open.isEmpty()
                    || row.time() >= open.get(open.size() - 1).time() + gap
                    || row.time() >= open.get(0).time() + maxWait) {
                open = new ArrayList<>();
                sessions.add(open);
            }
            open.add(row);
        }
        return sessions;
    }

    private static Row regrouped(long time, List<Row> rows, long value) {
        long id = rows.stream().mapToLong(Row::id).min().orElseThrow();
        return new Row(time, id, (id + value) % 3, value);
    }

    private void add(String step, UnaryOperator<List<Row>> model) {
        String id = "s" + parts.size();
        steps.add("{id: " + id + ", " + step + "}");
        parts.add(new Part(id, model));
    }
}
