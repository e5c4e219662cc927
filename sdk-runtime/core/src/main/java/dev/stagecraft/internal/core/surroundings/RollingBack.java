package dev.stagecraft.internal.core.surroundings;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Wraps a pool so that its connections ask to be read-only, and commit nothing. */
public final class RollingBack {
    private static final Set<String> IGNORED = Set.of("commit", "setAutoCommit", "setReadOnly");

    private RollingBack() {}

    public static DataSource around(DataSource pool) {
        return proxyOf(DataSource.class, (proxy, method, arguments) -> {
            Object result = call(pool, method, arguments);
            return result instanceof Connection connection ? around(connection) : result;
        });
    }

    /** The pool rolls back as the connection closes. */
    private static Connection around(Connection connection) throws SQLException {
        connection.setReadOnly(true);
        connection.setAutoCommit(false);
        return proxyOf(
                Connection.class,
                (proxy, method, arguments) ->
                        IGNORED.contains(method.getName()) ? null : call(connection, method, arguments));
    }

    private static <T> T proxyOf(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(RollingBack.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static @Nullable Object call(Object target, Method method, @Nullable Object @Nullable [] arguments)
            throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
