package dev.stagecraft.internal.formats.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.stagecraft.internal.formats.values.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** Gives set answers on loopback under the base path /base, and records the requests. */
final class FakeRegistry implements AutoCloseable {
    record Request(String line, Headers headers, String body) {}

    private record Answer(int status, String body) {}

    final List<Request> requests = new CopyOnWriteArrayList<>();

    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final HttpServer server;
    private volatile boolean stalling;

    FakeRegistry() {
        this(null);
    }

    /** With a context it speaks HTTPS, and wants the client's certificate. */
    FakeRegistry(SSLContext tls) {
        try {
            InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
            server = tls == null ? HttpServer.create(address, 0) : secure(address, tls);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/base", this::handle);
        server.start();
    }

    String url() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort() + "/base";
    }

    /** The call is a method and a path, such as {@code GET /schemas/ids/1}, for any query or with one. */
    void answer(String call, int status, Object body) {
        answers.put(call, new Answer(status, body instanceof String text ? text : Json.write(body)));
    }

    /** From now on answers stop after their headers. */
    void stall() {
        stalling = true;
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        String line = exchange.getRequestMethod() + " "
                + exchange.getRequestURI().toString().substring("/base".length());
        requests.add(new Request(
                line,
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
        Answer answer = answers.getOrDefault(
                line, answers.getOrDefault(line.replaceFirst("\\?.*", ""), new Answer(404, "{\"error_code\":40401}")));
        byte[] body = answer.body().getBytes(UTF_8);
        exchange.sendResponseHeaders(answer.status(), body.length);
        exchange.getResponseBody().flush();
        if (!stalling) {
            exchange.getResponseBody().write(body);
            exchange.close();
        }
    }

    private static HttpsServer secure(InetSocketAddress address, SSLContext tls) throws IOException {
        HttpsServer server = HttpsServer.create(address, 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters wanted = tls.getDefaultSSLParameters();
                wanted.setNeedClientAuth(true);
                parameters.setSSLParameters(wanted);
            }
        });
        return server;
    }

    RegistryClient client(String... settings) {
        Map<String, String> properties =
                new HashMap<>(Map.of("schema.registry.url", url() + "/", "retries.wait.ms", "0"));
        for (String setting : settings) {
            properties.put(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
        return new RegistryClient(properties);
    }
}
