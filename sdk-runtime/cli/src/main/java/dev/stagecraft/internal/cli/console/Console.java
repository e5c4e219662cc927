package dev.stagecraft.internal.cli.console;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;

import com.sun.net.httpserver.HttpExchange;
import dev.stagecraft.internal.cli.monitoring.Address;
import dev.stagecraft.internal.cli.monitoring.Probes;
import dev.stagecraft.internal.cli.monitoring.Reply;
import dev.stagecraft.internal.cli.monitoring.RunStatus;
import dev.stagecraft.internal.cli.monitoring.WebServer;
import dev.stagecraft.internal.core.runtime.PipelineRuntime;
import dev.stagecraft.internal.core.runtime.RunObserver;
import dev.stagecraft.internal.formats.values.Json;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Serves the page and what it asks for, and the probes too, to those who may look. */
public final class Console implements AutoCloseable {
    private static final int LONGEST_FAILURE = 20_000;

    private final Access access;
    private final RunStatus status;
    private final Probes probes;
    private final Samples samples = new Samples();
    private final OpenPages pages = new OpenPages();
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final WebServer server;
    private volatile @Nullable PipelineView view;

    public Console(Address address, Access access, RunStatus status) {
        this.access = access;
        this.status = status;
        this.probes = new Probes(status);
        this.server = new WebServer(address, this::answer);
    }

    public String url() {
        return server.url();
    }

    /** For the runtime that is to be shown. */
    public RunObserver observer() {
        return samples;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It ends with its executor.
    public void show(PipelineRuntime runtime) {
        PipelineView shown = new PipelineView(runtime, samples);
        view = shown;
        clock.scheduleWithFixedDelay(
                () -> {
                    samples.secondPassed();
                    shown.secondPassed();
                },
                1,
                1,
                TimeUnit.SECONDS);
    }

    private Reply answer(HttpExchange request) {
        if (!access.knowsHost(request.getRequestHeaders())) {
            return Reply.text(HTTP_FORBIDDEN, "the console does not go by this name; allow it with --console-host");
        }
        return PageFiles.find(request.getRequestURI().getPath()).orElseGet(() -> answerInPrivate(request));
    }

    private Reply answerInPrivate(HttpExchange request) {
        if (Access.isFromOtherSite(request.getRequestHeaders())) {
            return Reply.text(HTTP_FORBIDDEN, "only the console's own page may ask this");
        }
        if (!access.admits(request.getRequestHeaders())) {
            request.getResponseHeaders().set("WWW-Authenticate", "Bearer");
            return Reply.text(HTTP_UNAUTHORIZED, "send the token, as Authorization: Bearer TOKEN");
        }
        return request.getRequestURI().getPath().equals("/api/state")
                ? json(stateFor(PageRequest.of(request.getRequestURI())))
                : probes.answer(request);
    }

    private Map<String, Object> stateFor(PageRequest request) {
        pages.asked(request.page());
        Map<String, Long> lag = Map.of();
        if (!request.isHidden()) {
            samples.look();
            lag = status.lag();
        }
        // In this order, so that an end comes with its reason and the final counts.
        boolean ended = status.hasEnded();
        Map<String, Object> state = new HashMap<>(Map.of(
                "phase", status.phase().name().toLowerCase(Locale.ROOT),
                "failure", ValueTree.clip(status.failure(), LONGEST_FAILURE)));
        PipelineView shown = view;
        if (shown != null) {
            state.putAll(shown.identityFor(request));
            if (ended || !request.isHidden()) {
                state.putAll(shown.stateFor(request, lag, ended));
            }
        }
        if (ended) {
            pages.told(request.page());
        }
        return state;
    }

    private static Reply json(Map<String, Object> value) {
        return new Reply(HTTP_OK, "application/json", Json.write(value));
    }

    /** Gives the open pages a moment to learn how the run ended. */
    @Override
    public void close() {
        try {
            pages.awaitAllTold();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        server.close();
        clock.shutdownNow();
    }
}
