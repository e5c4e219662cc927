package dev.stagecraft.internal.formats.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.api.BadValueException;
import dev.stagecraft.api.ConfigurationException;
import dev.stagecraft.api.RegistrySchema;
import dev.stagecraft.internal.formats.avro.SchemaStore;
import dev.stagecraft.internal.formats.values.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpSchemaStoreTest {
    private static final String TYPE = "PROTOBUF";
    private static final RegistrySchema MONEY = RegistrySchema.of("money", Map.of());
    private static final RegistrySchema ORDER = RegistrySchema.of("order", Map.of("shop/money.proto", MONEY));

    private final FakeRegistry server = new FakeRegistry();
    private final SchemaStore store = server.client().store();

    @AfterEach
    void stop() {
        server.close();
    }

    private static Map<String, Object> reference(String name, int version) {
        return Map.of("name", name, "subject", name, "version", version);
    }

    @Test
    void referenceIsRegisteredFirstInTheSameContextAndNamedByItsVersion() {
        server.answer("POST /subjects/%3A.eu%3Ashop%2Fmoney.proto/versions", 200, Map.of("id", 7));
        server.answer("POST /subjects/%3A.eu%3Ashop%2Fmoney.proto", 200, Map.of("id", 7, "version", 3));
        server.answer("POST /subjects/%3A.eu%3Aorders/versions", 200, Map.of("id", 8));

        assertThat(store.register(":.eu:orders", TYPE, ORDER)).isEqualTo(8);

        assertThat(Json.parse(server.requests.get(server.requests.size() - 1).body()))
                .isEqualTo(
                        Map.of(
                                "schema",
                                "order",
                                "schemaType",
                                TYPE,
                                "references",
                                Json.parse(
                                        "[{\"name\": \"shop/money.proto\", \"subject\": \":.eu:shop/money.proto\", \"version\": 3}]")));
    }

    @Test
    void checkWritesNothingAndReportsAnIncompatibleReference() {
        assertThat(store.incompatibilities("orders", TYPE, ORDER)).isEmpty();

        server.answer(
                "POST /compatibility/subjects/shop%2Fmoney.proto/versions",
                200, Map.of("is_compatible", false, "messages", List.of("a field changed")));

        assertThat(store.incompatibilities("orders", TYPE, ORDER)).containsExactly("a field changed");
        assertThat(server.requests).noneMatch(request -> request.line().matches("POST /subjects/.*/versions.*"));
    }

    @Test
    void sharedReferenceIsFetchedOnceAndACycleEnds() {
        server.answer(
                "GET /schemas/ids/1",
                200,
                Map.of(
                        "schema",
                        "order",
                        "schemaType",
                        TYPE,
                        "references",
                        List.of(reference("line", -1), reference("money", 2))));
        server.answer(
                "GET /subjects/line/versions/latest",
                200,
                Map.of("schema", "line", "references", List.of(reference("money", 2))));
        server.answer(
                "GET /subjects/money/versions/2",
                200,
                Map.of("schema", "money", "references", List.of(reference("line", -1))));

        RegistrySchema order = store.byId(1, "orders").readAs(TYPE).schema();

        assertThat(order.getReferences().get("line").getReferences().get("money"))
                .isSameAs(order.getReferences().get("money"));
        assertThat(order.getReferences().get("money").getReferences()).isEmpty();
        assertThat(server.requests).hasSize(3);
        assertThatThrownBy(() -> store.byId(1, "orders").readAs("JSON"))
                .isInstanceOf(BadValueException.class)
                .hasMessageContaining("is PROTOBUF and not JSON");
    }

    @Test
    void missingReferenceIsNamed() {
        server.answer(
                "GET /schemas/ids/1", 200, Map.of("schema", "order", "references", List.of(reference("money", 2))));

        assertThatThrownBy(() -> store.byId(1, "orders"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("referenced schema money");
    }
}
