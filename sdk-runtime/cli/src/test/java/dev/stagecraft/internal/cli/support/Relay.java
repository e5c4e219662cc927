package dev.stagecraft.internal.cli.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;

/** Passes connections on to a port of loopback, and can go silent as a lost network does. */
public final class Relay implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private volatile String trigger;
    private volatile boolean silent;

    public Relay(int target) throws IOException {
        inBackground(() -> {
            while (true) {
                Socket client = server.accept();
                Socket peer = new Socket(InetAddress.getLoopbackAddress(), target);
                sockets.addAll(List.of(client, peer));
                inBackground(() -> copy(client, peer));
                inBackground(() -> copy(peer, client));
            }
        });
    }

    public int port() {
        return server.getLocalPort();
    }

    /** From the next message with this word on, in UTF-8 or UTF-16, nothing passes and no connection ends. */
    public void swallowAnswersAfter(String word) {
        trigger = word;
    }

    private Object copy(Socket from, Socket to) throws IOException {
        byte[] buffer = new byte[65_536];
        for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
            if (trigger != null
                    && new String(buffer, 0, length, ISO_8859_1)
                            .replace("\0", "")
                            .contains(trigger)) {
                silent = true;
            }
            if (!silent) {
                to.getOutputStream().write(buffer, 0, length);
            }
        }
        return from;
    }

    /** It ends with the exception of a socket that is closed. */
    private static void inBackground(Callable<Object> work) {
        Thread thread = new Thread(new FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
