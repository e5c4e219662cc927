package dev.stagecraft.internal.core.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.api.internal.values.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is remembered stays for the process, so each test has secrets of its own. */
class RedactionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            at https://me:a1@host/x | at https://me:***@host/x
            https://me@corp:a@b/c#d@host:8081 | https://me@corp:***@host:8081
            https://me:a2@one,https://me:a3@two | https://me:***@one,https://me:***@two
            https://a4@host:8443/x | https://***@host:8443/x
            http://host/x?id=1&api_key=a5&sig=a6 failed | http://host/x?id=1&api_key=***&sig=*** failed
            jdbc:postgresql://db/crm?password=a;7&ssl=true | jdbc:postgresql://db/crm?password=***&ssl=true
            jdbc:h2:mem:x;PASSWORD=a8;MODE=Oracle | jdbc:h2:mem:x;PASSWORD=***;MODE=Oracle
            jdbc:oracle:thin:scott/a9@//db:1521/x | jdbc:oracle:thin:scott/***@//db:1521/x
            {"message":"at \\"http://h?token=b1\\""} | {"message":"at \\"http://h?token=***\\""}
            sent Bearer eyJhbGciOiJSUzI1NiJ9.e30 | sent Bearer ***
            """)
    void credentialsOfAUrlThatNobodyDeclaredAreHidden(String text, String shown) {
        assertThat(Redaction.apply(text)).isEqualTo(shown);
        assertThat(Redaction.apply(shown)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://host:8080/users?mail=me@example.com",
                "hdfs://namenode:8020/in/a@b.csv",
                "set basic.auth.user.info, or check the password: it was refused",
                "jdbc:oracle:thin:@//db:1521/x"
            })
    void textWithoutASecretStaysAsItIs(String text) {
        assertThat(Redaction.apply(text)).isEqualTo(text);
    }

    @Test
    void secretIsHiddenAsUrlsJsonAndBasicAuthenticationSpellIt() {
        Redaction.learn("db.password", "c1 \"é/&");

        assertThat(Redaction.apply("c1 \"é/& c1+%22%C3%A9%2F%26 c1 \\\"é/& YzEgIsOpLyY="))
                .isEqualTo("*** *** *** ***");
    }

    @Test
    void credentialsInsideASettingAreHiddenWhereTheyStandAlone() {
        Redaction.learn("sasl.jaas.config", "Login required username=\"etl-user\"\n password = \"d1 \\\"two\";");
        Redaction.learn("url", "https://me:d2%40three@host");
        Redaction.learn("basic.auth.user.info", "me:d3-four");

        assertThat(Redaction.apply("etl-user, d1 \"two, d2@three, d3-four")).isEqualTo("etl-user, ***, ***, ***");
    }

    @Test
    void longSecretThatAMessageCutsShortIsHidden() {
        String token = "e1" + "0123456789".repeat(9);
        Redaction.remember(token);

        assertThat(Redaction.apply("found " + Values.describe(token))).isEqualTo("found \"***...");
    }

    @Test
    void passwordThatIsAnOrdinaryWordDoesNotGarbleMessages() {
        Redaction.remember("kafka");
        Redaction.remember("cockroach");

        assertThat(Redaction.apply("kafka.properties, cockroachdb, cockroach"))
                .isEqualTo("kafka.properties, cockroachdb, ***");
    }

    @Test
    void settingIsShownWithoutItsSecretsHoweverShort() {
        assertThat(Redaction.show("headers.Authorization", "x")).isEqualTo("***");
        assertThat(Redaction.show("sasl.jaas.config", "Login required password='x';"))
                .isEqualTo("Login required password='***';");
        assertThat(Redaction.show("key", "CAST(id AS STRING)")).isEqualTo("CAST(id AS STRING)");
    }
}
