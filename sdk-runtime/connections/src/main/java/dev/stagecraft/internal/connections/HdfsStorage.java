package dev.stagecraft.internal.connections;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.core.storage.Drafts;
import dev.stagecraft.internal.core.storage.Storage;
import dev.stagecraft.internal.core.storage.Uris;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.security.AccessControlException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Files on HDFS. */
final class HdfsStorage implements Storage {
    private static final Logger LOG = LoggerFactory.getLogger(HdfsStorage.class);

    /** Hadoop's own defaults wait a quarter of an hour for a name node. The operator's files override these. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "ipc.client.connect.timeout", "5000",
            "ipc.client.connect.max.retries", "2",
            "ipc.client.connect.max.retries.on.timeouts", "1",
            "ipc.client.rpc-timeout.ms", "15000",
            "ipc.client.connect.max.retries.on.sasl", "1",
            "dfs.client.failover.max.attempts", "4",
            "fs.automatic.close", "false");

    /** Planning asks for one file after another, and should wait for a dead name node only once. */
    private static final Duration OUTAGE_REMEMBERED = Duration.ofSeconds(2);

    private interface Operation<T> {
        T on(FileSystem fileSystem, Path path) throws IOException;
    }

    private final Configuration configuration = new HdfsConfiguration();
    private final HdfsLogin login;
    private final Map<String, FileSystem> fileSystems = new HashMap<>();
    private final Map<String, HdfsDrafts> drafts = new ConcurrentHashMap<>();
    private final Cache<String, IOException> outages =
            Caffeine.newBuilder().expireAfterWrite(OUTAGE_REMEMBERED).build();

    HdfsStorage(Map<String, String> environment) {
        String confDir = environment.getOrDefault("HADOOP_CONF_DIR", "");
        Configuration defaults = new Configuration(false);
        DEFAULTS.forEach(defaults::set);
        configuration.addResource(defaults);
        if (!confDir.isEmpty()) {
            addSiteFiles(new File(confDir));
        }
        // Hadoop's default, which it keeps only in the jar of its servers.
        configuration.setIfUnset("dfs.namenode.kerberos.principal.pattern", "*");
        this.login = new HdfsLogin(configuration, environment);
    }

    private void addSiteFiles(File folder) {
        if (!folder.isDirectory()) {
            throw new ConfigurationException("HADOOP_CONF_DIR names " + folder + ", which is not a folder");
        }
        Stream.of("core-site.xml", "hdfs-site.xml")
                .map(name -> new File(folder, name))
                .filter(File::exists)
                .forEach(file -> configuration.addResource(new Path(file.toURI())));
        try {
            configuration.size();
        } catch (RuntimeException e) {
            throw new ConfigurationException("cannot read the site files in " + folder + ": " + e.getMessage(), e);
        }
    }

    @Override
    public InputStream open(URI file) {
        Optional<InputStream> content = unlessMissing(file, FileSystem::open);
        return content.orElseThrow(() -> find(file).isPresent()
                ? new ConfigurationException(Uris.show(file) + " is a folder, not a file")
                : Uris.missing(file, this));
    }

    @Override
    public Optional<Entry> find(URI uri) {
        return unlessMissing(uri, FileSystem::getFileStatus).map(HdfsStorage::entryOf);
    }

    @Override
    public List<Entry> children(URI folder) {
        return unlessMissing(folder, (fileSystem, path) -> List.of(fileSystem.listStatus(path)))
                .orElse(List.of())
                .stream()
                .map(HdfsStorage::entryOf)
                .toList();
    }

    @Override
    public Drafts draftsAt(URI folder) {
        return unlessMissing(
                        folder,
                        (fileSystem, path) -> drafts.computeIfAbsent(
                                authorityOf(folder),
                                unused -> new HdfsDrafts((DistributedFileSystem) fileSystem, login)))
                .orElseThrow();
    }

    private <T> Optional<T> unlessMissing(URI uri, Operation<T> operation) {
        if (uri.getQuery() != null || uri.getFragment() != null) {
            throw new ConfigurationException("in an hdfs: URI, write ? as %3F and # as %23: " + Uris.show(uri));
        }
        IOException outage = outages.getIfPresent(authorityOf(uri));
        if (outage != null) {
            throw unreachable(uri, outage);
        }
        try {
            return Optional.of(HostClassLoader.call(() -> {
                login.keepValid();
                return operation.on(fileSystemOf(uri), new Path(uri));
            }));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            String advice = e.getCause() instanceof UnknownHostException
                    ? "; for a name service, point HADOOP_CONF_DIR at the cluster's site files"
                    : "";
            throw refused(uri, Causes.firstLine(e) + advice, e);
        } catch (IOException e) {
            Optional<String> refusal = login.explain(e);
            if (refusal.isPresent() || e instanceof AccessControlException) {
                throw refused(uri, refusal.orElse(Causes.firstLine(e)), e);
            }
            outages.put(authorityOf(uri), e);
            throw unreachable(uri, e);
        }
    }

    private static ConfigurationException refused(URI uri, String reason, Exception cause) {
        return new ConfigurationException("cannot read " + Uris.show(uri) + ": " + reason, cause);
    }

    private static TransientException unreachable(URI uri, IOException cause) {
        String reason =
                Causes.include(cause, SocketTimeoutException.class) ? "no answer in time" : Causes.rootLine(cause);
        return new TransientException("cannot reach HDFS for " + Uris.show(uri) + ": " + reason, cause);
    }

    private static String authorityOf(URI uri) {
        return requireNonNullElse(uri.getAuthority(), "");
    }

    /** Our own instance, since closing the one that {@code FileSystem.get} shares would break its other users. */
    private synchronized FileSystem fileSystemOf(URI uri) throws IOException {
        String authority = authorityOf(uri);
        if (authority.isEmpty()
                && !"hdfs".equals(FileSystem.getDefaultUri(configuration).getScheme())) {
            throw new ConfigurationException(
                    uri + " names no name node; write hdfs://HOST:PORT/PATH, or set HADOOP_CONF_DIR");
        }
        FileSystem fileSystem = fileSystems.get(authority);
        if (fileSystem == null) {
            fileSystem = FileSystem.newInstance(uri, configuration);
            fileSystems.put(authority, fileSystem);
        }
        return fileSystem;
    }

    private static Entry entryOf(FileStatus status) {
        URI uri = status.getPath().toUri();
        return new Entry(
                status.isDirectory() ? URI.create(uri + "/") : uri,
                status.getPath().getName(),
                status.isDirectory());
    }

    synchronized void close() {
        drafts.values().forEach(HdfsDrafts::close);
        drafts.clear();
        for (FileSystem fileSystem : fileSystems.values()) {
            try {
                fileSystem.close();
            } catch (IOException e) {
                LOG.warn("Could not close {}: {}", fileSystem.getUri(), e.toString());
            }
        }
        fileSystems.clear();
    }
}
