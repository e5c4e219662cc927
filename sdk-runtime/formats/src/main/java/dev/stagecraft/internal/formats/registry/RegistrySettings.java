package dev.stagecraft.internal.formats.registry;

import static java.util.Objects.requireNonNullElse;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.internal.formats.avro.SubjectStrategy;
import dev.stagecraft.internal.formats.values.Mismatch;
import dev.stagecraft.internal.formats.values.Numbers;
import dev.stagecraft.internal.formats.values.Texts;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A registry's address and options, read from Confluent's property names. Other properties are not ours to judge. */
final class RegistrySettings {
    /** One address, without credentials, and the headers to send there. */
    record Endpoint(String url, Map<String, String> headers) {
        @Override
        public String toString() {
            return url;
        }
    }

    static final String CLUSTER_ID = "subject.name.strategy.kafka.cluster.id";
    static final String FALLBACK = "subject.name.strategy.fallback.type";

    private static final String PREFIX = "schema.registry.";
    private static final String HEADER_PREFIX = "request.header.";
    private static final Pattern ADDRESS = Pattern.compile("(?i)(https?://)(?:(.*)@)?([^@?#]+?)/*");

    /** Settings that would change what is read or written, or how we connect, with the values that change nothing. */
    private static final Map<String, String> UNSUPPORTED = Map.ofEntries(
            Map.entry("use\\.schema\\.guid|use\\.latest\\.with\\.metadata", ""),
            Map.entry("context\\.name\\.strategy", "(.*\\.)?NullContextNameStrategy"),
            Map.entry("(key|value)\\.schema\\.id\\.serializer", "(.*\\.)?(Prefix|Header)SchemaIdSerializer"),
            Map.entry("avro\\.remove\\.java\\.properties|avro\\.fail\\.on\\.trailing\\.data", "false"),
            Map.entry("basic\\.auth\\.credentials\\.source", "URL|USER_INFO"),
            Map.entry("bearer\\.auth\\.credentials\\.source", "STATIC_TOKEN|OAUTHBEARER"),
            Map.entry("bearer\\.auth\\.custom\\..*", ""),
            Map.entry("proxy\\.host|rule\\.executors", ""));

    final List<Endpoint> endpoints;
    final boolean autoRegister;
    final boolean normalize;
    final boolean useLatest;
    /** Negative for none. */
    final int schemaId;

    final SubjectStrategy keyStrategy;
    final SubjectStrategy valueStrategy;
    /** For a topic that has no association; null for none. */
    final @Nullable SubjectStrategy fallbackStrategy;

    /** The Kafka cluster whose associations count, or a hyphen for any. */
    final String clusterId;

    final SSLContext tls;
    final @Nullable AccessTokens tokens;
    final int retries;
    final Duration retryWait;

    /** How long one call may take, over all its attempts. */
    final Duration patience;

    private final Map<String, String> properties;

    RegistrySettings(Map<String, String> properties) {
        this.properties = properties;
        refuseUnsupported();
        String urls = properties.getOrDefault(PREFIX + "url", "");
        this.endpoints = Arrays.stream(urls.split(",", -1))
                .filter(url -> !url.isBlank())
                .map(url -> endpoint(url.strip()))
                .toList();
        if (endpoints.isEmpty()) {
            throw new ConfigurationException("Avro needs a schema registry; set schema.registry.url in the connection");
        }
        this.autoRegister = flag("auto.register.schemas", true);
        this.normalize = flag("normalize.schemas", false);
        this.useLatest = flag("use.latest.version", false);
        this.schemaId = number("use.schema.id", -1, -1);
        this.keyStrategy = strategy("key.subject.name.strategy");
        this.valueStrategy = strategy("value.subject.name.strategy");
        this.fallbackStrategy = fallbackStrategy();
        this.clusterId = text(CLUSTER_ID).isEmpty() ? "-" : text(CLUSTER_ID);
        this.tls = new RegistryTls(properties).context();
        this.tokens = usesOauth()
                ? new AccessTokens(
                        required(AccessTokens.ISSUER),
                        required("bearer.auth.client.id"),
                        required("bearer.auth.client.secret"),
                        text("bearer.auth.scope"),
                        Duration.ofSeconds(number("bearer.auth.cache.expiry.buffer.seconds", 300, 0)))
                : null;
        this.retries = number("max.retries", 2, 0);
        this.retryWait = Duration.ofMillis(number("retries.wait.ms", 250, 0));
        this.patience = Duration.ofMillis(number("http.read.timeout.ms", 10_000, 1));
    }

    boolean namesSchemaInHeader(String role) {
        return text(role + ".schema.id.serializer").matches("(?i).*HeaderSchemaIdSerializer");
    }

    private SubjectStrategy strategy(String name) {
        return text(name).isEmpty() ? SubjectStrategy.TOPIC : SubjectStrategy.named(name, text(name));
    }

    private @Nullable SubjectStrategy fallbackStrategy() {
        return switch (text(FALLBACK).toUpperCase(Locale.ROOT)) {
            case "", "TOPIC" -> SubjectStrategy.TOPIC;
            case "RECORD" -> SubjectStrategy.RECORD;
            case "TOPIC_RECORD" -> SubjectStrategy.TOPIC_RECORD;
            case "NONE" -> null;
            default ->
                throw new ConfigurationException(
                        FALLBACK + ": expected TOPIC, RECORD, TOPIC_RECORD or NONE, found " + text(FALLBACK));
        };
    }

    private boolean usesOauth() {
        return text("bearer.auth.credentials.source").equalsIgnoreCase("OAUTHBEARER");
    }

    private String required(String name) {
        if (text(name).isEmpty()) {
            throw new ConfigurationException("bearer.auth.credentials.source=OAUTHBEARER needs " + name);
        }
        return text(name);
    }

    private void refuseUnsupported() {
        List<String> refused = properties.entrySet().stream()
                .filter(property ->
                        isUnsupported(property.getKey(), property.getValue().strip()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        if (!refused.isEmpty()) {
            throw new ConfigurationException("these schema registry settings are not supported with the values given: "
                    + String.join(", ", refused));
        }
    }

    private static boolean isUnsupported(String key, String value) {
        String name = key.startsWith(PREFIX) ? key.substring(PREFIX.length()) : key;
        return !value.isEmpty()
                && ((key.startsWith(RegistryTls.PREFIX)
                                && !RegistryTls.honours(key.substring(RegistryTls.PREFIX.length()), value))
                        || UNSUPPORTED.entrySet().stream()
                                .anyMatch(rule ->
                                        name.matches(rule.getKey()) && !value.matches("(?i)" + rule.getValue())));
    }

    private Endpoint endpoint(String address) {
        Matcher parts = ADDRESS.matcher(address);
        String url = parts.matches() ? parts.group(1) + parts.group(3) : "";
        HttpRequest.Builder probe;
        try {
            probe = HttpRequest.newBuilder(URI.create(url));
        } catch (IllegalArgumentException e) {
            // Neither the text nor the cause is shown: a malformed URL may hold a password anywhere.
            throw new ConfigurationException(
                    "schema.registry.url must be URLs such as https://registry:8081, separated by commas");
        }
        Map<String, String> headers = headers(requireNonNullElse(parts.group(2), ""));
        headers.forEach((name, value) -> {
            try {
                probe.header(name, value);
            } catch (IllegalArgumentException e) {
                throw new ConfigurationException(
                        "the schema registry's header " + name + " cannot be sent as it is set");
            }
        });
        return new Endpoint(url, headers);
    }

    private Map<String, String> headers(String userInfoInUrl) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.put("Authorization", authorization(userInfoInUrl));
        headers.put("target-sr-cluster", text("bearer.auth.logical.cluster"));
        headers.put("Confluent-Identity-Pool-Id", text("bearer.auth.identity.pool.id"));
        properties.forEach((key, value) -> {
            if (key.startsWith(HEADER_PREFIX) || key.startsWith(PREFIX + HEADER_PREFIX)) {
                headers.put(key.substring(key.indexOf(HEADER_PREFIX) + HEADER_PREFIX.length()), value.strip());
            }
        });
        headers.values().removeIf(String::isEmpty);
        return headers;
    }

    private String authorization(String userInfoInUrl) {
        String source = text("basic.auth.credentials.source").toUpperCase(Locale.ROOT);
        String userInfo =
                source.equals("USER_INFO") || userInfoInUrl.isEmpty() ? text("basic.auth.user.info") : userInfoInUrl;
        String token = text("bearer.auth.token");
        if (source.equals("USER_INFO") && userInfo.isEmpty()) {
            throw new ConfigurationException("basic.auth.credentials.source=USER_INFO needs basic.auth.user.info");
        }
        if (!usesOauth()
                && token.isEmpty()
                && !text("bearer.auth.client.secret").isEmpty()) {
            throw new ConfigurationException(
                    "bearer.auth.client.secret needs bearer.auth.credentials.source=OAUTHBEARER");
        }
        if (!text("bearer.auth.credentials.source").isEmpty() && !usesOauth() && token.isEmpty()) {
            throw new ConfigurationException("bearer.auth.credentials.source=STATIC_TOKEN needs bearer.auth.token");
        }
        if (userInfo.isEmpty()) {
            return token.isEmpty() ? "" : "Bearer " + token;
        }
        if (!token.isEmpty() || usesOauth()) {
            throw new ConfigurationException("the schema registry has both basic and bearer credentials; keep one");
        }
        return AccessTokens.basic(userInfo);
    }

    private String text(String name) {
        return properties
                .getOrDefault(PREFIX + name, properties.getOrDefault(name, ""))
                .strip();
    }

    private boolean flag(String name, boolean otherwise) {
        try {
            return text(name).isEmpty() ? otherwise : Texts.toBoolean(text(name));
        } catch (BadValueException e) {
            throw new ConfigurationException(name + ": " + e.getProblem());
        }
    }

    private int number(String name, int otherwise, int least) {
        try {
            int number = text(name).isEmpty() ? otherwise : Numbers.toInt(text(name));
            if (number < least) {
                throw Mismatch.of("at least " + least, number);
            }
            return number;
        } catch (BadValueException e) {
            throw new ConfigurationException(name + ": " + e.getProblem());
        }
    }
}
