package dev.stagecraft.internal.cli.reference;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.stagecraft.internal.cli.plugins.Label;
import dev.stagecraft.internal.cli.support.PluginJar;
import dev.stagecraft.internal.cli.support.Stagecraft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReferenceIT {
    private static final Path DOCS = Stagecraft.CHECKOUT.resolve("docs");
    private static final SchemaRegistry SCHEMAS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);
    private static final String SOURCE = "version: 1\nname: a\nsteps:\n- {source: file, with: {path: a.csv}}\n";

    @RegisterExtension
    final Stagecraft stagecraft = new Stagecraft();

    @Test
    void theDocsHoldWhatTheDeclarationsSay() throws IOException {
        stagecraft.run("reference", "fresh").expectSuccess();

        for (String name : List.of("stages.md", "pipeline.schema.json")) {
            assertThat(Files.readString(DOCS.resolve(name)))
                    .withFailMessage("docs/%s is stale; run: ./stagecraft reference docs", name)
                    .isEqualTo(Files.readString(stagecraft.folder().resolve("fresh/" + name)));
        }
    }

    @Test
    void theSchemaIsValidDraftSeven() throws IOException {
        Schema draft = SCHEMAS.getSchema(SchemaLocation.of("classpath:draft-07/schema"));

        assertThat(draft.validate(yaml(Files.readString(DOCS.resolve("pipeline.schema.json")))))
                .isEmpty();
    }

    static List<Path> examplePipelines() throws IOException {
        try (Stream<Path> folders = Files.list(Stagecraft.CHECKOUT.resolve("examples"))) {
            return folders.map(folder -> folder.resolve("pipeline.yaml"))
                    .filter(Files::exists)
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("examplePipelines")
    void everyExampleFitsTheSchema(Path pipeline) throws IOException {
        assertThat(faultsOf(DOCS, Files.readString(pipeline))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "- {stage: print}",
                "- {stage: print, with: }",
                "- {stage: some-plugin, with: {anything: [1]}}",
                "- {stage: filter, with: {where: true}, onError: skip}",
                "- {stage: write-kafka, with: {topic: 7, createTopic: '${CREATE}', format: '${FORMAT:-json}'}}",
                "plugins: one.jar",
                "settings: {guarantee: at-least-once, retryFor: 1m}",
                "connections: {a: {bootstrap.servers: 'h:1', linger.ms: 5}, b: {url: 'jdbc:x', poolSize: 2}}"
            })
    void theSchemaAcceptsWhatTheReaderDoes(String more) throws IOException {
        assertThat(faultsOf(DOCS, SOURCE + more)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "- {stage: filter, with: {wehre: a}}                       | wehre",
                "- {stage: filter}                                         | with",
                "- {stage: filter, source: file, with: {where: a}}         | /steps/1",
                "- {source: kafak}                                         | /steps/1/source",
                "- {stage: write-kafka, with: {topic: a, whenAbsent: x}}   | /steps/1/with/whenAbsent",
                "- {stage: write-kafka, with: {topic: a, createTopic: 3}}  | /steps/1/with/createTopic",
                "- {stage: print, onError: ignore}                         | /steps/1/onError",
                "- {stage: print, form: a}                                 | form",
                "settings: {guarantee: at-most-once}                       | /settings/guarantee",
                "connections: {db: {url: x, pool: 2}}                      | pool",
                "nmae: b                                                   | nmae"
            })
    void theSchemaPointsAtAMistake(String more, String place) throws IOException {
        assertThat(faultsOf(DOCS, SOURCE + more)).anyMatch(fault -> fault.contains(place));
    }

    @Test
    void aPluginsStagesAreDescribedAndCheckedToo() throws IOException {
        Path jar = PluginJar.of(stagecraft.folder().resolve("label.jar"), Label.class);

        stagecraft.run("reference", ".", "--plugins", jar).expectSuccess();

        assertThat(stagecraft.folder().resolve("stages.md"))
                .content()
                .contains("## Stage `label`", "| `extras[].file` | `uri` | required | one more text \\| to add |");
        assertThat(faultsOf(stagecraft.folder(), SOURCE + "- {stage: label, with: {extras: [{file: a}]}}"))
                .isEmpty();
        assertThat(faultsOf(stagecraft.folder(), SOURCE + "- {stage: label, with: {extras: [{fiel: a}]}}"))
                .anyMatch(fault -> fault.contains("fiel"));
    }

    private static List<String> faultsOf(Path folder, String pipeline) throws IOException {
        return SCHEMAS
                .getSchema(Files.readString(folder.resolve("pipeline.schema.json")))
                .validate(yaml(pipeline))
                .stream()
                .map(Object::toString)
                .toList();
    }

    private static JsonNode yaml(String text) throws IOException {
        return new YAMLMapper().readTree(text);
    }
}
