package dev.stagecraft.internal.cli.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** One line on a terminal that says how far some work has come. It makes way for all other output, and leaves no trace. */
public final class ProgressLine implements AutoCloseable {
    /** Set by the start script, since Java cannot tell whether standard error is a terminal. */
    private static final String TERMINALS = "stagecraft.terminals";

    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final String ERASE = "\r\u001b[K";
    /** A line that wraps could not be erased. */
    private static final String WITHOUT_WRAPPING = "\u001b[?7l%s\u001b[?7h";

    private final LongSupplier records;
    private final Supplier<String> remark;
    private final boolean shown;
    private final PrintStream err = System.err;
    private final PrintStream out = System.out;
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final long startedAt = System.nanoTime();
    private long lastCount;
    private long lastAt = startedAt;
    private boolean drawn;
    private boolean otherLineIsOpen;
    private boolean closed;

    /**
     * Shows nothing unless standard error is a terminal, and the log is for people.
     *
     * @param records how many have been read; asked on another thread
     * @param remark what to say after the figures, or nothing; likewise
     */
    @SuppressWarnings("FutureReturnValueIgnored") // It ends with its executor.
    public ProgressLine(boolean wanted, LongSupplier records, Supplier<String> remark) {
        this.records = records;
        this.remark = remark;
        this.shown = wanted && isTerminal("err") && !Logging.isJson();
        if (shown) {
            System.setErr(makingWay(err));
            System.setOut(isTerminal("out") ? makingWay(out) : out);
            clock.scheduleWithFixedDelay(this::update, INTERVAL.toMillis(), INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** @param stream {@code out} or {@code err} */
    public static boolean isTerminal(String stream) {
        return System.getProperty(TERMINALS, "").contains(stream);
    }

    private void update() {
        String more = remark.get();
        long count = records.getAsLong();
        long now = System.nanoTime();
        Duration elapsed = Duration.ofNanos(now - startedAt);
        draw(String.format(
                Locale.ROOT,
                "%d:%02d  %,d read, %,.0f a second%s",
                elapsed.toMinutes(),
                elapsed.toSecondsPart(),
                count,
                Math.max(0, count - lastCount) * (double) TimeUnit.SECONDS.toNanos(1) / (now - lastAt),
                more.isEmpty() ? "" : ", " + more));
        lastCount = count;
        lastAt = now;
    }

    private synchronized void draw(String text) {
        if (!closed && !otherLineIsOpen) {
            err.print(ERASE + WITHOUT_WRAPPING.formatted(text));
            err.flush();
            drawn = true;
        }
    }

    private void erase() {
        if (drawn) {
            err.print(ERASE);
            err.flush();
            drawn = false;
        }
    }

    private PrintStream makingWay(PrintStream target) {
        OutputStream stream = new OutputStream() {
            @Override
            public void write(int single) {
                write(new byte[] {(byte) single}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                if (length > 0) {
                    synchronized (ProgressLine.this) {
                        erase();
                        target.write(bytes, offset, length);
                        otherLineIsOpen = bytes[offset + length - 1] != '\n';
                    }
                }
            }

            @Override
            public void flush() {
                target.flush();
            }
        };
        return new PrintStream(stream, false, UTF_8);
    }

    @Override
    public synchronized void close() {
        closed = true;
        clock.shutdownNow();
        if (shown) {
            erase();
            System.setErr(err);
            System.setOut(out);
        }
    }
}
