package dev.stagecraft.stages;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.stagecraft.testkit.TestKit;
import dev.stagecraft.testkit.TestKitExtension;
import java.lang.management.ManagementFactory;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(TestKitExtension.class)
class WideSpecTest {
    /** Bytes and not time, so that a busy machine changes nothing. Quadratic planning would take 16 times as many. */
    @Test
    void planningAllocatesInProportionToTheColumns(TestKit kit) {
        allocatedToPlan(kit, 500);

        assertThat(allocatedToPlan(kit, 2000)).isLessThan(6 * allocatedToPlan(kit, 500));
    }

    private static long allocatedToPlan(TestKit kit, int width) {
        IntFunction<String> name = i -> "COL_" + i;
        Function<IntFunction<String>, String> list =
                each -> IntStream.range(0, width).mapToObj(each).collect(joining(", "));
        String pipeline = """
                version: 2
                name: wide
                connections: {kafka: {bootstrap.servers: in-memory}}
                steps:
                  - {source: kafka, with: {topic: in, spec: "%s"}}
                  - {stage: select, with: {keep: [%s]}}
                  - {stage: select, with: {set: {%s}}}
                  - {stage: select, with: {rename: {%s}}}
                """.formatted(
                        list.apply(i -> name.apply(i) + ":int"),
                        list.apply(i -> "col_" + i),
                        list.apply(i -> name.apply(i) + ": col_" + i + " + 1"),
                        list.apply(i -> name.apply(i) + ": new_" + i));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        kit.pipeline(pipeline).close();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }
}
