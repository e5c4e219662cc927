package dev.stagecraft.internal.cli.monitoring;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import com.sun.net.httpserver.HttpExchange;
import dev.stagecraft.internal.core.runtime.RunPhase;
import java.util.Locale;

/** Answers Prometheus and a supervisor. Nothing here comes from an event, so not even a failure's message. */
public final class Probes {
    private final RunStatus status;
    private final Meters meters;

    public Probes(RunStatus status) {
        this.status = status;
        this.meters = new Meters(status);
    }

    public Reply answer(HttpExchange request) {
        RunPhase phase = status.phase();
        return switch (request.getRequestURI().getPath()) {
            case "/metrics" -> new Reply(HTTP_OK, "text/plain; version=0.0.4", meters.scrape());
            case "/health/live" -> verdict(phase != RunPhase.FAILED, phase);
            case "/health/ready" -> verdict(phase == RunPhase.RUNNING, phase);
            default -> Reply.text(HTTP_NOT_FOUND, "not found; try /metrics, /health/live or /health/ready");
        };
    }

    private static Reply verdict(boolean well, RunPhase phase) {
        return Reply.text(well ? HTTP_OK : HTTP_UNAVAILABLE, phase.name().toLowerCase(Locale.ROOT));
    }
}
