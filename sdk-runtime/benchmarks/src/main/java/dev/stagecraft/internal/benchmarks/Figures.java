package dev.stagecraft.internal.benchmarks;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** One figure from each of a contender's rounds, in their order. */
public record Figures(List<Double> rounds) {
    /** Student's t for 95%, by degrees of freedom from 1. Beyond these it is near enough to the last. */
    private static final double[] STUDENT = {
        12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.20, 2.18, 2.16, 2.14
    };

    public static <T> Figures of(List<T> rounds, ToDoubleFunction<T> figure) {
        return new Figures(rounds.stream().map(figure::applyAsDouble).toList());
    }

    /** The geometric one, so that the mean of ratios is the ratio of means. */
    public double mean() {
        return Math.exp(rounds.stream().mapToDouble(Math::log).average().orElseThrow());
    }

    /** Round by round, so that a slow spell of the machine cancels out. */
    public Figures over(Figures other) {
        return new Figures(IntStream.range(0, rounds.size())
                .mapToObj(i -> rounds.get(i) / other.rounds.get(i))
                .toList());
    }

    /** The factor around the mean that gives its 95% confidence interval. */
    double margin() {
        int freedom = rounds.size() - 1;
        if (freedom == 0) {
            return 1;
        }
        double centre = Math.log(mean());
        double variance = rounds.stream()
                        .mapToDouble(round -> Math.pow(Math.log(round) - centre, 2))
                        .sum()
                / freedom;
        return Math.exp(STUDENT[Math.min(freedom, STUDENT.length) - 1] * Math.sqrt(variance / rounds.size()));
    }
}
