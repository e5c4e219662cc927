package dev.stagecraft.internal.sandbox;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A schema registry for development, which speaks the part of Confluent's API that producers and consumers
 * use. It keeps schemas in memory. It requires backward compatibility of Avro, and takes any new version in Protobuf or JSON
 * Schema. It has no authentication, deletion, contexts or
 * normalisation.
 */
public final class DevelopmentRegistry implements AutoCloseable {
    private final RegistryRoutes routes = new RegistryRoutes(new Subjects());
    private @Nullable HttpServer server;
    private int port;

    private DevelopmentRegistry() {}

    /** Starts an empty registry. */
    public static DevelopmentRegistry start() {
        DevelopmentRegistry registry = new DevelopmentRegistry();
        registry.restart();
        return registry;
    }

    /** The value for {@code schema.registry.url}, with no path. */
    public synchronized URI url() {
        return URI.create("http://" + Loopback.HOST + ":" + port);
    }

    /** How many calls to register a schema under this subject have arrived, whatever their answer. */
    public int registrations(String subject) {
        return routes.registrations(subject);
    }

    /**
     * Lets it answer {@code format=serialized} for Protobuf that was registered as text.
     *
     * @param compiler gives the descriptor in base64, or throws {@link IllegalArgumentException}
     */
    public void compileProtobufWith(UnaryOperator<String> compiler) {
        routes.compileProtobufWith(compiler);
    }

    /** Stops listening. The schemas stay. */
    public synchronized void stop() {
        if (server != null) {
            server.stop(0);
            server = null;
        }
    }

    /**
     * Stops the registry if it runs, and starts it on the same port with the same schemas.
     *
     * @throws UncheckedIOException if the port was taken in the meantime
     */
    public synchronized void restart() {
        stop();
        try {
            HttpServer starting = HttpServer.create(Loopback.at(port), 0);
            starting.createContext("/", new RegistryHandler(routes));
            starting.start();
            server = starting;
            port = starting.getAddress().getPort();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot start the registry at " + url() + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        stop();
    }
}
