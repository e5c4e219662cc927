package dev.stagecraft.internal.connections;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariDataSource;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.Secret;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.api.internal.checks.SqlBlame;
import dev.stagecraft.internal.core.surroundings.DatabaseConnection;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ServiceLoader;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A connection pool whose failures say whether the database is down or we are set up wrongly, without the URL's secrets. */
final class DatabasePool extends HikariDataSource {
    /** The first connection also loads the driver, and may open an embedded database. */
    private static final Duration TIME_TO_START = Duration.ofSeconds(10);

    static {
        // DriverManager looks only once, and in another engine not through our class loader. A driver registers as it
        // loads.
        ServiceLoader.load(Driver.class, DatabasePool.class.getClassLoader()).forEach(driver -> {});
    }

    private final DatabaseConnection database;
    private final Duration firstTimeout;
    private final AtomicReference<@Nullable FutureTask<?>> starting = new AtomicReference<>();

    DatabasePool(DatabaseConnection database) {
        this.database = database;
        this.firstTimeout = database.connectTimeout().plus(TIME_TO_START);
        try {
            DriverManager.getDriver(database.url().reveal());
        } catch (SQLException e) {
            throw new ConfigurationException("no JDBC driver takes " + database
                    + "; H2 and PostgreSQL are built in, and another driver's jar goes in STAGECRAFT_CLASSPATH");
        }
        Secret password = database.password();
        setJdbcUrl(database.url().reveal());
        if (database.url().reveal().matches("(?s)jdbc:h2:(tcp|ssl):.*")) {
            setDriverClassName(H2TimedDriver.class.getName());
        }
        setUsername(database.user());
        setPassword(password == null ? null : password.reveal());
        setMaximumPoolSize(database.poolSize());
        setMinimumIdle(1);
        setConnectionTimeout(database.connectTimeout().toMillis());
        if (database.url().reveal().startsWith("jdbc:postgresql:")) {
            // This driver ignores the pool's login timeout, and one silent login would block all later ones.
            addDataSourceProperty("loginTimeout", Long.toString(firstTimeout.toSeconds()));
        }
    }

    @Override
    public Connection getConnection() {
        if (!isRunning()) {
            awaitStart();
        }
        return borrow();
    }

    /** The pool's timeout does not cover its first connection, which a server that never answers would hold for ever. */
    private void awaitStart() {
        FutureTask<Boolean> fresh = new FutureTask<>(() -> {
            borrow().close();
            return true;
        });
        FutureTask<?> start =
                requireNonNull(starting.updateAndGet(last -> last == null || last.isDone() ? fresh : last));
        if (start.equals(fresh)) {
            Thread thread = new Thread(fresh, "stagecraft-database-start");
            thread.setDaemon(true);
            thread.start();
        }
        try {
            start.get(firstTimeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure
                    ? failure
                    : unreachable(String.valueOf(e.getCause()));
        } catch (TimeoutException e) {
            throw unreachable("no answer within " + firstTimeout.toSeconds() + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unreachable("interrupted");
        }
    }

    private TransientException unreachable(String reason) {
        return new TransientException("cannot reach the database " + database + ": " + reason);
    }

    private Connection borrow() {
        try {
            return HostClassLoader.call(super::getConnection);
        } catch (SQLException e) {
            // A pool that times out keeps the driver's own reason beside its message.
            SQLException reason = requireNonNullElse(e.getNextException(), e);
            String message =
                    String.valueOf(reason.getMessage()).replace(database.url().reveal(), database.toString());
            if (SqlBlame.of(reason) == SqlBlame.OUTAGE) {
                throw unreachable(message);
            }
            throw new ConfigurationException("the database " + database + " refused the connection: " + message);
        }
    }
}
