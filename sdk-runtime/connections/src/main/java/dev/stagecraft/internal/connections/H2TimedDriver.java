package dev.stagecraft.internal.connections;

import dev.stagecraft.api.TransientException;
import java.lang.reflect.Field;
import java.net.Socket;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.h2.Driver;
import org.h2.engine.SessionRemote;
import org.h2.jdbc.JdbcConnection;
import org.h2.value.Transfer;

/** H2's driver for a server, with the network timeout that it lacks. The pool and the stages rely on one. */
public final class H2TimedDriver extends Driver {

    @Override
    public Connection connect(String url, Properties info) throws SQLException {
        return new TimedConnection(url, info);
    }

    private static final class TimedConnection extends JdbcConnection {
        private int millis;

        TimedConnection(String url, Properties info) throws SQLException {
            super(url, info, null, null, false);
        }

        @Override
        public int getNetworkTimeout() {
            return millis;
        }

        @Override
        public void setNetworkTimeout(Executor executor, int milliseconds) {
            millis = milliseconds;
            try {
                // H2 shows its sockets nowhere else.
                Field transfers = SessionRemote.class.getDeclaredField("transferList");
                transfers.setAccessible(true);
                if (getSession() instanceof SessionRemote session && transfers.get(session) instanceof List<?> open) {
                    for (Object transfer : open) {
                        Socket socket = ((Transfer) transfer).getSocket();
                        if (socket != null && !socket.isClosed()) {
                            socket.setSoTimeout(milliseconds);
                        }
                    }
                }
            } catch (ReflectiveOperationException | SocketException e) {
                throw new TransientException("cannot set the network timeout of H2: " + e, e);
            }
        }
    }
}
