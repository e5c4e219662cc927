package dev.stagecraft.internal.cli.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntSupplier;
import org.slf4j.LoggerFactory;

/** Lets a command finish its work after SIGTERM or Ctrl-C, and exit with its own status. */
public final class Termination {
    /** From a signal until the process ends, whatever it is doing. */
    public static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();
    private static final List<Runnable> STOPS = new ArrayList<>();
    private static boolean signalled;

    private Termination() {}

    public static void exitAfter(IntSupplier command) {
        int status = ExitStatus.BAD_DATA_OR_BUG;
        try {
            status = command.getAsInt();
        } catch (Error e) {
            // Client threads would keep the process alive after this one has died.
            ExitStatus.report(e, true, new PrintWriter(System.err, true, UTF_8));
        } finally {
            System.out.flush();
            System.err.flush();
            STATUS.complete(status);
            System.exit(status);
        }
    }

    /** From now on a signal calls {@code stop}, as one that came earlier does, and the process ends when the command does. */
    public static synchronized void onSignal(Runnable stop) {
        if (signalled) {
            stop.run();
        } else if (STOPS.isEmpty()) {
            Runtime.getRuntime().addShutdownHook(new Thread(Termination::stopAndWait, "stagecraft-stop"));
        }
        STOPS.add(stop);
    }

    private static synchronized void stopAll() {
        signalled = true;
        STOPS.forEach(Runnable::run);
    }

    private static void stopAndWait() {
        if (STATUS.isDone()) {
            return;
        }
        stopAll();
        int status;
        try {
            status = STATUS.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            LoggerFactory.getLogger(Termination.class)
                    .error("Still busy {} s after the signal; ending now", PATIENCE.toSeconds());
            status = ExitStatus.OUTAGE;
        }
        // The only way to choose the status once a shutdown has begun.
        Runtime.getRuntime().halt(status);
    }
}
