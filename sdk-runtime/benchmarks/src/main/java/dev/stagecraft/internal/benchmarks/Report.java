package dev.stagecraft.internal.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.IntStream;

/** The tables of docs/performance.md. */
public final class Report {
    private Report() {}

    static void heading() {
        System.out.println("| Work | Beside | Ours | Theirs | Ratio | Goal |\n|---|---|---|---|---|---|");
    }

    /** For times of which ours should be the shorter by a factor. It gives that factor. */
    public static Figures faster(
            String work, String peer, List<Cost> ours, List<Cost> theirs, String unit, double goal) {
        if (theirs.isEmpty()) {
            row(work, peer, describe(ours, unit), "not run", "", "");
            return new Figures(List.of());
        }
        Figures speed = Figures.of(theirs, Cost::time).over(Figures.of(ours, Cost::time));
        row(
                work,
                peer,
                describe(ours, unit),
                describe(theirs, unit),
                describeRatio(speed, "speed"),
                rounded(goal) + "x" + verdict(speed.mean() >= goal));
        return speed;
    }

    /** For the geometric mean of several results of {@link #faster}. */
    public static void fasterOnAverage(String work, String peer, List<Figures> speeds, double goal) {
        if (speeds.get(0).rounds().isEmpty()) {
            return;
        }
        Figures speed = new Figures(IntStream.range(0, speeds.get(0).rounds().size())
                .mapToObj(round ->
                        Figures.of(speeds, each -> each.rounds().get(round)).mean())
                .toList());
        row(work, peer, "", "", describeRatio(speed, "speed"), rounded(goal) + "x" + verdict(speed.mean() >= goal));
    }

    /** For times of which ours may be the longer by a factor. */
    public static void within(String work, String peer, List<Cost> ours, List<Cost> theirs, String unit, double goal) {
        Figures time = Figures.of(ours, Cost::time).over(Figures.of(theirs, Cost::time));
        row(
                work,
                peer,
                describe(ours, unit),
                describe(theirs, unit),
                describeRatio(time, unit.equals("MB") ? "memory" : "time"),
                "at most " + rounded(goal) + "x" + verdict(time.mean() <= goal));
    }

    private static String describe(List<Cost> rounds, String unit) {
        double cpu = rounds.stream().mapToDouble(Cost::cpu).average().orElseThrow();
        double broker = rounds.stream().mapToDouble(Cost::brokerCpu).average().orElseThrow();
        double bytes = rounds.stream().mapToDouble(Cost::bytes).average().orElseThrow();
        return rounded(Figures.of(rounds, Cost::time).mean()) + " " + unit
                + (cpu == 0 ? "" : ", CPU " + rounded(cpu) + " + " + rounded(broker))
                + (bytes == 0 ? "" : ", " + rounded(bytes / 1000) + " kB");
    }

    private static String describeRatio(Figures ratio, String of) {
        return "%sx the %s (%s to %s)"
                .formatted(
                        rounded(ratio.mean()),
                        of,
                        rounded(ratio.mean() / ratio.margin()),
                        rounded(ratio.mean() * ratio.margin()));
    }

    private static String rounded(double number) {
        return BigDecimal.valueOf(number)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }

    private static String verdict(boolean met) {
        return met ? "" : ", **missed**";
    }

    private static void row(String... cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }
}
