package dev.stagecraft.internal.kafkastreams;

import java.nio.file.Path;
import java.util.Set;

/**
 * What an operator says of one run on topics.
 *
 * @param stateDir where local files are kept
 * @param discardable the steps whose stored data may be dropped if it does not fit the plan
 * @param keepingRows the steps on tables whose edits are to hold only for rows that change from now on
 * @param acceptsGaps whether to go on where input was deleted before the pipeline read it
 */
public record RunOptions(Path stateDir, Set<String> discardable, Set<String> keepingRows, boolean acceptsGaps) {
    public static RunOptions in(Path stateDir) {
        return new RunOptions(stateDir, Set.of(), Set.of(), false);
    }
}
