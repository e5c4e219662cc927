package dev.stagecraft.internal.core.runtime;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the calls to stages that take long, with where they stand. It never interrupts one. */
public final class HangWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HangWatch.class);
    private static final int LOOKS_IN_A_PERIOD = 4;
    private static final int FRAMES_SHOWN = 12;

    /** The frames from here down are the runtime's own, and say nothing about the hang. */
    private static final String OPERATORS = "dev.stagecraft.internal.core.operators";

    private final PipelineRuntime runtime;
    private final Duration period;
    private final ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "stagecraft-hang-watch");
        thread.setDaemon(true);
        return thread;
    });
    private Map<Activity.Call, Integer> looks = Map.of();

    @SuppressWarnings("FutureReturnValueIgnored") // It ends with its executor.
    public HangWatch(PipelineRuntime runtime) {
        this.runtime = runtime;
        this.period = runtime.plan().definition().settings().warnAfter();
        long interval = Math.max(1, period.toMillis() / LOOKS_IN_A_PERIOD);
        watcher.scheduleWithFixedDelay(this::look, interval, interval, TimeUnit.MILLISECONDS);
    }

    private void look() {
        Map<Activity.Call, Integer> seen = new HashMap<>();
        for (Activity activity : runtime.activities()) {
            Activity.Call call = activity.current();
            if (call != null) {
                int earlier = looks.getOrDefault(call, 0);
                seen.put(call, earlier + 1);
                if (earlier > 0 && earlier % LOOKS_IN_A_PERIOD == 0) {
                    warn(call, period.multipliedBy(earlier / LOOKS_IN_A_PERIOD));
                }
            }
        }
        looks = seen;
    }

    private static void warn(Activity.Call call, Duration time) {
        LOG.warn(
                "Step \"{}\" has been in one call for {} s, {}{}",
                call.step,
                time.toMillis() / 1000.0,
                call.subject(),
                Arrays.stream(call.thread.getStackTrace())
                        .takeWhile(frame -> !frame.getClassName().startsWith(OPERATORS))
                        .limit(FRAMES_SHOWN)
                        .map(frame -> "\n  at " + frame)
                        .collect(joining()));
    }

    @Override
    public void close() {
        watcher.shutdownNow();
    }
}
