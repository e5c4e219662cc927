package dev.stagecraft.internal.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** Measures contenders in turn, again and again, so that a drift of the machine meets them all alike. */
public final class Rounds {
    private static final int ROUNDS = Integer.getInteger("rounds", 5);

    /** Measures one contender once. */
    public interface Trial<T, R> {
        R run(T contender, int round) throws Exception;
    }

    private Rounds() {}

    /** The results of each contender, in their order. Each round starts with another one. */
    public static <T, R> List<List<R>> alternate(List<T> contenders, Trial<T, R> trial) throws Exception {
        List<List<R>> results =
                contenders.stream().<List<R>>map(contender -> new ArrayList<>()).toList();
        for (int round = 0; round < ROUNDS; round++) {
            for (int turn = 0; turn < contenders.size(); turn++) {
                int next = (round + turn) % contenders.size();
                results.get(next).add(trial.run(contenders.get(next), round));
            }
        }
        return results;
    }
}
