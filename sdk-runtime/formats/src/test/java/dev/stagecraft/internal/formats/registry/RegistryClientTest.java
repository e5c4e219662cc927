package dev.stagecraft.internal.formats.registry;

import static dev.stagecraft.internal.formats.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.TransientException;
import dev.stagecraft.internal.formats.avro.AvroSchemas;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryClientTest {
    private static final Schema INT = Schema.create(Schema.Type.INT);

    private final FakeRegistry server = new FakeRegistry();

    @AfterEach
    void stop() {
        server.close();
    }

    private RegistryClient client(String... settings) {
        return server.client(settings);
    }

    @Test
    void concurrentCallersRegisterOnce() {
        server.answer("POST /subjects/a%2Fb%20c/versions", 200, Map.of("id", 7, "later", Map.of()));
        RegistryClient client = client();

        List<CompletableFuture<Integer>> calls = IntStream.range(0, 16)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> client.register("a/b c", INT), task -> new Thread(task).start()))
                .toList();

        assertThat(calls).map(CompletableFuture::join).containsOnly(7);
        assertThat(server.requests).singleElement().satisfies(request -> {
            assertThat(request.body()).isEqualTo("{\"schema\":\"\\\"int\\\"\"}");
            assertThat(request.headers().getFirst("Content-Type")).isEqualTo("application/vnd.schemaregistry.v1+json");
        });
    }

    @Test
    void referencesAreFetchedOnceEachAndTheSchemaIsNotRegisteredAgain() {
        Map<String, Object> money = Map.of("name", "x.Money", "subject", "money", "version", 1);
        Map<String, Object> line = Map.of("name", "x.Line", "subject", "line", "version", -1);
        server.answer(
                "GET /subjects/money/versions/1",
                200,
                Map.of("schema", json("{'type':'fixed','name':'x.Money','size':2}")));
        server.answer(
                "GET /subjects/line/versions/latest",
                200,
                Map.of(
                        "references", List.of(money),
                        "schema",
                                json(
                                        "{'type':'record','name':'x.Line','fields':[{'name':'price','type':'x.Money'}]}")));
        server.answer(
                "GET /subjects/order/versions/latest",
                200,
                Map.of(
                        "id", 3,
                        "references", List.of(line, money),
                        "schema",
                                json(
                                        "{'type':'record','name':'Order','fields':[{'name':'a-line','type':'x.Line','default':1},"
                                                + "{'name':'sum','type':'x.Money'}]}")));
        RegistryClient client = client();

        Schema order = client.latest("order").orElseThrow().schema();

        assertThat(AvroSchemas.typeOf(order).toString()).contains("`a-line`:struct<price:bytes");
        assertThat(client.byId(3, "order")).isSameAs(order);
        assertThat(client.register("order", order)).isEqualTo(3);
        assertThat(server.requests).hasSize(3);
    }

    @Test
    void unknownIdIsABadRecordAndIsAskedForAgain() {
        RegistryClient client = client();

        assertThatThrownBy(() -> client.byId(1, "s"))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining("schema id 1");
        server.answer("GET /schemas/ids/1", 200, Map.of("schema", "\"int\"", "schemaType", "AVRO", "later", Map.of()));
        assertThat(client.byId(1, "s")).isEqualTo(INT);
        assertThat(client.latest("s")).isEmpty();
    }

    @Test
    void wrongBasePathIsNotBlamedOnTheRecord() {
        RegistryClient client = client("schema.registry.url=" + server.url().replace("base", "wrong"));

        assertThatThrownBy(() -> client.byId(1, "s"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("base path");
    }

    @Test
    void schemaWithRulesOrOfAnotherTypeIsRefused() {
        server.answer(
                "GET /schemas/ids/1",
                200,
                Map.of("schema", "\"int\"", "ruleSet", Map.of("domainRules", List.of(Map.of()))));
        server.answer("GET /schemas/ids/2", 200, Map.of("schema", "{}", "schemaType", "JSON"));
        server.answer("GET /subjects/s/versions/latest", 200, Map.of("id", 2, "schema", "{}", "schemaType", "JSON"));

        assertThatThrownBy(() -> client().byId(1, "s"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("rules");
        assertThatThrownBy(() -> client().byId(2, "s"))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining("JSON");
        assertThatThrownBy(() -> client().latest("s"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("JSON");
    }

    @Test
    void withoutAutoRegisterTheSchemaIsLookedUp() {
        RegistryClient client = client("auto.register.schemas=false");
        Schema generated = AvroSchemas.parse(json("{'type':'string','avro.java.string':'String'}"));

        assertThatThrownBy(() -> client.register("s", generated))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("auto.register.schemas", "avro.java.string");
        assertThat(client.incompatibilities("s", INT))
                .singleElement()
                .asString()
                .contains("not registered");
        server.answer("POST /subjects/s", 200, Map.of("id", 4));
        assertThat(client.register("s", INT)).isEqualTo(4);
    }

    @Test
    void dryRunGivesTheRegistrysReasonsAndWritesNothing() {
        String check = "POST /compatibility/subjects/s/versions/latest";
        assertThat(client().incompatibilities("s", INT)).isEmpty();
        server.answer(check, 501, "no such call");
        assertThat(client().incompatibilities("s", INT)).isEmpty();
        server.answer(check, 200, Map.of("is_compatible", false, "messages", List.of("type changed")));
        assertThat(client().incompatibilities("s", INT)).containsExactly("type changed");
        server.answer("POST /subjects/s", 200, Map.of("id", 4));
        assertThat(client().incompatibilities("s", INT)).isEmpty();
        assertThat(server.requests).noneMatch(request -> request.line().startsWith("POST /subjects/s/versions"));
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403, 409, 422})
    void refusalIsAConfigurationProblemWithTheReason(int status) {
        server.answer("POST /subjects/s/versions", status, Map.of("error_code", status, "message", "the reason"));

        assertThatThrownBy(() -> client().register("s", INT))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("the reason");
        assertThat(server.requests).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {408, 429, 500, 502, 503, 504})
    void outageNamesTheUrlWithoutItsCredentials(int status) {
        server.answer("GET /schemas/ids/1", status, "<html>");
        RegistryClient client = client("schema.registry.url=" + server.url().replace("//", "//ada:hunter2@"));

        assertThatThrownBy(() -> client.byId(1, "s"))
                .isInstanceOf(TransientException.class)
                .hasMessage("the schema registry is not available at %s (HTTP %s)", server.url(), status);
        assertThat(server.requests).hasSize(3);
    }

    @Test
    void stalledOrStoppedRegistryIsAnOutage() {
        server.stall();
        assertThatThrownBy(() -> client("http.read.timeout.ms=200").latest("s"))
                .isInstanceOf(TransientException.class)
                .hasMessageContaining("no answer in time");
        server.close();
        assertThatThrownBy(() -> client().latest("s"))
                .isInstanceOf(TransientException.class)
                .hasMessageContaining("cannot connect");
    }

    @Test
    void clientMovesToTheAddressThatWorksAndStays() {
        try (FakeRegistry down = new FakeRegistry()) {
            down.answer("GET /subjects/s/versions/latest", 503, "down");
            RegistryClient client = client("schema.registry.url=" + down.url() + " , " + server.url());

            assertThat(client.latest("s")).isEmpty();
            assertThat(client.latest("s")).isEmpty();
            assertThat(down.requests).hasSize(1);
        }
    }

    @Test
    void credentialsAreSent() {
        assertThat(client("basic.auth.credentials.source=USER_INFO", "basic.auth.user.info=a:b")
                        .latest("s"))
                .isEmpty();
        assertThat(client("schema.registry.url=" + server.url().replace("//", "//a:b@"))
                        .latest("s"))
                .isEmpty();
        assertThat(client("bearer.auth.credentials.source=STATIC_TOKEN", "schema.registry.bearer.auth.token=t")
                        .latest("s"))
                .isEmpty();

        assertThat(server.requests)
                .map(request -> request.headers().getFirst("Authorization"))
                .containsExactly("Basic YTpi", "Basic YTpi", "Bearer t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "use.latest.version=perhaps",
                "use.schema.guid=5",
                "value.subject.name.strategy=com.example.RecordNameStrategy",
                "schema.registry.ssl.keystore.key=hunter2",
                "schema.registry.ssl.endpoint.identification.algorithm=none",
                "schema.registry.ssl.truststore.location=no-such-file",
                "bearer.auth.credentials.source=OAUTHBEARER",
                "bearer.auth.client.secret=hunter2",
                "basic.auth.credentials.source=USER_INFO",
                "auto.register.schemas=maybe",
                "schema.registry.url=ada:hunter2@127.0.0.1",
                "schema.registry.url="
            })
    void settingThatCannotBeHonouredIsRefusedByName(String setting) {
        assertThatThrownBy(() -> client(setting))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(setting.substring(0, setting.indexOf('=')))
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void defaultsAndTheBrokersSettingsAreAccepted() {
        assertThat(client("use.latest.version=FALSE", "use.schema.id=-1", "ssl.truststore.location=/x")
                        .latest("s"))
                .isEmpty();
    }

    @Test
    void oneIdIsAnotherSchemaUnderASubjectOfAnotherContext() {
        server.answer("GET /schemas/ids/1?subject=orders-value", 200, Map.of("schema", "\"int\""));
        server.answer("GET /schemas/ids/1?subject=mirrored-value", 200, Map.of("schema", "\"long\""));
        server.answer("GET /subjects/third-value/versions/latest", 200, Map.of("id", 1, "schema", "\"string\""));
        RegistryClient client = client();

        assertThat(client.byId(1, "orders-value")).isEqualTo(INT);
        assertThat(client.byId(1, "mirrored-value").getType()).isEqualTo(Schema.Type.LONG);
        assertThat(client.latest("third-value").orElseThrow().schema().getType())
                .isEqualTo(Schema.Type.STRING);
    }

    @Test
    void aSchemaUnderItsRecordsNameIsFoundInTheContextOfTheTopicsSubject() {
        server.answer("GET /schemas/ids/1?subject=%3A.eu%3A", 200, Map.of("schema", "\"int\""));
        assertThat(client().byId(1, ":.eu:orders-value")).isEqualTo(INT);

        server.answer(
                "GET /subjects/%3A.eu%3Aorders-value/versions/latest", 200, Map.of("id", 2, "schema", "\"long\""));
        assertThatThrownBy(() -> client().byId(1, ":.eu:orders-value")).isInstanceOf(BadValueException.class);
        assertThat(client("value.subject.name.strategy=RecordNameStrategy").byId(1, ":.eu:orders-value"))
                .isEqualTo(INT);
    }

    @Test
    void dryRunComparesWithEveryVersionThatTheSubjectsLevelNames() {
        server.answer("POST /compatibility/subjects/s/versions/latest", 200, Map.of("is_compatible", true));
        server.answer(
                "POST /compatibility/subjects/s/versions",
                200,
                Map.of("is_compatible", false, "messages", List.of("version 1")));

        assertThat(client().incompatibilities("s", INT)).containsExactly("version 1");
    }

    @Test
    void anAssociationNamesTheSubjectAndWithoutOneTheFallbackDoes() {
        String associated = "value.subject.name.strategy=io.confluent.kafka.serializers.subject.AssociatedNameStrategy";
        server.answer("GET /associations/resources/-/orders", 200, List.of(Map.of("subject", "shared")));
        server.answer(
                "GET /associations/resources/-/twice", 200, List.of(Map.of("subject", "a"), Map.of("subject", "b")));
        server.answer("GET /associations/resources/lkc-1/twice", 200, List.of(Map.of("subject", "b")));

        assertThat(client(associated).subjectOf("orders", "value", INT)).isEqualTo("shared");
        assertThat(client(associated).subjectOf("orders", "key", INT)).isEqualTo("orders-key");
        assertThat(client(associated).subjectOf("other", "value", INT)).isEqualTo("other-value");
        assertThat(client(associated, "subject.name.strategy.kafka.cluster.id=lkc-1")
                        .subjectOf("twice", "value", null))
                .isEqualTo("b");
        assertThatThrownBy(() -> client(associated).subjectOf("twice", "value", INT))
                .hasMessageContaining("kafka.cluster.id");
        assertThatThrownBy(() -> client(associated, "subject.name.strategy.fallback.type=NONE")
                        .subjectOf("other", "value", INT))
                .hasMessageContaining("associates no subject");
    }
}
