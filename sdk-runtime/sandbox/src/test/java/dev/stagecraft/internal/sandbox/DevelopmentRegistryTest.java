package dev.stagecraft.internal.sandbox;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DevelopmentRegistryTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String ID = "{'name':'id','type':'int'}";

    private final DevelopmentRegistry registry = DevelopmentRegistry.start();
    private final HttpClient client = HttpClient.newHttpClient();

    private record Answer(int status, JsonNode body) {
        int number(String field) {
            assertThat(status).as(body.toString()).isEqualTo(200);
            return body.path(field).asInt();
        }

        String refusal() {
            return status + " " + body.path("error_code");
        }
    }

    @AfterEach
    void stop() {
        registry.close();
    }

    @Test
    void sameSchemaKeepsItsIdAndVersionWhileEveryCallIsCounted() throws Exception {
        int id = post("/subjects/a/versions", record("R", ID)).number("id");

        assertThat(post("/subjects/a/versions", " " + record("R", " " + ID)).number("id"))
                .isEqualTo(id);
        assertThat(post("/subjects/b/versions?normalize=false", record("R", ID)).number("id"))
                .isEqualTo(id);
        assertThat(post("/subjects/a", record("R", ID)).number("version")).isEqualTo(1);
        assertThat(get("/subjects/a/versions").body()).hasToString("[1]");
        assertThat(get("/schemas/ids/" + id + "?subject=a")
                        .body()
                        .path("schema")
                        .asText())
                .isEqualTo(record("R", ID));
        assertThat(get("/schemas/ids/" + id + "/schema").body()).hasToString(record("R", ID));
        assertThat(registry.registrations("a")).isEqualTo(2);
        assertThat(registry.registrations("other")).isZero();
    }

    @Test
    void changedDocIsANewVersion() throws Exception {
        post("/subjects/a/versions", record("R", ID));
        String documented = record("R", "{'name':'id','type':'int','doc':'The key.'}");
        assertThat(post("/subjects/a", documented).refusal()).isEqualTo("404 40403");

        int id = post("/subjects/a/versions", documented).number("id");

        assertThat(get("/subjects/a/versions/latest").number("version")).isEqualTo(2);
        assertThat(get("/subjects/a/versions/2").number("id")).isEqualTo(id);
        assertThat(get("/subjects/a/versions/1/schema").body()).hasToString(record("R", ID));
    }

    @Test
    void schemaThatCannotReadTheLatestIsRefusedWithTheReason() throws Exception {
        post("/subjects/a/versions", record("R", ID));
        String demanding = record("R", ID + ",{'name':'age','type':'int'}");

        Answer refused = post("/subjects/a/versions", demanding);
        JsonNode dryRun = post("/compatibility/subjects/a/versions/latest?verbose=true", demanding)
                .body();

        assertThat(refused.refusal()).isEqualTo("409 40901");
        assertThat(refused.body().path("message").asText()).contains("READER_FIELD_MISSING_DEFAULT_VALUE", "age");
        assertThat(dryRun.path("is_compatible")).hasToString("false");
        assertThat(dryRun.path("messages").toString()).contains("age");
        assertThat(get("/subjects/a/versions").body()).hasToString("[1]");
    }

    @Test
    void dryRunAcceptsACompatibleOrFirstSchemaAndRegistersNothing() throws Exception {
        post("/subjects/a/versions", record("R", ID));
        String wider = record("R", "{'name':'id','type':'long'}");

        assertThat(post("/compatibility/subjects/a/versions/1", wider).body().path("is_compatible"))
                .hasToString("true");
        assertThat(post("/compatibility/subjects/b/versions", wider).body().path("is_compatible"))
                .hasToString("true");
        assertThat(get("/subjects").body()).hasToString("[\"a\"]");
    }

    @Test
    void referencesAreResolvedOnceEachAndKept() throws Exception {
        post("/subjects/leaf/versions", record("Leaf", ID));
        String leaf = "{'name':'leaf','type':'Leaf'}";
        post("/subjects/branch/versions", record("Branch", leaf), reference("Leaf", "leaf", 1));
        String tree = record("Tree", leaf + ",{'name':'branch','type':'Branch'}");

        int id = post("/subjects/tree/versions", tree, reference("Branch", "branch", -1), reference("Leaf", "leaf", 1))
                .number("id");

        JsonNode fetched = get("/schemas/ids/" + id).body();
        assertThat(fetched.path("schema").asText()).isEqualTo(tree);
        assertThat(fetched.path("references").path(0)).isEqualTo(JSON.valueToTree(reference("Branch", "branch", 1)));
        assertThat(post("/subjects/tree/versions", tree).refusal()).isEqualTo("422 42201");
        assertThat(post("/subjects/tree/versions", tree, reference("Branch", "nowhere", 1))
                        .refusal())
                .isEqualTo("422 42201");
    }

    @Test
    void subjectMayHoldAnyCharacterOrBeAWordOfTheApi() throws Exception {
        post("/subjects/a%2Fb%20c+%C3%A9/versions", "\"int\"");
        post("/subjects/versions/versions", "\"int\"");

        assertThat(get("/subjects").body()).hasToString("[\"a/b c+é\",\"versions\"]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET    | /subjects/b/versions          |                                        | 404 40401
            GET    | /subjects/a/versions/2        |                                        | 404 40402
            GET    | /subjects/a/versions/0        |                                        | 422 42202
            GET    | /schemas/ids/2                |                                        | 404 40403
            GET    | /schemas/ids/x                |                                        | 404 40403
            GET    | /associations/resources/-/a   |                                        | 404 404
            GET    | /subjects%2F*%2Fversions      |                                        | 404 404
            DELETE | /subjects/a                   |                                        | 404 404
            POST   | /subjects/a/versions          | not JSON                               | 400 400
            POST   | /subjects/a/versions          |                                        | 422 42201
            POST   | /subjects/a/versions          | {"schema":"{"}                         | 422 42201
            POST   | /subjects/a/versions          | {"schema":"{}","schemaType":"XML"}     | 422 42201
            POST   | /subjects/b/versions          | {"schema":"{","schemaType":"JSON"}     | 422 42201
            POST   | /subjects/a/versions          | {"schema":"{}","schemaType":"JSON"}    | 409 40901
            POST   | /subjects/a/versions          | {"schema":"[]","references":[{}]}      | 422 42201
            POST   | /subjects/__GLOBAL/versions   | {"schema":"[]"}                        | 422 42208
            """)
    void refusalsCarryConfluentsCodes(String method, String path, String body, String refusal) throws Exception {
        post("/subjects/a/versions", "\"int\"");

        assertThat(call(method, path, requireNonNullElse(body, "")).refusal()).isEqualTo(refusal);
    }

    @Test
    void schemasOutliveAnOutage() throws Exception {
        int id = post("/subjects/a/versions", "\"int\"").number("id");
        URI url = registry.url();

        registry.stop();
        assertThatThrownBy(() -> get("/subjects")).isInstanceOf(IOException.class);
        registry.restart();

        assertThat(registry.url()).isEqualTo(url);
        assertThat(get("/subjects/a/versions/latest").number("id")).isEqualTo(id);
    }

    @Test
    void protobufKeepsItsTypeAndReferencesAndIsCompiledWhenAsked() throws Exception {
        registry.compileProtobufWith(text -> "descriptor of " + text);
        String order = JSON.writeValueAsString(Map.of(
                "schemaType",
                "PROTOBUF",
                "schema",
                "message O {}",
                "references",
                List.of(reference("m.proto", "m", -1))));
        assertThat(call("POST", "/subjects/o/versions", order).refusal()).isEqualTo("422 42201");
        call(
                "POST",
                "/subjects/m/versions",
                JSON.writeValueAsString(Map.of("schemaType", "PROTOBUF", "schema", "CgFt")));

        int id = call("POST", "/subjects/o/versions", order).number("id");

        assertThat(call("POST", "/subjects/o", order).number("id")).isEqualTo(id);
        JsonNode found = get("/schemas/ids/" + id).body();
        assertThat(found.path("schemaType").asText()).isEqualTo("PROTOBUF");
        assertThat(found.at("/references/0/version").asInt()).isEqualTo(1);
        assertThat(get("/schemas/ids/" + id + "?subject=o&format=serialized")
                        .body()
                        .path("schema")
                        .asText())
                .isEqualTo("descriptor of message O {}");
        assertThat(get("/subjects/m/versions/1?format=serialized")
                        .body()
                        .path("schema")
                        .asText())
                .isEqualTo("CgFt");
    }

    private static String record(String name, String fields) {
        return "{'type':'record','name':'%s','fields':[%s]}"
                .formatted(name, fields)
                .replace('\'', '"');
    }

    private static Map<String, Object> reference(String name, String subject, int version) {
        return Map.of("name", name, "subject", subject, "version", version);
    }

    private Answer get(String path) throws Exception {
        return call("GET", path, "");
    }

    private Answer post(String path, String schema, Object... references) throws Exception {
        return call("POST", path, JSON.writeValueAsString(Map.of("schema", schema, "references", references)));
    }

    private Answer call(String method, String path, String body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(registry.url() + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
        return new Answer(response.statusCode(), JSON.readTree(response.body()));
    }
}
