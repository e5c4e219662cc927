package com.example.enrich;

import static java.util.Objects.requireNonNull;

import dev.stagecraft.api.AttrSpec;
import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.BatchEventProcessor;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Converter;
import dev.stagecraft.api.DataType;
import dev.stagecraft.api.Default;
import dev.stagecraft.api.Event;
import dev.stagecraft.api.EventBuilder;
import dev.stagecraft.api.EventSpec;
import dev.stagecraft.api.Expression;
import dev.stagecraft.api.PendingEvent;
import dev.stagecraft.api.PlanContext;
import dev.stagecraft.api.ProcessorContext;
import dev.stagecraft.api.Stage;
import dev.stagecraft.api.Struct;
import dev.stagecraft.api.TransientException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Sends a GET for each event, all of a batch at once, and adds fields of the JSON object that comes back. */
@Stage(name = "http-enrich", description = "Adds fields from an HTTP service.", options = HttpEnrich.Options.class)
public final class HttpEnrich implements BatchEventProcessor {
    /**
     * @param url with {@code {name}} for each parameter, in its path or query
     * @param parameters the expression of each name
     * @param fields the fields of the answer to add; they are null where the service answers 404
     * @param concurrency how many calls are made at once
     * @param maxWait how long an event waits for others to be called with
     * @param timeout how long a call may take, its body included
     */
    public record Options(
            String url,
            @Default("{}") Map<String, Expression> parameters,
            EventSpec fields,
            @Default("16") int concurrency,
            @Default("100ms") Duration maxWait,
            @Default("5s") Duration timeout) {
        public Options {
            Set<String> names = new UrlTemplate(url).names();
            if (!names.equals(parameters.keySet())) {
                throw new IllegalArgumentException(
                        "the url has the names " + names + ", but the parameters are " + parameters.keySet());
            }
            if (timeout.toMillis() < 1) {
                throw new IllegalArgumentException("timeout must be at least 1ms");
            }
        }
    }

    private record Call(PendingEvent event, CompletableFuture<HttpResponse<String>> response) {}

    private Options options;
    private UrlTemplate url;
    private HttpClient client;
    private Converter toText;
    private Converter toFields;

    @Override
    public void plan(PlanContext plan) {
        plan.keepsTime();
        Options given = plan.options(Options.class);
        plan.batches(given.concurrency(), given.maxWait());
        plan.output(EventSpec.upstreamAnd(given.fields().getAttrs().stream()
                .map(field -> AttrSpec.of(field.getName(), field.getType().withNullable(true)))
                .toList()));
    }

    @Override
    public void init(ProcessorContext context, Map<String, String> config) throws Exception {
        options = context.options(Options.class);
        url = new UrlTemplate(options.url());
        client = context.shared(HttpClient.class, HttpClient::newHttpClient);
        toText = context.converter(DataType.STRING);
        toFields = context.converter(DataType.struct(options.fields()).withNullable(false));
    }

    @Override
    public void processBatch(List<PendingEvent> batch) throws InterruptedException {
        List<Call> calls = new ArrayList<>();
        try {
            batch.forEach(event -> start(event).ifPresent(calls::add));
            long deadline = System.nanoTime() + options.timeout().toNanos();
            TransientException outage = null;
            for (Call call : calls) {
                try {
                    call.event().answer(enriched(call.event(), await(call, deadline)));
                } catch (BadValueException e) {
                    call.event().reject(String.valueOf(e.getMessage()));
                } catch (TransientException e) {
                    // The other answers still count: the host comes back with only the open events.
                    outage = e;
                }
            }
            if (outage != null) {
                throw outage;
            }
        } finally {
            calls.forEach(call -> call.response().cancel(true));
        }
    }

    private Optional<Call> start(PendingEvent pending) {
        try {
            HttpRequest request = HttpRequest.newBuilder(url.expand(name -> parameter(name, pending.getEvent())))
                    .header("Accept", "application/json")
                    .build();
            return Optional.of(new Call(pending, client.sendAsync(request, HttpResponse.BodyHandlers.ofString())));
        } catch (BadValueException e) {
            pending.reject(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private String parameter(String name, Event event) {
        Expression expression = requireNonNull(options.parameters().get(name));
        if (!expression.readsAbsent(event) && toText.convert(expression.evaluate(event)) instanceof String text) {
            return text;
        }
        throw new BadValueException("the parameter \"" + name + "\" is null, or was not captured");
    }

    private HttpResponse<String> await(Call call, long deadline) throws InterruptedException {
        try {
            return call.response().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new TransientException(
                    "the service took more than " + options.timeout().toMillis() + " ms", e);
        } catch (ExecutionException e) {
            throw new TransientException("cannot reach the service: " + e.getCause(), e);
        }
    }

    /** No message has the URL, whose query may hold a secret. */
    private Event enriched(PendingEvent pending, HttpResponse<String> response) {
        int status = response.statusCode();
        String answer = "the service answered " + status;
        if (status == 408 || status == 429 || status >= 500) {
            throw new TransientException(answer);
        }
        if (status == 401 || status == 403 || (status != 200 && status < 400)) {
            throw new ConfigurationException(answer + "; check the url");
        }
        if (status != 200 && status != 404) {
            throw new BadValueException(answer);
        }
        EventBuilder event = pending.newEvent();
        if (status == 200) {
            Struct fields = (Struct) requireNonNull(toFields.convert(response.body()));
            options.fields().getAttrs().forEach(field -> event.set(field.getName(), fields.get(field.getName())));
        }
        return event.build();
    }
}
